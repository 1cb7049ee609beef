#include "analysis/normals.h"

typedef struct Tally {
    size_t solid;                  /* normals that are not 0; their lengths are in the scratch */
    size_t negative;               /* with a part below 0 */
    size_t unit_signed;            /* that have length 1 as stored */
    size_t unit_offset, mid_grey;  /* of length 1 or 0 as 2n - 1 */
    size_t short_with_a_zero_part; /* as clipping leaves them */
} Tally;

static Vector decoded(Vector stored, double scale, double offset)
{
    return length_of(stored) > 0 ? moved((Vector){offset, offset, offset}, stored, scale) : stored;
}

static Tally gather(Survey *survey)
{
    Tally tally = {0};
    for (size_t i = 0; i < survey->count; i++) {
        const Vector normal = survey->patches[i].normal[0];
        const double length = length_of(normal), offset_length = length_of(decoded(normal, 2, -1));
        const double least = fmin(normal.x, fmin(normal.y, normal.z));
        if (length == 0)
            continue;
        survey->scratch[tally.solid++] = length;
        tally.negative += least < -0.02 * length;
        tally.unit_signed += fabs(length - 1) < 0.03;
        tally.unit_offset += fabs(offset_length - 1) < 0.03;
        tally.mid_grey += offset_length < 0.03;
        tally.short_with_a_zero_part += least == 0 && length < 0.9;
    }
    return tally;
}

static void recognise(Survey *survey, Analysis *analysis)
{
    const Tally found = gather(survey);
    if (!found.solid) {
        analysis->normal_encoding = NORMALS_EMPTY;
        return;
    }
    const bool is_positive = found.negative * 100 <= found.solid;
    const double shortest = lcl_quantile(survey->scratch, found.solid, 0.1);
    const double typical = lcl_quantile(survey->scratch, found.solid, 0.75);
    if (is_positive && found.unit_offset + found.mid_grey > found.unit_signed &&
        (found.unit_offset + found.mid_grey) * 4 > found.solid) {
        analysis->normal_encoding = NORMALS_OFFSET;
        analysis->normal_scale = 2;
        analysis->normal_offset = -1;
    } else if (!found.negative && found.short_with_a_zero_part * 10 > found.solid &&
               shortest < 0.9 * typical) {
        analysis->normal_encoding = NORMALS_CLIPPED;
    } else if (found.unit_signed * 5 < found.solid) {
        /* Averaging only shortens normals, so the longer ones show the scale. */
        analysis->normal_scale = 1 / fmax(typical, 1e-30);
    }
}

static void decode(Survey *survey, const Analysis *analysis)
{
    for (size_t i = 0; i < survey->count; i++)
        for (int corner = 0; corner < 4; corner++)
            survey->patches[i].normal[corner] = decoded(
                survey->patches[i].normal[corner], analysis->normal_scale, analysis->normal_offset);
}

void lcl_normals_decode(const Surveys *surveys, Analysis *analysis)
{
    recognise(surveys->surfaces, analysis);
    decode(surveys->whole, analysis);
    if (surveys->grain != surveys->whole)
        decode(surveys->grain, analysis);
    if (surveys->surfaces != surveys->whole)
        decode(surveys->surfaces, analysis);
}

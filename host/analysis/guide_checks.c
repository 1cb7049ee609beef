#include "analysis/guide_checks.h"

#include "analysis/edges.h"
#include "analysis/survey.h"

/* Shares of the pixels read. */
typedef struct FrameShape {
    double negative, like_color, unit_length;
} FrameShape;

static FrameShape shape_of(const Image *guide, const Image *color, double scale, double offset)
{
    FrameShape counts = {0};
    double solid = 1e-9;
    for (int i = 0; i < lcl_survey_count(guide->width, guide->height); i++) {
        const Point at = lcl_survey_point(guide->width, guide->height, i, 0);
        float own[3], light[3];
        lcl_image_triple(guide, at.x, at.y, own);
        lcl_image_triple(color, at.x, at.y, light);
        const Vector value = {own[0], own[1], own[2]};
        if (!(length_of(value) > 0))
            continue;
        solid++;
        counts.negative += fmin(value.x, fmin(value.y, value.z)) < -0.1;
        counts.like_color += own[0] == light[0] && own[1] == light[1] && own[2] == light[2];
        counts.unit_length +=
            fabs(length_of(moved((Vector){offset, offset, offset}, value, scale)) - 1) < 0.1;
    }
    return (FrameShape){counts.negative / solid, counts.like_color / solid,
                        counts.unit_length / solid};
}

/* NULL if it may be what it is called. */
static const char *fault_of(const Image *guide, bool is_normal, const Image *color,
                            const Analysis *analysis)
{
    const FrameShape found =
        shape_of(guide, color, analysis->normal_scale, analysis->normal_offset);
    if (found.like_color > 0.95 && !analysis->is_clean)
        return "is a copy of the colour";
    if (!is_normal)
        return found.negative > 0.1 ? "has negative values, as normals do" : NULL;
    const bool is_signed = analysis->normal_encoding == NORMALS_SIGNED;
    return is_signed && found.negative == 0 && found.unit_length > 0 && found.unit_length < 0.5
               ? "holds colours rather than directions"
               : NULL;
}

/* Unrelated edges match by chance up to about this much, and one of two true guides by more. */
#define LEAST_MATCH_OF_ONE 0.025
#define LEAST_MATCH_OF_TWO 0.06

static bool is_upside_down(const Image *color, const Image *guide, double scale, EdgeMatch upright)
{
    if (upright.most > 0.15)
        return false;
    Image flipped = *guide;
    flipped.data += (guide->height - 1) * guide->row_stride;
    flipped.row_stride = -guide->row_stride;
    return lcl_edge_match(color, &flipped, scale).least > 2 * fmax(upright.most, 0.02);
}

void lcl_check_guides(const Image *color, const Image *albedo, const Image *normal,
                      const Analysis *analysis, const Log *log)
{
    static const char *const NAMES[] = {"albedo", "normal"};
    const Image *const guides[] = {albedo, normal};
    const double scales[] = {1, analysis->normal_scale};
    double best = -INFINITY;
    int sound = 0;
    for (int i = 0; i < 2; i++) {
        if (!guides[i]->data)
            continue;
        const char *fault = fault_of(guides[i], i == 1, color, analysis);
        const EdgeMatch match = lcl_edge_match(color, guides[i], scales[i]);
        if (!fault && is_upside_down(color, guides[i], scales[i], match))
            fault = "is upside down";
        if (fault) {
            lcl_log(log, LOBECL_LOG_WARNING, "the %s pass %s, which makes the result worse",
                    NAMES[i], fault);
            return;
        }
        if (isfinite(match.most)) {
            best = fmax(best, match.most);
            sound++;
        }
    }
    if (sound && best < (sound == 2 ? LEAST_MATCH_OF_TWO : LEAST_MATCH_OF_ONE))
        lcl_log(log, LOBECL_LOG_WARNING,
                "the picture has no edges where its guides do: if they are shifted, or of another "
                "frame, they make the result worse");
}

/* Refining a large picture by the samples of jittered frames. */
#include "ref/images.h"

#include <methods/upsample/params.h>
#include <stdlib.h>

/* A place in a frame's picture, in large pixels, and the pixel that sampled it. */
typedef struct Sample {
    double x, y;
    Pixel pixel;
} Sample;

static double factor_of(const Scaling *scaling, int axis)
{
    return (double)scaling->large_size[axis] / scaling->small_size[axis];
}

static double jitter_of(const Scaling *scaling, int axis)
{
    return (double)scaling->shift[axis] / scaling->large_size[axis];
}

/* Of a pixel, the part inside a box. */
static double overlap_of(int pixel, double centre, double width)
{
    return fmax(fmin(pixel + 1, centre + width / 2) - fmax(pixel, centre - width / 2), 0);
}

/* What to compare a sample with: the arguments and formats of both sizes, and the values' range. */
typedef struct Pass {
    int small, large;
    Format small_format, large_format;
    double scale, most;
} Pass;

typedef struct Finding {
    double found[3], expected[3], squared_error, variance;
} Finding;

static double value_of(const Call *call, int argument, Format format, const Pass *pass, Pixel pixel,
                       int channel)
{
    Reader reader = {call, beside(call, pixel, 0, 0), false};
    return clamped(pass->scale * repaired(&reader, argument, format, channel), -pass->most,
                   pass->most);
}

/* The large image's mean and variance in a box about the sample. */
static void measure_box(const Call *call, const Pass *pass, const Sample *sample, int channel,
                        double width, double *mean, double *variance)
{
    const SampleParams *params = PARAMS_OF(call, SampleParams);
    const Call large = on_grid(call, params->large);
    const double across = fmax(width * factor_of(&params->scaling, 0), 1);
    const double down = fmax(width * factor_of(&params->scaling, 1), 1);
    double sum = 0, squares = 0;
    for (int y = (int)floor(sample->y - down / 2); y < sample->y + down / 2; y++) {
        for (int x = (int)floor(sample->x - across / 2); x < sample->x + across / 2; x++) {
            const double share =
                overlap_of(x, sample->x, across) * overlap_of(y, sample->y, down) / (across * down);
            const double value =
                value_of(&large, pass->large, pass->large_format, pass, (Pixel){x, y}, channel);
            sum += share * value;
            squares += share * squared(value);
        }
    }
    *mean = sum;
    *variance = fmax(squares - squared(sum), 0);
}

static Finding compare(const Call *call, const Pass *pass, const Sample *sample)
{
    Finding finding = {0};
    for (int i = 0; i < 3 && pass->small_format.channels; i++) {
        double unused, variance;
        measure_box(call, pass, sample, i, PARAMS_OF(call, SampleParams)->width,
                    &finding.expected[i], &unused);
        measure_box(call, pass, sample, i, 2, &unused, &variance);
        finding.found[i] = value_of(call, pass->small, pass->small_format, pass, sample->pixel, i);
        finding.squared_error += squared(finding.found[i] - finding.expected[i]);
        finding.variance += variance;
    }
    return finding;
}

void twin_sample(const Call *call, Pixel pixel)
{
    enum { LIGHT, ALBEDO, NORMAL, MOTION, ESTIMATE, LARGE_ALBEDO, LARGE_NORMAL, SAMPLES };
    const SampleParams *params = PARAMS_OF(call, SampleParams);
    const Scaling *scaling = &params->scaling;
    const int first = params->first_plane, own[2] = {pixel.x, pixel.y};
    Reader reader = {call, pixel, false};
    int other[2];
    double place[2];
    bool is_found = true;
    for (int axis = 0; axis < 2; axis++) {
        const double back =
            params->motion.channels ? repaired(&reader, MOTION, params->motion, axis) : 0;
        const double forward = params->motion.channels == 4
                                   ? repaired(&reader, MOTION, params->motion, 2 + axis)
                                   : -back;
        const double speed = (forward - back) / 2, acceleration = forward + back;
        const double travel = speed * params->time + acceleration * squared(params->time) / 2;
        const double centre = own[axis] + 0.5 + jitter_of(scaling, axis);
        other[axis] = (int)floor(centre + travel - params->jitter[axis]);
        const double sampled = other[axis] + 0.5 + params->jitter[axis] - travel;
        expect_plane(call, SAMPLES, first + SAMPLE_X + axis, pixel,
                     (Estimate){sampled - centre, 1e-5});
        place[axis] = sampled * factor_of(scaling, axis);
        is_found &= fabs(travel) < 22;
    }
    const Sample sample = {place[0], place[1], {other[0], other[1]}};
    Finding light = {0};
    double weight = 0, evenness = 0, surprise = 0;
    if (is_found && is_inside(call, sample.pixel)) {
        light = compare(
            call, &(Pass){LIGHT, ESTIMATE, params->light, params->estimate, params->exposure, 1e6},
            &sample);
        const Finding albedo =
            compare(call, &(Pass){ALBEDO, LARGE_ALBEDO, params->albedo, params->large_albedo, 1, 1},
                    &sample);
        const Finding normal =
            compare(call, &(Pass){NORMAL, LARGE_NORMAL, params->normal, params->large_normal, 1, 1},
                    &sample);
        const double brightness = squared(length_of(vector_from(light.expected)));
        const double explained = (params->width == 0 ? 70 : 1.5) * light.variance;
        evenness = (brightness + 1e-4) / (brightness + 1e-4 + 100 * light.variance);
        const double by_guides = albedo.squared_error / (0.3 * albedo.variance + 0.002) +
                                 normal.squared_error / (0.3 * normal.variance + 0.002);
        const double by_light = light.squared_error / (explained + 0.02 * brightness + 1e-4);
        weight = params->time == 0 ? 1 : 1 / (1 + squared(by_light + by_guides));
        surprise = light.squared_error / (light.variance + 0.005 * brightness + 2.5e-5) /
                   (1 + squared(by_guides) + 100 * (albedo.variance + normal.variance));
        surprise = abs(params->time) < 2 ? 0 : fmin(surprise, 30);
    }
    const double doubt = 1e-4 * (sqrt(light.variance) + length_of(vector_from(light.found)));
    for (int i = 0; i < 3; i++) {
        expect_plane(call, SAMPLES, first + SAMPLE_ERROR + i, pixel,
                     (Estimate){light.found[i] - light.expected[i], doubt});
        expect_plane(call, SAMPLES, first + SAMPLE_EXPECTED + i, pixel,
                     (Estimate){light.expected[i], doubt});
    }
    expect_plane(call, SAMPLES, first + SAMPLE_SURPRISE, pixel,
                 (Estimate){surprise, 8e-4 + 3e-3 * surprise});
    expect_plane(call, SAMPLES, first + SAMPLE_WEIGHT, pixel, (Estimate){weight, 8e-4});
    expect_plane(call, SAMPLES, first + SAMPLE_EVENNESS, pixel,
                 (Estimate){weight * evenness, 8e-4});
}

enum { REFINED_ESTIMATE, REFINED_SAMPLES, REFINED_EMISSION, REFINED_RESULT };

/* One of the nine samples of a frame around a large pixel. */
typedef struct Witness {
    double error[3], expected[3], weight, evenness, surprise;
    double coverage, squared_distance; /* the distance is in small pixels */
} Witness;

static Witness witness_of(const Call *call, Pixel pixel, int frame, int tap)
{
    const RefineParams *params = PARAMS_OF(call, RefineParams);
    const Scaling *scaling = &params->scaling;
    const Call small = on_grid(call, params->small);
    const int own[2] = {pixel.x, pixel.y}, steps[2] = {tap % 3 - 1, tap / 3 - 1};
    double centre[2], planes[SAMPLE_PLANES];
    for (int axis = 0; axis < 2; axis++)
        centre[axis] =
            clamped((own[axis] + 0.5) / factor_of(scaling, axis) - jitter_of(scaling, axis), 0,
                    scaling->small_size[axis] - 1e-9);
    const Pixel at = beside(&small, (Pixel){(int)centre[0], (int)centre[1]}, steps[0], steps[1]);
    for (int i = 0; i < SAMPLE_PLANES; i++)
        planes[i] = plane_at(&small, REFINED_SAMPLES, frame * SAMPLE_PLANES + i, at);
    Witness witness = {.weight = planes[SAMPLE_WEIGHT],
                       .evenness = planes[SAMPLE_EVENNESS],
                       .surprise = planes[SAMPLE_SURPRISE],
                       .coverage = 1};
    for (int i = 0; i < 3; i++) {
        witness.error[i] = planes[SAMPLE_ERROR + i];
        witness.expected[i] = planes[SAMPLE_EXPECTED + i];
    }
    for (int axis = 0; axis < 2; axis++) {
        const double factor = factor_of(scaling, axis);
        const double apart =
            floor(centre[axis]) + steps[axis] + 0.5 + planes[SAMPLE_X + axis] - centre[axis];
        witness.coverage *= overlap_of(0, 0.5 + apart * factor, fmax(params->width * factor, 1));
        witness.squared_distance += squared(apart);
    }
    return witness;
}

/* Takes the change of lighting out of a neighbouring frame's samples, and doubts them for it. */
static void relight(Witness nine[9])
{
    double mean_square = 0;
    for (int i = 0; i < 3; i++) {
        double sum = 0, total = 0.05;
        for (const Witness *each = nine; each < nine + 9; each++) {
            sum += each->evenness *
                   clamped(each->error[i] / (fabs(each->expected[i]) + 1e-3), -1, 100);
            total += each->evenness;
        }
        for (Witness *each = nine; each < nine + 9; each++)
            each->error[i] -= sum / total * each->expected[i];
        mean_square += squared(sum / total) / 3;
    }
    for (Witness *each = nine; each < nine + 9; each++)
        each->weight /= 1 + pow(sqrt(mean_square) / 0.3, 4);
}

void twin_refine(const Call *call, Pixel pixel)
{
    const RefineParams *params = PARAMS_OF(call, RefineParams);
    double light[3], covering[3] = {0}, nearby[3] = {0}, coverage = 0, nearness = 0, size = 0;
    for (int i = 0; i < 3; i++)
        light[i] =
            clamped(params->exposure * sample_at(call, REFINED_ESTIMATE, params->estimate, pixel,
                                                 params->estimate.channels >= 3 ? i : 0),
                    -1e6, 1e6);
    const double alike = squared(length_of(vector_from(light))) / 50 + 1e-5;
    double surprise = 0;
    for (int i = 9; i < 9 * params->frames; i++)
        surprise = fmax(surprise, witness_of(call, pixel, i / 9, i % 9).surprise);
    for (int frame = 0; frame < params->frames; frame++) {
        Witness nine[9];
        for (int tap = 0; tap < 9; tap++) {
            nine[tap] = witness_of(call, pixel, frame, tap);
            nine[tap].weight /= frame > 0 ? 1 + squared(surprise) : 1;
            size += nine[tap].weight * length_of(vector_from(nine[tap].error));
        }
        if (frame > 0)
            relight(nine);
        for (const Witness *each = nine; each < nine + 9; each++) {
            const double apart =
                length_of(moved(vector_from(each->expected), vector_from(light), -1));
            const double near = each->weight * fmax(1 - each->squared_distance, 0) /
                                (1 + squared(squared(apart) / alike));
            for (int i = 0; i < 3; i++) {
                covering[i] += each->weight * each->coverage * each->error[i];
                nearby[i] += near * each->error[i];
            }
            coverage += each->weight * each->coverage;
            nearness += near;
        }
    }
    for (int i = 0; i < params->result.channels; i++) {
        const double estimate = sample_at(call, REFINED_ESTIMATE, params->estimate, pixel, i);
        double result = estimate;
        if (i < 3 && estimate > 0) {
            const double correction =
                coverage >= 1 ? covering[i] / coverage
                              : covering[i] + (1 - coverage) * nearby[i] / (nearness + 0.1);
            result = clamped(estimate + correction / params->exposure, estimate / 4, estimate * 4);
        }
        Reader reader = {call, pixel, false};
        if (i < 3)
            result += repaired(&reader, REFINED_EMISSION, params->emission, i);
        expect_stored(&reader, REFINED_RESULT, params->result, i,
                      (Estimate){result, 1e-5 * size / params->exposure});
    }
}

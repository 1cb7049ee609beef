#include "temporal/signature.h"

#include <stdlib.h>

/* Of fresh noise it is near 0, and of the same seed under a still camera 1. */
#define SHARED_CORRELATION 0.4
#define LEAST_SHIFT 0.1 /* pixels */

static double checkerboard(const Patch *patch)
{
    return patch->grey[0] - patch->grey[1] - patch->grey[2] + patch->grey[3];
}

static void copy_vector(Vector from, float to[3])
{
    to[0] = (float)from.x;
    to[1] = (float)from.y;
    to[2] = (float)from.z;
}

static Vector vector_of(const float values[3])
{
    return (Vector){values[0], values[1], values[2]};
}

lobecl_status lcl_signature_take(const Image inputs[ROLE_COUNT], const Image *denoised,
                                 const Analysis *analysis, Signature *signature)
{
    Survey *noisy = malloc(2 * sizeof *noisy), *clean = noisy + 1;
    if (!noisy)
        return FAIL_MEMORY();
    lcl_survey_take(inputs, noisy);
    lcl_survey_take((const Image[ROLE_COUNT]){[ROLE_COLOR] = *denoised}, clean);
    signature->count = noisy->count;
    signature->motion_is_empty = true;
    for (size_t i = 0; i < noisy->count; i++) {
        const Patch *patch = &noisy->patches[i];
        const double grain = checkerboard(patch) - checkerboard(&clean->patches[i]);
        /* Bounded, so that no few fireflies decide. */
        const double level = 0.1 * (clean->patches[i].grey[0] + 0.01 / analysis->exposure);
        signature->at[i].grain = (float)(grain / (fabs(grain) + level));
        signature->at[i].depth = (float)patch->depth[0];
        signature->at[i].albedo = (float)patch->albedo[0];
        copy_vector(scaled(patch->normal[0], analysis->normal_scale), signature->at[i].normal);
        copy_vector(patch->position[0], signature->at[i].position);
        signature->motion_is_empty &= !patch->has_motion;
    }
    signature->has_projection =
        inputs[ROLE_POSITION].data && lcl_projection_solve(noisy, &signature->projection);
    free(noisy);
    return LOBECL_OK;
}

bool lcl_share_noise(const Signature *a, const Signature *b)
{
    double both = 0, first = 0, second = 0;
    for (size_t i = 0; i < a->count; i++) {
        both += (double)a->at[i].grain * b->at[i].grain;
        first += (double)a->at[i].grain * a->at[i].grain;
        second += (double)b->at[i].grain * b->at[i].grain;
    }
    return both > SHARED_CORRELATION * sqrt(first * second);
}

static Vector projected(const Projection *projection, Vector point)
{
    double parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = dot(vector_from(projection->rows[i]), point) + projection->rows[i][3];
    return (Vector){parts[0] / parts[2], parts[1] / parts[2], 0};
}

bool lcl_camera_moved(const Signature *a, const Signature *b)
{
    size_t seen = 0, shifted = 0;
    for (size_t i = 0; a->has_projection && b->has_projection && i < a->count; i++) {
        const Vector point = vector_of(a->at[i].position);
        if (length_of(point) == 0)
            continue;
        seen++;
        shifted += !(length_of(moved(projected(&a->projection, point),
                                     projected(&b->projection, point), -1)) < LEAST_SHIFT);
    }
    return 4 * shifted > seen;
}

bool lcl_picture_moved(const Signature *a, const Signature *b)
{
    size_t changed = 0;
    for (size_t i = 0; i < a->count; i++) {
        const double turn =
            length_of(moved(vector_of(a->at[i].normal), vector_of(b->at[i].normal), -1));
        changed += turn > 0.3 || fabsf(a->at[i].albedo - b->at[i].albedo) > 0.15 ||
                   fabsf(a->at[i].depth - b->at[i].depth) > 0.002 * fabsf(a->at[i].depth);
    }
    return 5 * changed > a->count;
}

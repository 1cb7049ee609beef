/* Counting subframes, and jittering views by them. */
#include "api/handles.h"
#include "methods/subframes/sampling.h"

#include <stdlib.h>

struct lobecl_recording {
    Sampling sampling;
    uint64_t next;
    lobecl_subframe current;
};

lobecl_status lobecl_recording_begin(const lobecl_sampling *sampling, lobecl_recording **out)
{
    NEEDS(out);
    lobecl_recording *recording = *out = calloc(1, sizeof *recording);
    if (!recording)
        return FAIL_MEMORY();
    const lobecl_status status = lcl_sampling_make(sampling, &recording->sampling);
    if (status != LOBECL_OK) {
        lobecl_recording_end(recording);
        *out = NULL;
    }
    return status;
}

const lobecl_subframe *lobecl_recording_next_subframe(lobecl_recording *recording)
{
    if (!recording)
        return NULL;
    recording->current = lcl_subframe_at(&recording->sampling, recording->next++);
    return &recording->current;
}

lobecl_status lobecl_recording_seek(lobecl_recording *recording, uint64_t number)
{
    NEEDS(recording);
    recording->next = number;
    return LOBECL_OK;
}

void lobecl_recording_end(lobecl_recording *recording)
{
    if (recording)
        free(recording->sampling.shutter);
    free(recording);
}

lobecl_status lobecl_jitter_frustum(double offset_x, double offset_y, uint32_t width,
                                    uint32_t height, lobecl_frustum *frustum)
{
    NEEDS(frustum);
    TRY(lcl_check_size("the view", width, height));
    const double right = offset_x * (frustum->right - frustum->left) / width;
    const double up = -offset_y * (frustum->top - frustum->bottom) / height;
    *frustum = (lobecl_frustum){frustum->left + right, frustum->right + right, frustum->bottom + up,
                                frustum->top + up};
    return LOBECL_OK;
}

lobecl_status lobecl_jitter_projection(double offset_x, double offset_y, uint32_t width,
                                       uint32_t height, double matrix[16])
{
    NEEDS(matrix);
    TRY(lcl_check_size("the view", width, height));
    /* The picture moves against the offset. Clip space is divided by its last row. */
    for (int column = 0; column < 4; column++) {
        matrix[column] -= 2 * offset_x / width * matrix[12 + column];
        matrix[4 + column] += 2 * offset_y / height * matrix[12 + column];
    }
    return LOBECL_OK;
}

/* Flicker is the root mean square of how the displayed image's change from one frame to the next
 * differs from the reference's change. Motion that both show is no flicker, nor is a steady error.
 */
#include "base/error.h"
#include "base/srgb.h"
#include "measure/metrics.h"

#include <math.h>

static lobecl_status add_pixel(const Image frames[FLICKER_IMAGES], double exposure, int x, int y,
                               double *sum)
{
    float shown[FLICKER_IMAGES][3];
    for (int i = 0; i < FLICKER_IMAGES; i++) {
        lcl_image_triple(&frames[i], x, y, shown[i]);
        for (float *value = shown[i]; value < shown[i] + 3; value++) {
            if (!isfinite(*value))
                return FAIL(LOBECL_ERROR_ARGUMENT, "%s holds NaN or infinity, first at (%d, %d)",
                            i < 2 ? "the image" : "the reference", x, y);
            *value = linear_to_srgb((float)fmin(fmax(*value * exposure, 0), 1));
        }
    }
    for (int channel = 0; channel < 3; channel++) {
        const double excess =
            (shown[1][channel] - shown[0][channel]) - (shown[3][channel] - shown[2][channel]);
        *sum += excess * excess;
    }
    return LOBECL_OK;
}

lobecl_status lcl_measure_flicker(const Image frames[FLICKER_IMAGES], double exposure,
                                  double *value)
{
    double sum = 0;
    for (int y = 0; y < frames->height; y++)
        for (int x = 0; x < frames->width; x++)
            TRY(add_pixel(frames, exposure, x, y, &sum));
    *value = sqrt(sum / (3.0 * frames->width * frames->height));
    return LOBECL_OK;
}

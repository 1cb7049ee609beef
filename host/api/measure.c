#include "api/handles.h"
#include "measure/metrics.h"

#include <lobecl/lobecl_metrics.h>

static lobecl_status check_exposure(double exposure)
{
    return exposure > 0 && exposure < INFINITY
               ? LOBECL_OK
               : FAIL(LOBECL_ERROR_ARGUMENT, "exposure: expected a positive number, not %g",
                      exposure);
}

lobecl_status lobecl_measure(const char *metric, const void *image,
                             const lobecl_layout *image_layout, const void *reference,
                             const lobecl_layout *reference_layout, double exposure, double *value,
                             void *map, const lobecl_layout *map_layout)
{
    NEEDS(metric);
    NEEDS(image);
    NEEDS(reference);
    NEEDS(value);
    TRY(check_exposure(exposure));
    Image measured, expected, errors;
    TRY(lcl_bind("the image", KIND_RGB, lcl_host_binding(image, image_layout), &measured));
    TRY(lcl_bind("the reference", KIND_RGB, lcl_host_binding(reference, reference_layout),
                 &expected));
    TRY(lcl_bind_map("the map", lcl_host_binding(map, map_layout), &errors));
    TRY(lcl_check_same_size("the image", &measured, "the reference", &expected));
    TRY(lcl_check_same_size("the map", &errors, "the reference", &expected));
    return lcl_measure(metric, &measured, &expected, exposure, &errors, value);
}

lobecl_status lobecl_measure_flicker(const void *previous_image, const void *image,
                                     const lobecl_layout *image_layout,
                                     const void *previous_reference, const void *reference,
                                     const lobecl_layout *reference_layout, double exposure,
                                     double *value)
{
    NEEDS(previous_image);
    NEEDS(image);
    NEEDS(previous_reference);
    NEEDS(reference);
    NEEDS(value);
    TRY(check_exposure(exposure));
    const void *const pixels[FLICKER_IMAGES] = {previous_image, image, previous_reference,
                                                reference};
    Image frames[FLICKER_IMAGES];
    for (int i = 0; i < FLICKER_IMAGES; i++)
        TRY(lcl_bind(i < 2 ? "the image" : "the reference", KIND_RGB,
                     lcl_host_binding(pixels[i], i < 2 ? image_layout : reference_layout),
                     &frames[i]));
    TRY(lcl_check_same_size("the image", &frames[0], "the reference", &frames[2]));
    return lcl_measure_flicker(frames, exposure, value);
}

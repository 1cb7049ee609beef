#include "api/handles.h"
#include "measure/metrics.h"

#include <lobecl/lobecl_metrics.h>

lobecl_status lobecl_measure(const char *metric, const void *image,
                             const lobecl_layout *image_layout, const void *reference,
                             const lobecl_layout *reference_layout, double exposure, double *value,
                             void *map, const lobecl_layout *map_layout)
{
    NEEDS(metric);
    NEEDS(image);
    NEEDS(reference);
    NEEDS(value);
    if (!(exposure > 0 && exposure < INFINITY))
        return FAIL(LOBECL_ERROR_ARGUMENT, "exposure: expected a positive number, not %g",
                    exposure);
    Image measured, expected, errors;
    TRY(lcl_bind("the image", KIND_RGB, lcl_host_binding(image, image_layout), &measured));
    TRY(lcl_bind("the reference", KIND_RGB, lcl_host_binding(reference, reference_layout),
                 &expected));
    TRY(lcl_bind_map("the map", lcl_host_binding(map, map_layout), &errors));
    TRY(lcl_check_same_size("the image", &measured, "the reference", &expected));
    TRY(lcl_check_same_size("the map", &errors, "the reference", &expected));
    return lcl_measure(metric, &measured, &expected, exposure, &errors, value);
}

/* Lets fit_defaults.py run the real kernels with constants of its own. */
#include "api/handles.h"

#include <string.h>

/* Copies the built-in table if `count` floats is its size. */
LOBECL_API bool lobecl_fit_defaults(float *table, size_t count)
{
    if (count * sizeof *table != sizeof lcl_fitted)
        return false;
    memcpy(table, &lcl_fitted, sizeof lcl_fitted);
    return true;
}

/* The table is read at every run. */
LOBECL_API void lobecl_fit_use(lobecl_filter *filter, const FittedTable *table)
{
    filter->denoiser.fitted = table;
}

/* What the analysis finds in the bound frame, in the order of library.py's Findings. It includes
 * the view, which a run seeks only for a network that reads lobes. */
LOBECL_API void lobecl_fit_findings(const lobecl_filter *filter, double numbers[12])
{
    const Request *request = &filter->denoiser.request;
    Analysis found = filter->denoiser.analysis;
    lcl_analyse(request->inputs, request->has_camera ? &request->camera : NULL,
                lcl_view_need(request, true), &found);
    const View view = lcl_knows_view(&found) ? found.view : (View){0};
    numbers[0] = found.exposure;
    numbers[1] = found.normal_scale;
    numbers[2] = found.normal_offset;
    memcpy(numbers + 3, &view, 9 * sizeof(double));
}

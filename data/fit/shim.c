/* Lets fit.py run the real kernels with constants of its own. */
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
    filter->fitted = table;
}

#include "methods/classic/fitted.h"

const FittedTable lcl_fitted = {{
#include "methods/classic/fitted.inc"
}};

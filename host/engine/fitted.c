#include "engine/fitted.h"

const FittedTable lcl_fitted = {{
#include "engine/fitted.inc"
}};

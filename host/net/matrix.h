/* Convolving, descending and ascending on matrix units, as kernels/schedules/matrix.h does them. */
#ifndef LOBECL_NET_MATRIX_H
#define LOBECL_NET_MATRIX_H

#include "net/implementations.h"

/* Whether the operation's widths make whole tiles, whose inputs fit in local memory. */
bool lcl_matrix_can_run(const Operation *operation);
/* Gives the step its work-groups and their defines. They do not depend on the frame's size, so the
 * programs that were checked on a small frame are the ones that run. */
void lcl_matrix_shape_step(const Implementation *implementation, const Operation *operation,
                           Step *step);

/* Gives the number of floats that the weights take, and writes them unless `weights` is NULL. */
size_t lcl_matrix_pack(const Implementation *implementation, const Operation *operation,
                       float *weights);

typedef struct TileCell {
    int output, input;
} TileCell;

/* The weight that the unit expects as half number `slot` of a tile of 16 x 16. */
TileCell lcl_matrix_cell(const Implementation *implementation, int slot);

#endif

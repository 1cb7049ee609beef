/* The eight orientations of TIFF and EXIF. */
#ifndef LOBECL_IO_ORIENTATION_H
#define LOBECL_IO_ORIENTATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Orientation {
    ptrdiff_t columns, rows; /* of the upright image */
    ptrdiff_t origin, x_step, y_step;
} Orientation;

/* 1 to 4 start at the top left, top right, bottom right and bottom left; 5 to 8 do the same with
 * the axes swapped. The size is as stored. */
static inline Orientation orientation_of(int code, uint32_t width, uint32_t height)
{
    const bool transposed = code >= 5;
    const int corner = (code - 1) & 3;
    const bool from_right = corner == 1 || corner == 2, from_bottom = corner >= 2;
    const ptrdiff_t columns = transposed ? height : width, rows = transposed ? width : height;
    const ptrdiff_t across = from_right ? -1 : 1, down = from_bottom ? -columns : columns;
    return (Orientation){columns, rows,
                         (from_right ? columns - 1 : 0) + (from_bottom ? (rows - 1) * columns : 0),
                         transposed ? down : across, transposed ? across : down};
}

/* Where a stored pixel goes in the upright image. */
static inline ptrdiff_t oriented_index(const Orientation *orientation, uint32_t x, uint32_t y)
{
    return orientation->origin + (ptrdiff_t)x * orientation->x_step +
           (ptrdiff_t)y * orientation->y_step;
}

#endif

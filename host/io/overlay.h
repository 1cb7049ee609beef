/* Named channels that are computed a row at a time, as they are written. */
#ifndef LOBECL_IO_OVERLAY_H
#define LOBECL_IO_OVERLAY_H

#include "base/image.h"
#include "io/picture.h"

typedef struct Column {
    char *name;  /* in a new file; NULL to leave it out */
    int channel; /* of the input, which it replaces when passes are kept; or negative */
} Column;

typedef struct Overlay {
    Window data;
    const char *eye; /* NULL unless a new file holds several */
    Column *columns;
    int count;
    /* Writes `count` floats for each pixel of row `y`, which counts from the top of `data`. */
    void (*fill)(const struct Overlay *overlay, int y, float *row);
    const void *context;
} Overlay;

/* The name is `layer`.`name`, or `name` alone if `layer` is NULL. A repeated one is left out. */
lobecl_status lcl_overlay_add(Overlay *overlay, const char *layer, const char *name, int channel);
void lcl_overlay_free(Overlay *overlay);

bool lcl_overlay_touches(const Overlay *overlay, const Part *part);
/* Stores the overlay in `planes`, which hold `area` of each of the part's channels. */
lobecl_status lcl_overlay_apply(const Overlay *overlay, const Part *part, Window area,
                                const Image *planes);

#endif

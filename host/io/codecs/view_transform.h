/* Takes the linear pixels of one image through an OpenColorIO view, to a display's values. */
#ifndef LOBECL_IO_VIEW_TRANSFORM_H
#define LOBECL_IO_VIEW_TRANSFORM_H

#include "io/codecs/color_space.h"
#include "io/codecs/ocio.h"

/* The file that the pixels came from. All zero is one without tags. */
typedef struct PixelSource {
    const ColorSpace *space;
    const ColorSpace *curve; /* that decoded them; NULL if they are as stored */
    bool heeds_tags;         /* the user has not overridden the file's curve */
    bool is_integer;
} PixelSource;

typedef struct ViewTransform {
    OcioProcessor *processor;
    const ColorSpace *curve; /* to put back first; may be NULL */
    bool has_matrix;         /* to apply first */
    PrimariesMatrix matrix;
    /* The display in the numbers of ITU-T H.273; all zero if it is not a known one. */
    unsigned char codes[4];
    bool is_hdr;
} ViewTransform;

/* Release the transform even if this fails. */
lobecl_status lcl_view_transform_begin(const OcioView *view, const PixelSource *source, double gain,
                                       ViewTransform *transform);
/* In place, on RGB or on RGBA with straight alpha. */
lobecl_status lcl_view_transform_apply(const ViewTransform *transform, float *pixels, int count,
                                       int channels);
void lcl_view_transform_release(ViewTransform *transform);

#endif

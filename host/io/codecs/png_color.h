/* The chunks in which a PNG file names its colour space. */
#ifndef LOBECL_IO_PNG_COLOR_H
#define LOBECL_IO_PNG_COLOR_H

#include "io/codecs/color_space.h"

#include <png.h>

/* Call it before png_read_info, or before lcl_png_tag_space. */
void lcl_png_allow_codes(png_structp png);
lobecl_status lcl_png_read_space(png_structp png, png_infop info, ColorSpace *space);
/* For an RGB file. False if the space has no tag that PNG takes, and then none is set. */
bool lcl_png_tag_space(png_structp png, png_infop info, const ColorSpace *space);
/* By the numbers of ITU-T H.273. All zero gives no tag. */
void lcl_png_tag_display(png_structp png, png_infop info, const unsigned char codes[4]);

#endif

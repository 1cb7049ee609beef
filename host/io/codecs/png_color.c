#include "io/codecs/png_color.h"

#include <string.h>

static const png_byte CODES_CHUNK[] = "cICP";

/* As an unknown chunk, since libpng knows it only from version 1.6.45. */
void lcl_png_allow_codes(png_structp png)
{
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, CODES_CHUNK, 1);
}

/* The standard's order of precedence is cICP, iCCP, sRGB, and last gAMA and cHRM. */
lobecl_status lcl_png_read_space(png_structp png, png_infop info, ColorSpace *space)
{
    png_charp name;
    png_bytep profile;
    png_uint_32 size;
    int compression;
    if (png_get_iCCP(png, info, &name, &compression, &profile, &size)) {
        TRY(lcl_space_set_profile(space, profile, size));
    } else if (!png_get_valid(png, info, PNG_INFO_sRGB)) {
        Primaries primaries;
        double gamma, (*xy)[2] = primaries.xy;
        if (png_get_gAMA(png, info, &gamma))
            TRY(lcl_space_set_gamma(space, gamma));
        if (png_get_cHRM(png, info, &xy[3][0], &xy[3][1], &xy[0][0], &xy[0][1], &xy[1][0],
                         &xy[1][1], &xy[2][0], &xy[2][1]))
            lcl_space_set_primaries(space, &primaries);
    }
    png_unknown_chunkp chunks;
    const int count = png_get_unknown_chunks(png, info, &chunks);
    for (int i = 0; i < count; i++)
        if (memcmp(chunks[i].name, CODES_CHUNK, sizeof CODES_CHUNK) == 0 &&
            chunks[i].size == sizeof space->codes)
            TRY(lcl_space_set_codes(space, chunks[i].data));
    return LOBECL_OK;
}

static void tag_codes(png_structp png, png_infop info, const unsigned char codes[4])
{
    png_unknown_chunk chunk = {.data = (png_byte *)codes, .size = 4, .location = PNG_HAVE_IHDR};
    memcpy(chunk.name, CODES_CHUNK, sizeof CODES_CHUNK);
    png_set_unknown_chunks(png, info, &chunk, 1);
}

void lcl_png_tag_display(png_structp png, png_infop info, const unsigned char codes[4])
{
    /* Many more programs know the chunk for sRGB. */
    if (codes[0] == 1 && codes[1] == 13)
        png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    else if (codes[0])
        tag_codes(png, info, codes);
}

bool lcl_png_tag_space(png_structp png, png_infop info, const ColorSpace *space)
{
    /* libpng then leaves out a tag that it finds fault with, instead of failing. */
    png_set_benign_errors(png, 1);
    if (space->profile)
        png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, space->profile,
                     (png_uint_32)space->profile_size);
    if (space->codes[0]) {
        tag_codes(png, info, space->codes);
        return true;
    }
    if (space->profile)
        return png_get_valid(png, info, PNG_INFO_iCCP);
    const double(*xy)[2] = space->primaries.xy;
    if (space->gamma > 0)
        png_set_gAMA(png, info, space->gamma);
    if (space->has_primaries)
        png_set_cHRM(png, info, xy[3][0], xy[3][1], xy[0][0], xy[0][1], xy[1][0], xy[1][1],
                     xy[2][0], xy[2][1]);
    return space->gamma > 0 || space->has_primaries;
}

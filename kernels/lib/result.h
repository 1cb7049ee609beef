/* Writing the user's image. For steps whose IMAGES are UnpackParams and whose buffers have the same
 * names; they include this after lib/args.h. */
#pragma once
#include "lib/light.h"

typedef struct Beauty {
    vf3 color; /* read only where alpha or emission needs it */
    vf alpha, covered;
    vf solidity; /* 0 where light is to stay a plain mean, without texture or gain */
} Beauty;

INLINE vf opacity_of(vf alpha)
{
    return between(20.0f * alpha - 19.0f, 0.0f, 1.0f);
}

INLINE Beauty read_beauty(const Args *args, int x, int y)
{
    vi bad = 0;
    Beauty beauty = {all3(0.0f), 1.0f, 1.0f, 1.0f};
    if (IMAGES(args).color.channels == 4 || IMAGES(args).emission.channels)
        beauty.color = read_triple(RAW(args, color), x, y, &bad);
    if (IMAGES(args).color.channels == 4)
        beauty.alpha = read_channel(RAW(args, color), x, y, 3, &bad);
    if (IMAGES(args).follows_alpha)
        beauty.covered = coverage(beauty.color, beauty.alpha);
    if (IMAGES(args).matte == MATTE_GIVEN) {
        beauty.alpha = read_unchecked(raw_image(args->matte, (Format){1, 0}, &args->grid), x, y, 0);
        beauty.solidity = opacity_of(beauty.alpha);
    } else if (IMAGES(args).matte == MATTE_MAKING) {
        beauty.solidity = 0.0f;
    }
    return beauty;
}

/* Puts textures back into one part of the filtered light. */
INLINE vf3 textured_part(const Beauty *beauty, vf3 light, vf3 albedo, vf3 own_albedo, vf t)
{
    t = beauty->solidity * greater(t, 1.0f - beauty->covered);
    return make3(textured(light.x, albedo.x, own_albedo.x, t),
                 textured(light.y, albedo.y, own_albedo.y, t),
                 textured(light.z, albedo.z, own_albedo.z, t));
}

/* The specular part comes last, and is added to what the diffuse part wrote. */
INLINE void write_part(const Args *args, int x, int y, const Beauty *beauty, vf3 part)
{
    const UnpackParams *params = &IMAGES(args);
    const int width = args->grid.width;
    vi bad = 0;
    vf3 rest;
    if (params->part == PART_SPECULAR) {
        rest = read_triple(RAW(args, result), x, y, &bad);
    } else {
        const vf3 emission = read_triple(RAW(args, emission), x, y, &bad);
        rest = EACH2(unfiltered, beauty->color, emission);
    }
    vf3 sum = add_scaled3(rest, part, 1.0f / params->exposure);
    /* A mean of ones is 1, whatever the rounding. */
    if (params->matte == MATTE_MAKING)
        sum.x = fabs(sum.x - 1.0f) < 1e-5f ? (vf)1.0f : sum.x;
    write_triple(args->result, params->result, width, x, y, sum);
    if (params->result.channels == 4)
        write_channel(args->result, params->result, width, x, y, 3, beauty->alpha);
}

/* `total` leaves out the pixel's own weight of 1. */
INLINE void write_weight(const Args *args, int x, int y, vf total)
{
    const Format format = {1, IMAGES(args).weight_is_half};
    write_channel(args->weight, format, args->grid.width, x, y, 0,
                  1.0f + IMAGES(args).weight_scale * total);
}

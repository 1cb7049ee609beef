/* Puts textures back into one part of the filtered light, and writes the user's image. The
 * specular part comes last, and is added to what the diffuse part wrote. */
#include "lib/light.h"
#include "lib/planes.h"
#include "methods/classic/params.h"

typedef UnpackParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(emission) IN(albedo) IN(light) IN(noise) IN(total) OUT(result) OUT(weight) \
    IN(matte)
// clang-format on
#include "lib/args.h"

#include "lib/result.h"

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const int at = y * grid->pitch + x;
    const Beauty beauty = read_beauty(args, x, y);
    vi bad = 0;
    write_part(args, x, y, &beauty,
               textured_part(&beauty, load3(grid, args->light, LIGHT_COLOR, at),
                             load3(grid, args->light, LIGHT_ALBEDO, at),
                             read_modulation(RAW(args, albedo), x, y, beauty.covered, &bad),
                             load(grid, args->noise, NOISE_TEXTURE, at)));
    if (args->params.weight_scale > 0.0f)
        write_weight(args, x, y, load(grid, args->total, 0, at));
}

#include "schedules/point.h"

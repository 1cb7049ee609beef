/* Puts textures back into one part of the filtered light, and writes the user's image. The
 * specular part comes last, and is added to what the diffuse part wrote. */
#include "lib/light.h"
#include "lib/planes.h"

typedef UnpackParams Params;
// clang-format off
#define BUFFERS(IN, OUT)                                                                           \
    IN(color) IN(emission) IN(albedo) IN(light) IN(noise) IN(total) OUT(result) OUT(weight) \
    IN(matte)
// clang-format on
#include "lib/job.h"

#include "lib/result.h"

INLINE void process(const Job *job, int x, int y)
{
    const Grid *grid = &job->grid;
    const int at = y * grid->pitch + x;
    const Beauty beauty = read_beauty(job, x, y);
    vi bad = 0;
    write_part(job, x, y, &beauty, load3(grid, job->light, LIGHT_COLOR, at),
               load3(grid, job->light, LIGHT_ALBEDO, at),
               read_modulation(RAW(job, albedo), x, y, beauty.covered, &bad),
               load(grid, job->noise, NOISE_TEXTURE, at));
    if (job->params.weight_scale > 0.0f)
        write_weight(job, x, y, load(grid, job->total, 0, at));
}

#include "schedules/point.h"

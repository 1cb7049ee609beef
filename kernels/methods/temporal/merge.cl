/* Merges a light layer, or a pass that weigh.cl does not read, by the weights that it wrote. */
#include "methods/temporal/mean.h"
#include "methods/temporal/places.h"
#include "methods/temporal/slots.h"

typedef MergeParams Params;
#define BUFFERS(IN, OUT) OUT(result) IN(weights) IN(own) FOR_SLOTS(IN, track) FOR_SLOTS(IN, image)
#include "lib/args.h"

INLINE void process(const Args *args, int x, int y)
{
    const Grid *grid = &args->grid;
    const Params *params = &args->params;
    const Format format = FORMAT_OF(FORMAT);
    const int at = y * grid->pitch + x;
    global const float *const tracks[] = {FOR_SLOTS(SLOT_BUFFER, track)};
    global const float *const images[] = {FOR_SLOTS(SLOT_BUFFER, image)};
    Mean mean =
        begin_mean(gather_sample(raw_image(args->own, format, grid), own_index(grid, x, y)));
    UNROLLED_IF_SCALAR
    for (int slot = 0; slot < MAX_NEIGHBOURS; slot++) {
        if (!tracks[slot])
            continue;
        load_planes_ahead(grid, args->weights, slot, 1, at + LANES);
        const vf weight = load(grid, args->weights, slot, at);
        const vi other = index_of(grid, params->origin, load_place(grid, tracks[slot], x, y));
        add_to_mean(&mean, gather_sample(raw_image(images[slot], format, grid), other).value,
                    weight, params->is_variance);
    }
    const vf3 gain = params->has_texture ? load3(grid, args->weights, MERGE_GAIN, at) : all3(1.0f);
    write_mean(grid, args->result, format.channels, x, y, &mean, gain, params->is_variance);
}

#include "schedules/point.h"

/* A guide's mean over each pixel of a smaller image. Bad values are left out, and so is the
 * background from a depth or position. */
#include "lib/raw.h"
#include "methods/upsample/parents.h"

typedef ShrinkParams Params;
#define BUFFERS(IN, OUT) IN(image) OUT(result)
#include "lib/args.h"

INLINE void process(const Args *args, int x, int y)
{
    const Params *params = &args->params;
    const Raw image = raw_image(args->image, params->image, &params->large);
    const Children columns = children_of(&params->scaling, 0, x, image.width);
    const Children rows = children_of(&params->scaling, 1, y, image.height);
    for (int channel = 0; channel < params->result.channels; channel++) {
        vf sum = 0.0f, weight = 0.0f;
        for (int row = rows.first; row <= rows.last; row++) {
            for (int column = columns.first; column <= columns.last; column++) {
                const vf value = read_unchecked(image, column, row, channel);
                const vi counts =
                    params->skips_background ? is_surface(value) : !IS_BAD(as_vi(value));
                /* Scaled so that the sum cannot overflow. */
                const float share = share_of(&columns, column) * share_of(&rows, row) * 0x1p-7f;
                sum += counts ? share * value : (vf)0.0f;
                weight += counts ? (vf)share : (vf)0.0f;
            }
        }
        write_channel(args->result, params->result, args->grid.width, x, y, channel,
                      weight > 0.0f ? sum / weight : (vf)0.0f);
    }
}

#include "schedules/point.h"

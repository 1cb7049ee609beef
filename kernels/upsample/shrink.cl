/* A guide's mean over each pixel of a smaller image. Bad values are left out, and so is the
 * background from a depth or position. */
#include "lib/raw.h"
#include "upsample/parents.h"

typedef ShrinkParams Params;
#define BUFFERS(IN, OUT) IN(image) OUT(result)
#include "lib/job.h"

INLINE void process(const Job *job, int x, int y)
{
    const Params *params = &job->params;
    const Raw image = raw_image(job->image, params->image, &params->large);
    const Children columns = children_of(x, job->grid.width, image.width);
    const Children rows = children_of(y, job->grid.height, image.height);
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
        write_channel(job->result, params->result, job->grid.width, x, y, channel,
                      weight > 0.0f ? sum / weight : (vf)0.0f);
    }
}

#include "schedules/point.h"

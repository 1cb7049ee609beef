#include "analysis/energy.h"

#include <math.h>

static Energy measure(const Image *color, int row_step)
{
    if (color->memory)
        return (Energy){0};
    double sum = 0, squares = 0;
    for (int y = row_step / 2; y < color->height; y += row_step) {
        for (int x = 0; x < color->width; x++) {
            float values[3];
            lcl_image_triple(color, x, y, values);
            const double level = fabs((double)values[0] + values[1] + values[2]);
            sum += isnan(level) ? 0 : level;
            squares += isnan(level) ? 0 : level * level;
        }
    }
    return (Energy){row_step, sum, .error = sqrt(squares * (1 - 1.0 / row_step))};
}

Energy lcl_energy_of(const Image *color, int most_pixels)
{
    return measure(color, (int)ceil((double)color->width * color->height / most_pixels));
}

void lcl_energy_set_bypassed(Energy *energy, const Image *light)
{
    energy->bypassed = energy->row_step ? measure(light, energy->row_step).sum : 0;
}

void lcl_energy_report(Energy before, const Image *result, const Log *log)
{
    /* Light that overflowed has no amount. */
    if (!before.row_step || !isfinite(before.sum) || result->memory)
        return;
    const double change = measure(result, before.row_step).sum - before.sum;
    const double whole = before.sum + before.bypassed;
    if (fabs(change) > 0.03 * whole + 3 * before.error)
        lcl_log(log, LOBECL_LOG_WARNING, "the result has %.0f%% %s light than the input%s",
                100 * fabs(change) / whole, change < 0 ? "less" : "more",
                change < 0 ? ": fireflies and pinpoint highlights were dimmed" : "");
}

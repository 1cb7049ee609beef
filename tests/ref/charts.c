#include "ref/images.h"

#include <string.h>

enum { PASS, FINER, NUMBERS };

bool has_charts(const Call *call)
{
    for (const Define *define = call->step->defines; define->name; define++)
        if (strcmp(define->name, "CHARTS") == 0)
            return true;
    return false;
}

double chart_of(const Call *call, Pixel pixel)
{
    return has_charts(call) ? plane_at(call, call->step->tensor_count - 1, 0, pixel) : 0;
}

/* Among equally many, the second child's comes first, then the third's, and then the first's. */
static double commonest_child(const Call *finer, Pixel pixel)
{
    static const int ORDER[] = {1, 2, 0};
    double charts[4];
    for (int i = 0; i < 4; i++)
        charts[i] = plane_at(finer, FINER, 0,
                             beside(finer, (Pixel){2 * pixel.x, 2 * pixel.y}, i % 2, i / 2));
    for (size_t i = 0; i < COUNT_OF(ORDER); i++)
        for (int later = ORDER[i] + 1; later < 4; later++)
            if (charts[later] == charts[ORDER[i]])
                return charts[later];
    return charts[0];
}

void twin_charts(const Call *call, Pixel pixel)
{
    const ChartParams *params = PARAMS_OF(call, ChartParams);
    if (define_of(call, "COARSE")) {
        const Call finer = on_grid(call, params->finer);
        expect_plane(call, NUMBERS, 0, pixel, exactly(commonest_child(&finer, pixel)));
        return;
    }
    static const double FACTORS[] = {0.174859, 0.618034, 0.207107};
    Reader reader = {call, pixel, false};
    double number = 0;
    for (int channel = 0; channel < 3; channel++)
        number += FACTORS[channel] * repaired(&reader, PASS, params->pass, channel);
    expect_plane(call, NUMBERS, 0, pixel, exactly(number));
}

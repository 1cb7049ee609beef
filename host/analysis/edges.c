#include "analysis/edges.h"

#include "analysis/algebra.h"

/* Lines are read in blocks of 2x2 pixels, which halves the noise. */
enum { BLOCKS_READ = 30000, SIDE_STEP = 4, RECENT = 2 * SIDE_STEP + 1, FEWEST_EDGES = 100 };

typedef struct Line {
    bool is_upright;
    int place; /* its first row or column */
} Line;

static Vector block_of(const Image *image, Line line, int index, double scale, double largest)
{
    double sums[3] = {0};
    for (int corner = 0; corner < 4; corner++) {
        const int along = 2 * index + corner % 2, aside = line.place + corner / 2;
        float values[3];
        lcl_image_triple(image, line.is_upright ? aside : along, line.is_upright ? along : aside,
                         values);
        for (int i = 0; i < 3; i++)
            sums[i] += isfinite(values[i]) ? fmin(values[i] * scale, largest) / 4 : 0;
    }
    return vector_from(sums);
}

static double size_of(Vector value)
{
    return fabs(value.x) + fabs(value.y) + fabs(value.z);
}

/* For the slope of the colour's contrast c over the guide's g, and its error. */
typedef struct Sums {
    double gg, gc, gggg, gggc, ggcc;
} Sums;

static double stand_out(const double recent[RECENT], int last)
{
    return recent[(last - SIDE_STEP) % RECENT] -
           (recent[last % RECENT] + recent[(last + 1) % RECENT]) / 2;
}

static void add_line(const Image *color, const Image *guide, double scale, Line line, Sums *sums)
{
    const int blocks = (line.is_upright ? color->height : color->width) / 2;
    double contrasts[RECENT], edges[RECENT];
    Vector last_light = {0}, last_value = {0};
    for (int i = 0; i < blocks; i++) {
        const Vector light = block_of(color, line, i, 1, INFINITY);
        const Vector value = block_of(guide, line, i, scale, 1);
        const double step = size_of(moved(value, last_value, -1));
        contrasts[i % RECENT] =
            size_of(moved(light, last_light, -1)) / (size_of(light) + size_of(last_light) + 1e-30);
        edges[i % RECENT] = step / (step + 0.2);
        last_light = light, last_value = value;
        if (i < RECENT)
            continue;
        const double g = stand_out(edges, i), c = stand_out(contrasts, i);
        *sums = (Sums){sums->gg + g * g, sums->gc + g * c, sums->gggg + g * g * g * g,
                       sums->gggc + g * g * g * c, sums->ggcc + g * g * c * c};
    }
}

EdgeMatch lcl_edge_match(const Image *color, const Image *guide, double scale)
{
    Sums sums = {0};
    for (int is_upright = 0; is_upright < 2; is_upright++) {
        const int room = (is_upright ? color->width : color->height) / 2;
        const int lines = (int)fmin(ceil(2.0 * BLOCKS_READ / (color->width + color->height)), room);
        for (int i = 0; i < lines; i++)
            add_line(color, guide, scale, (Line){is_upright, 2 * (int)((i + 0.5) * room / lines)},
                     &sums);
    }
    if (sums.gg < FEWEST_EDGES)
        return (EdgeMatch){-INFINITY, INFINITY};
    const double slope = sums.gc / sums.gg;
    const double error =
        sqrt(fmax(sums.ggcc - 2 * slope * sums.gggc + slope * slope * sums.gggg, 0)) / sums.gg;
    return (EdgeMatch){slope - 3 * error, slope + 3 * error};
}

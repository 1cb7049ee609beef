#include "ref/custom.h"

#include "check/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char PROBE[] =
    "PARAMETER(slant, 0.01)\n"
    "PARAMETER(height, 3)\n"
    "float square(float x) { return x * x; }\n"
    "float bounded(float x) { %s }\n"
    "float weight(Pixel a, Pixel b, Parameters p)\n"
    "{\n"
    "    float sum = distance(a.normal, b.normal) + 2 * distance(a.albedo, b.albedo);\n"
    "    sum += 0.3 * distance(a.mean, b.mean) + 0.2 * bounded(b.color.y) + bounded(b.variance);\n"
    "    sum += 0.4 * bounded(b.depth) + bounded(square(b.off_plane)) + 0.7 * b.roughness;\n"
    "    sum += 0.1 * pow(dot(a.lobe_axis, b.lobe_axis), 3) + log(1 + b.lobe_variance);\n"
    "    return p.height * exp(p.slant * (b.dx + 2 * b.dy) - sum);\n"
    "}\n";

static void remove_file(void *path)
{
    remove(path);
}

const char *probe_recipe(bool branches)
{
    static char path[32], recipe[80];
    snprintf(path, sizeof path, "probe-XXXXXX");
    FILE *stream = fdopen(mkstemp(path), "w");
    assert_that(stream);
    release_later(remove_file, path);
    fprintf(stream, PROBE, branches ? "if (x > 2) return 2; return x;" : "return x > 2 ? 2 : x;");
    fclose(stream);
    snprintf(recipe, sizeof recipe, "custom weight-file=%s slant=0.03", path);
    return recipe;
}

static double exponent_of(const UsersPixel *a, const UsersPixel *b, double slant)
{
    return slant * (b->dx + 2 * b->dy) - distance_between(a->normal, b->normal) -
           2 * distance_between(a->albedo, b->albedo) - 0.3 * distance_between(a->mean, b->mean) -
           0.2 * fmin(b->color.y, 2) - fmin(b->variance, 2) - 0.4 * fmin(b->depth, 2) -
           fmin(squared(b->off_plane), 2) - 0.7 * b->roughness -
           0.1 * pow(dot(a->lobe_axis, b->lobe_axis), 3) - log1p(b->lobe_variance);
}

Estimate probe_weight(const UsersPixel *centre, const UsersPixel *neighbour,
                      const CustomValues *values)
{
    const double weight = exp(exponent_of(centre, neighbour, values->at[0]) -
                              exponent_of(centre, centre, values->at[0]));
    return (Estimate){weight, 40 * ROUNDING * weight};
}

#include "ref/network.h"

#include "ref/weights.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

/* The file's own numbers: those in params.h may not change without them. */
enum { VERSION_1_FEATURES = 45, FILE_FEATURES = 48, FILE_OBSERVED = 16, FILE_HEAD_OUTPUTS = 31 };

static void add_layer(Network *network, const char *name, int level, int outputs, int taps,
                      int inputs)
{
    Weights layer = {.outputs = outputs, .taps = taps, .inputs = inputs};
    snprintf(layer.name, sizeof layer.name, "%s %d", name, level);
    for (char letter = 'b'; weights_named(network, layer.name); letter++)
        snprintf(layer.name, sizeof layer.name, "%s %d%c", name, level, letter);
    network->layers[network->layer_count++] = layer;
    network->weight_count += (size_t)outputs * columns_of(&layer);
}

static void add_pools(Network *network, int level, int inputs)
{
    add_layer(network, "pool", level, 4, 1, inputs);
    add_layer(network, "diffuse pool", level, 4, 1, inputs);
}

static void add_blends(Network *network, int level, int inputs)
{
    add_layer(network, "blend", level, FILE_HEAD_OUTPUTS, 1, inputs);
    add_layer(network, "diffuse blend", level, FILE_HEAD_OUTPUTS, 1, inputs);
}

void lay_out_network(const LevelShape *levels, Network *network)
{
    memset(network, 0, sizeof *network);
    for (int level = 0; levels[level].width; level++) {
        const int width = levels[level].width;
        if (level == 0) {
            add_layer(network, "embed", level, width, 1, VERSION_1_FEATURES);
        } else {
            add_layer(network, "descend", level, width, 4, levels[level - 1].width);
            add_layer(network, "ascend", level - 1, 4 * levels[level - 1].width, 1, width);
            add_pools(network, level, width);
        }
        for (int i = 0; i < levels[level].blocks_down + levels[level].blocks_up; i++)
            add_layer(network, "convolve", level, width, 9, width);
        add_blends(network, level, width);
    }
}

void lay_out_entries(const Entry *entries, int count, Network *network)
{
    memset(network, 0, sizeof *network);
    for (const Entry *own = entries; own < entries + count; own++) {
        const char *name = own->name;
        const int level = own->level, width = own->width;
        const int second = own->operands[1] < 0 ? 0 : entries[own->operands[1]].width;
        if (strcmp(name, "embed") == 0 || strcmp(name, "correlate") == 0)
            add_layer(network, name, level, width, 1, FILE_FEATURES);
        else if (strcmp(name, "convolve") == 0)
            add_layer(network, name, level, width, 9, width);
        else if (strcmp(name, "descend") == 0)
            add_layer(network, name, level, width, 4, entries[own->operands[0]].width);
        else if (strcmp(name, "ascend") == 0)
            add_layer(network, name, level, 4 * width, 1, second);
        else if (strcmp(name, "observe") == 0)
            add_layer(network, name, level, width, 1, FILE_OBSERVED);
        else if (strcmp(name, "interpolate") == 0)
            add_layer(network, name, level, 15, 1, 8);
        else if (strcmp(name, "pool") == 0)
            add_pools(network, level, second);
        else if (strcmp(name, "blend") == 0)
            add_blends(network, level, second);
    }
}

const Weights *weights_named(const Network *network, const char *name)
{
    for (int i = 0; i < network->layer_count; i++)
        if (strcmp(network->layers[i].name, name) == 0)
            return &network->layers[i];
    return NULL;
}

void gather(const Call *call, int argument, Pixel pixel, Estimate *inputs)
{
    for (int plane = 0; plane < call->weights->inputs; plane++)
        inputs[plane] =
            exactly(is_inside(call, pixel) ? plane_at(call, argument, plane, pixel) : 0);
}

Estimate output_of(const Call *call, int output, const Estimate *inputs)
{
    const size_t bias = columns_of(call->weights) - 1;
    const double *row = call->weights->rows + (size_t)output * (bias + 1);
    Estimate sum = {row[bias], ROUNDING * fabs(row[bias])};
    for (size_t i = 0; i < bias; i++) {
        sum.value += row[i] * inputs[i].value;
        sum.doubt += fabs(row[i]) * (inputs[i].doubt + ROUNDING * fabs(inputs[i].value));
    }
    return sum;
}

Estimate seen_light(Estimate light, double modulation)
{
    const Estimate capped = light.value - light.doubt > 1e4
                                ? exactly(1e4)
                                : (Estimate){fmin(light.value, 1e4), light.doubt};
    return product(exactly(0.5), compressed(capped, exactly(modulation)));
}

Estimate weight_from_log(Estimate log_weight)
{
    Estimate weight = rounded_weight(exp2(log_weight.value));
    /* The smallest are flushed to zero. */
    weight.doubt += exp2(log_weight.value + log_weight.doubt) - weight.value + 2 * FLT_MIN;
    return weight;
}

Estimate weighted_mean(const Estimate *weights, const double *values, int count)
{
    double total = 0, sum = 0, doubt = 0;
    for (int i = 0; i < count; i++) {
        total += weights[i].value;
        sum += weights[i].value * values[i];
    }
    for (int i = 0; i < count; i++)
        doubt += weights[i].doubt * fabs(values[i] - sum / total) +
                 ROUNDING * weights[i].value * fabs(values[i]);
    return (Estimate){sum / total, doubt / total};
}

#include "ref/network.h"

#include "ref/weights.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

static void add_layer(Network *network, const char *name, int level, int outputs, int taps,
                      int inputs)
{
    Weights *layer = &network->layers[network->layer_count++];
    *layer = (Weights){.outputs = outputs, .taps = taps, .inputs = inputs};
    snprintf(layer->name, sizeof layer->name, "%s %d", name, level);
    network->weight_count += (size_t)outputs * columns_of(layer);
}

void lay_out_network(const LevelShape *levels, Network *network)
{
    /* The file's own numbers: those in params.h may not change without them. */
    enum { FILE_FEATURES = 45, FILE_HEAD_OUTPUTS = 31 };
    memset(network, 0, sizeof *network);
    for (int level = 0; levels[level].width; level++) {
        const int width = levels[level].width;
        if (level == 0) {
            add_layer(network, "embed", level, width, 1, FILE_FEATURES);
        } else {
            add_layer(network, "descend", level, width, 4, levels[level - 1].width);
            add_layer(network, "ascend", level, 4 * levels[level - 1].width, 1, width);
            add_layer(network, "pool", level, 4, 1, width);
            add_layer(network, "diffuse pool", level, 4, 1, width);
        }
        char name[] = "block a";
        for (int i = 0; i < levels[level].blocks_down + levels[level].blocks_up; i++, name[6]++)
            add_layer(network, name, level, width, 9, width);
        add_layer(network, "blend", level, FILE_HEAD_OUTPUTS, 1, width);
        add_layer(network, "diffuse blend", level, FILE_HEAD_OUTPUTS, 1, width);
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

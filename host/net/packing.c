#include "net/packing.h"

#include "base/image.h"

#include <net/params.h>

/* A file's matrix has a row for each output: [tap][input], then the bias. */
typedef struct Matrix {
    int outputs, taps, inputs;
    int block;    /* outputs that a kernel makes together; the last block is padded with zeros */
    int children; /* the file's rows are [child][plane], and a kernel's [plane][child] */
    int lacking;  /* inputs past the file's last, whose weights are 0 */
} Matrix;

static float weight_at(const Packing *packing, const Matrix *matrix, int output, int column)
{
    if (output >= matrix->outputs)
        return 0;
    const int planes = matrix->outputs / matrix->children;
    const int row = output % matrix->children * planes + output / matrix->children;
    const int index = row * (matrix->taps * matrix->inputs + 1) + column;
    const unsigned char *half = packing->halves + 2 * (packing->halves_taken + (size_t)index);
    return lcl_half_to_float((uint16_t)(half[0] | half[1] << 8));
}

static void copy_blocks(const Packing *packing, const Matrix *matrix, float *next)
{
    const int bias = matrix->taps * matrix->inputs;
    for (int first = 0; first < matrix->outputs; first += matrix->block) {
        for (int i = -1; i < bias + matrix->lacking; i++) {
            const int column = i < 0 ? bias : i % matrix->taps * matrix->inputs + i / matrix->taps;
            for (int output = first; output < first + matrix->block; output++)
                *next++ = i < bias ? weight_at(packing, matrix, output, column) : 0;
        }
    }
}

static PackedWeights take(Packing *packing, Matrix matrix)
{
    const size_t columns = (size_t)matrix.taps * (size_t)matrix.inputs + 1;
    const int padded = (matrix.outputs + matrix.block - 1) / matrix.block * matrix.block;
    PackedWeights layer = {matrix.inputs + matrix.lacking,
                           matrix.taps,
                           padded / matrix.block,
                           matrix.block,
                           NULL,
                           (size_t)padded * (columns + (size_t)matrix.lacking)};
    if (packing->halves) {
        layer.weights = packing->weights + packing->weights_made;
        copy_blocks(packing, &matrix, packing->weights + packing->weights_made);
    }
    packing->halves_taken += (size_t)matrix.outputs * columns;
    packing->weights_made += layer.count;
    return layer;
}

/* It has no outputs if the operation has no weights. */
static Matrix matrix_of(const Header *header, const Operation *own)
{
    const int width = own->width, features = header->feature_count;
    int widths[MAX_OPERANDS] = {0};
    for (int i = 0; i < MAX_OPERANDS && own->operands[i] != NO_OPERAND; i++)
        widths[i] = header->topology.operations[own->operands[i]].width;
    switch (own->kind) {
    case OPERATION_EMBED:
        return (Matrix){width, 1, features, width, 1, FEATURE_COUNT - features};
    case OPERATION_CONVOLVE:
        return (Matrix){width, 9, width, BLOCK, 1, 0};
    case OPERATION_DESCEND:
        return (Matrix){width, 4, widths[0], BLOCK, 1, 0};
    case OPERATION_ASCEND:
        return (Matrix){4 * width, 1, widths[1], ASCENT_BLOCK, 4, 0};
    case OPERATION_OBSERVE:
        return (Matrix){width, 1, OBSERVED_FEATURES, BLOCK, 1, 0};
    case OPERATION_CORRELATE:
        return (Matrix){width, 1, FEATURE_COUNT, BLOCK, 1, 0};
    case OPERATION_POOL:
        return (Matrix){4, 1, widths[1], 4, 1, 0};
    case OPERATION_BLEND:
        return (Matrix){HEAD_OUTPUTS, 1, widths[1], HEAD_PITCH, 1, 0};
    case OPERATION_INTERPOLATE:
        return (Matrix){STEERING_OUTPUTS, 1, BLOCK, STEERING_PITCH, 1, 0};
    default:
        return (Matrix){0};
    }
}

void lcl_pack_weights(Header *header, Packing *packing)
{
    for (int i = 0; i < header->topology.count; i++) {
        Operation *own = &header->topology.operations[header->order[i]];
        const Matrix matrix = matrix_of(header, own);
        const int parts = own->kind == OPERATION_POOL || own->kind == OPERATION_BLEND ? 2 : 1;
        for (int part = 0; part < parts && matrix.outputs; part++)
            own->layers[part] = take(packing, matrix);
    }
}

static float entry_of(const PackedWeights *layer, int output, int row)
{
    const int each = layer->block_outputs, rows = layer->inputs * layer->taps + 1;
    return layer->weights[(output / each * rows + row) * each + output % each];
}

float lcl_layer_bias(const PackedWeights *layer, int output)
{
    return entry_of(layer, output, 0);
}

float lcl_layer_weight(const PackedWeights *layer, int output, int input, int tap)
{
    return entry_of(layer, output, 1 + input * layer->taps + tap);
}

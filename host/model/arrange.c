#include "model/arrange.h"

#include "base/image.h"

#include <params.h>

/* A file's matrix has a row for each output: [tap][input], then the bias. */
typedef struct Matrix {
    int outputs, taps, inputs;
    int block;    /* outputs that a kernel makes together; the last block is padded with zeros */
    int children; /* the file's rows are [child][plane], and a kernel's [plane][child] */
} Matrix;

static float weight_at(const Arrangement *arrangement, const Matrix *matrix, int output, int column)
{
    if (output >= matrix->outputs)
        return 0;
    const int planes = matrix->outputs / matrix->children;
    const int row = output % matrix->children * planes + output / matrix->children;
    const int index = row * (matrix->taps * matrix->inputs + 1) + column;
    const unsigned char *half =
        arrangement->halves + 2 * (arrangement->halves_taken + (size_t)index);
    return lcl_half_to_float((uint16_t)(half[0] | half[1] << 8));
}

static void copy_blocks(const Arrangement *arrangement, const Matrix *matrix, float *next)
{
    const int bias = matrix->taps * matrix->inputs;
    for (int first = 0; first < matrix->outputs; first += matrix->block) {
        for (int i = -1; i < bias; i++) {
            const int column = i < 0 ? bias : i % matrix->taps * matrix->inputs + i / matrix->taps;
            for (int output = first; output < first + matrix->block; output++)
                *next++ = weight_at(arrangement, matrix, output, column);
        }
    }
}

static Layer take(Arrangement *arrangement, Matrix matrix)
{
    const size_t columns = (size_t)matrix.taps * (size_t)matrix.inputs + 1;
    const int padded = (matrix.outputs + matrix.block - 1) / matrix.block * matrix.block;
    Layer layer = {matrix.inputs, padded / matrix.block, NULL, (size_t)padded * columns};
    if (arrangement->halves) {
        layer.weights = arrangement->weights + arrangement->weights_made;
        copy_blocks(arrangement, &matrix, arrangement->weights + arrangement->weights_made);
    }
    arrangement->halves_taken += (size_t)matrix.outputs * columns;
    arrangement->weights_made += layer.count;
    return layer;
}

void lcl_model_arrange(Model *model, Arrangement *arrangement)
{
    for (Level *level = model->levels; level < model->levels + model->level_count; level++) {
        const int width = level->width;
        if (level == model->levels) {
            level->entry = take(arrangement, (Matrix){width, 1, FEATURE_COUNT, width, 1});
        } else {
            level->entry = take(arrangement, (Matrix){width, 4, level[-1].width, BLOCK, 1});
            level->exit =
                take(arrangement, (Matrix){4 * level[-1].width, 1, width, ASCENT_BLOCK, 4});
            for (int part = 0; part < 2; part++)
                level->pools[part] = take(arrangement, (Matrix){4, 1, width, 4, 1});
        }
        for (int block = 0; block < level->blocks_down + level->blocks_up; block++)
            level->blocks[block] = take(arrangement, (Matrix){width, 9, width, BLOCK, 1});
        for (int part = 0; part < 2; part++)
            level->heads[part] = take(arrangement, (Matrix){HEAD_OUTPUTS, 1, width, HEAD_PITCH, 1});
    }
}

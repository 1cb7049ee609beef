#include "net/matrix.h"

#include "base/image.h"
#include "net/packing.h"

#include <net/params.h>
#include <string.h>

enum { TILE = 16, TILE_HALVES = TILE * TILE };
/* Of a work-group's copy of its inputs. Every GPU with matrix units has 48 KiB. */
enum { LOCAL_BYTES = 47 << 10 };
/* Units of a work-group that share its pixels. On an H100, more were no faster. */
enum { MOST_TEAMS = 7 };

typedef struct Tiles {
    int inputs, outputs, side;
    bool in_pairs; /* a convolution of pairs of pixels */
} Tiles;

/* Counts are 0 where a width leaves part of a tile. */
static Tiles tiles_of(const Operation *own)
{
    const int inputs = own->layers[0].inputs;
    const int whole_inputs = inputs % TILE ? 0 : inputs / TILE;
    if (own->kind == OPERATION_DESCEND)
        return (Tiles){4 * inputs / TILE, own->width % TILE ? 0 : own->width / TILE, 1, false};
    if (own->kind == OPERATION_ASCEND)
        return (Tiles){whole_inputs, 4 * own->width / TILE, 1, false};
    const int count = whole_inputs ? whole_inputs : inputs / BLOCK;
    return (Tiles){count, count, 3, !whole_inputs};
}

static bool fits(Tiles tiles, int rows)
{
    const int border = tiles.side - 1;
    return (TILE + border) * (rows + border) * tiles.inputs * TILE * 2 <= LOCAL_BYTES;
}

bool lcl_matrix_can_run(const Operation *operation)
{
    const Tiles tiles = tiles_of(operation);
    return tiles.inputs && tiles.outputs && fits(tiles, 1);
}

static int largest_divisor(int number, int most)
{
    while (number % most)
        most--;
    return most;
}

/* A unit with more rows loads fewer weights for each product, but coarse levels have too few pixels
 * to fill a GPU with such units. Intel's narrow units have fewer registers to hold the sums in. */
void lcl_matrix_shape_step(const Implementation *implementation, const Operation *operation,
                           Step *step)
{
    const Tiles tiles = tiles_of(operation);
    const int level = operation->level + (operation->kind == OPERATION_ASCEND);
    const int teams = largest_divisor(tiles.outputs, MOST_TEAMS);
    int rows = tiles.side == 3 && level < 4 ? 4 : 2;
    rows = implementation->unit_lanes == 8 ? rows / 2 : rows;
    int bands = teams == 1 ? 4 : teams <= 3 && level < 4 ? 2 : 1;
    while (!fits(tiles, bands * rows))
        *(rows > 1 ? &rows : &bands) /= 2;
    step->group =
        (Group){implementation->unit_lanes * bands * teams, TILE << tiles.in_pairs, bands * rows};
    lcl_step_define(step, "UNIT", implementation->unit);
    lcl_step_define(step, "UNIT_LANES", implementation->unit_lanes);
    lcl_step_define(step, "PAIRS", tiles.in_pairs);
    lcl_step_define(step, "INPUT_TILES", tiles.inputs);
    lcl_step_define(step, "OUTPUT_TILES", tiles.outputs);
    lcl_step_define(step, "TEAMS", teams);
    lcl_step_define(step, "UNIT_ROWS", rows);
    lcl_step_define(step, "BANDS", bands);
}

/* Each order makes a lane's runs four adjacent outputs, whatever rows of the product it holds. */
TileCell lcl_matrix_cell(const Implementation *implementation, int slot)
{
    const int lane = slot / 8, own = slot % 8;
    switch (implementation->unit) {
    case UNIT_AMPERE:
    case UNIT_TURING:
        return (TileCell){lane / 8 * 4 + own / 4 * 2 + lane / 4 % 2,
                          own / 2 % 2 * 8 + lane % 4 * 2 + own % 2};
    case UNIT_RDNA3:
        return (TileCell){slot / 16 % 2 * 8 + slot / 32, slot % 16};
    case UNIT_RDNA4:
        return (TileCell){lane % 16, lane / 16 * 8 + own};
    case UNIT_INTEL:
        return implementation->unit_lanes == 8
                   ? (TileCell){slot / 128 * 8 + slot / 2 % 8, slot / 16 % 8 * 2 + slot % 2}
                   : (TileCell){slot / 128 * 8 + own, lane % 16};
    default:
        return (TileCell){slot % 16, slot / 16};
    }
}

/* Outputs and inputs count through the tiles. This gives the output of the layer's own matrix. */
static int layer_output(const Operation *own, Tiles tiles, int output)
{
    const int block = output / TILE, second = output / BLOCK % 2, plane = output % BLOCK;
    if (own->kind == OPERATION_ASCEND)
        return 4 * (block / 2 * BLOCK + plane) + 2 * (block % 2) + second;
    return tiles.in_pairs ? block * BLOCK + plane : output;
}

static float weight_of(const Operation *own, Tiles tiles, int output, int input, int dx, int dy)
{
    const PackedWeights *layer = &own->layers[0];
    const int row = layer_output(own, tiles, output);
    const int block = input / TILE, second = input / BLOCK % 2, plane = input % BLOCK;
    if (own->kind == OPERATION_DESCEND)
        return lcl_layer_weight(layer, row, block / 2 * BLOCK + plane, 2 * (block % 2) + second);
    if (!tiles.in_pairs)
        return lcl_layer_weight(layer, row, input, tiles.side * dy + dx);
    const int column = 2 * dx - 1 + second - output / BLOCK % 2;
    return column >= 0 && column < 3
               ? lcl_layer_weight(layer, row, block * BLOCK + plane, 3 * dy + column)
               : 0;
}

size_t lcl_matrix_pack(const Implementation *implementation, const Operation *operation,
                       float *weights)
{
    const Tiles tiles = tiles_of(operation);
    const int biases = tiles.outputs * TILE, taps = tiles.side * tiles.side;
    const int count = tiles.outputs * tiles.inputs * taps;
    for (int output = 0; weights && output < biases; output++)
        weights[output] =
            lcl_layer_bias(&operation->layers[0], layer_output(operation, tiles, output));
    for (int tile = 0; weights && tile < count; tile++) {
        uint16_t halves[TILE_HALVES];
        for (int slot = 0; slot < TILE_HALVES; slot++) {
            const TileCell cell = lcl_matrix_cell(implementation, slot);
            halves[slot] = lcl_float_to_half(
                weight_of(operation, tiles, tile / taps / tiles.inputs * TILE + cell.output,
                          tile / taps % tiles.inputs * TILE + cell.input, tile % taps / tiles.side,
                          tile % tiles.side));
        }
        memcpy(weights + biases + (size_t)tile * TILE_HALVES / 2, halves, sizeof halves);
    }
    return (size_t)biases + (size_t)count * TILE_HALVES / 2;
}

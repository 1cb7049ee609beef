#include "analysis/alpha_noise.h"

#include "analysis/survey.h"
#include "base/integers.h"

#include <stdlib.h>

/* A smooth peak, and the rounding of halves and of 8-bit files, stay within this much alpha. */
#define MARGIN 4e-3F
/* The exposed light for each unit of alpha, below which the colour does not show what alpha does.
 * The usual level is 0.18. */
#define FAINTEST_COVERAGE 0.03
/* The mean size of the coarse pattern that noise keeps under a wide pixel filter. */
#define STRONGEST_SOFT_NOISE 0.55F

enum { ROW_STEP = 4, FEWEST_ROUGH_PIXELS = 40, FEWEST_SPECKS = 4 };

/* Sums over the pixels of one or more blocks. */
typedef struct Roughness {
    float fine, coarse;  /* sizes of the checkerboard pattern, with squares of 1 and of 2 pixels */
    float bends[4];      /* sizes of the second differences across, down and along the diagonals */
    int rough;           /* pixels that have a fine pattern */
    int gaps;            /* pixels that are empty or opaque */
    int followed, alone; /* specks that the colour shares, and that it does not */
    bool is_measured;
} Roughness;

void lcl_alpha_block_read(const Image *color, int column, int row,
                          float alpha[ALPHA_SPAN][ALPHA_SPAN])
{
    const int left = column * ALPHA_BLOCK - ALPHA_BORDER, top = row * ALPHA_BLOCK - ALPHA_BORDER;
    const int first = lcl_clamp_index(left, color->width);
    const int last = lcl_clamp_index(left + ALPHA_SPAN - 1, color->width);
    const Image part = lcl_image_crop(color, (Area){first, 0, last - first + 1, color->height});
    for (int y = 0; y < ALPHA_SPAN; y++) {
        float *values = alpha[y];
        lcl_image_row(&part, lcl_clamp_index(top + y, color->height), 3, &values[first - left]);
        for (int x = 0; x < first - left; x++)
            values[x] = values[first - left];
        for (int x = last - left + 1; x < ALPHA_SPAN; x++)
            values[x] = values[last - left];
        for (int x = 0; x < ALPHA_SPAN; x++)
            values[x] = isfinite(values[x]) ? values[x] : 0;
    }
}

static float bend(float alpha[][ALPHA_SPAN], int x, int y, int dx, int dy)
{
    return alpha[y - dy][x - dx] + alpha[y + dy][x + dx] - 2 * alpha[y][x];
}

static float checkerboard(float alpha[][ALPHA_SPAN], int x, int y, int step)
{
    return fabsf(bend(alpha, x, y - step, step, 0) + bend(alpha, x, y + step, step, 0) -
                 2 * bend(alpha, x, y, step, 0));
}

/* Whether a pixel is more opaque or less opaque than all around it. */
static bool is_speck(float alpha[][ALPHA_SPAN], int x, int y)
{
    int above = 0, below = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            above += alpha[y][x] > alpha[y + dy][x + dx] + MARGIN;
            below += alpha[y][x] < alpha[y + dy][x + dx] - MARGIN;
        }
    }
    return above == 8 || below == 8;
}

/* A speck is never on the frame's border, since that repeats. */
static bool color_follows(const Image *color, int x, int y, float alpha_bend, double exposure)
{
    const double color_bend =
        lcl_grey_at(color, x - 1, y) + lcl_grey_at(color, x + 1, y) - 2 * lcl_grey_at(color, x, y);
    return exposure * color_bend / alpha_bend > FAINTEST_COVERAGE;
}

/* Each column has sums of its own, so that the compiler can work on all of them at once. */
static Roughness measure_patterns(float alpha[][ALPHA_SPAN])
{
    float fine[ALPHA_BLOCK] = {0}, coarse[ALPHA_BLOCK] = {0}, bends[4][ALPHA_BLOCK] = {{0}};
    Roughness sums = {.is_measured = true};
    for (int y = ALPHA_BORDER; y < ALPHA_BORDER + ALPHA_BLOCK; y++) {
        for (int i = 0; i < ALPHA_BLOCK; i++) {
            const int x = ALPHA_BORDER + i;
            const float own = checkerboard(alpha, x, y, 1);
            fine[i] += own;
            coarse[i] += checkerboard(alpha, x, y, 2);
            bends[0][i] += fabsf(bend(alpha, x, y, 1, 0));
            bends[1][i] += fabsf(bend(alpha, x, y, 0, 1));
            bends[2][i] += fabsf(bend(alpha, x, y, 1, 1));
            bends[3][i] += fabsf(bend(alpha, x, y, 1, -1));
            sums.rough += own > 4 * MARGIN;
            sums.gaps += (alpha[y][x] <= 0) + (alpha[y][x] >= 1);
        }
    }
    for (int i = 0; i < ALPHA_BLOCK; i++) {
        sums.fine += fine[i];
        sums.coarse += coarse[i];
        for (int direction = 0; direction < 4; direction++)
            sums.bends[direction] += bends[direction][i];
    }
    return sums;
}

static Roughness measure(const Image *color, int column, int row, double exposure)
{
    float alpha[ALPHA_SPAN][ALPHA_SPAN];
    lcl_alpha_block_read(color, column, row, alpha);
    Roughness sums = measure_patterns(alpha);
    /* A few specks say as much as all of them, and reading their colour is slow. */
    for (int y = ALPHA_BORDER;
         y < ALPHA_BORDER + ALPHA_BLOCK && sums.followed + sums.alone < FEWEST_SPECKS; y++) {
        for (int x = ALPHA_BORDER; x < ALPHA_BORDER + ALPHA_BLOCK; x++) {
            if (!is_speck(alpha, x, y))
                continue;
            const bool follows = color_follows(color, column * ALPHA_BLOCK + x - ALPHA_BORDER,
                                               row * ALPHA_BLOCK + y - ALPHA_BORDER,
                                               bend(alpha, x, y, 1, 0), exposure);
            sums.followed += follows;
            sums.alone += !follows;
        }
    }
    return sums;
}

/* Measures the blocks in which a row turns back on itself, as edges and gradients never do. Gives
 * whether there were any. */
static bool measure_zigzags(const Image *color, double exposure, int columns, Roughness *blocks)
{
    enum { RUN = 256 };
    bool has_any = false;
    for (int y = 1; y < color->height; y += ROW_STEP) {
        for (int left = 0; left < color->width - 2; left += RUN - 2) {
            const int width = color->width - left < RUN ? color->width - left : RUN;
            const Image run = lcl_image_crop(color, (Area){left, y, width, 1});
            float alpha[RUN];
            lcl_image_row(&run, 0, 3, alpha);
            for (int i = 1; i < width - 1; i++) {
                if (!((alpha[i] - alpha[i - 1]) * (alpha[i] - alpha[i + 1]) > MARGIN * MARGIN))
                    continue;
                const int column = (left + i) / ALPHA_BLOCK, row = y / ALPHA_BLOCK;
                if (!blocks[row * columns + column].is_measured)
                    blocks[row * columns + column] = measure(color, column, row, exposure);
                has_any = true;
            }
        }
    }
    return has_any;
}

/* The blocks within `reach` of one. */
static Area blocks_around(const AlphaNoise *noise, int index, int reach)
{
    const int column = index % noise->columns, row = index / noise->columns;
    const int left = lcl_clamp_index(column - reach, noise->columns);
    const int top = lcl_clamp_index(row - reach, noise->rows);
    return (Area){left, top, lcl_clamp_index(column + reach, noise->columns) - left + 1,
                  lcl_clamp_index(row + reach, noise->rows) - top + 1};
}

static Roughness sum_over(const Roughness *blocks, int columns, Area area)
{
    Roughness sums = {0};
    for (int row = area.y; row < area.y + area.height; row++) {
        for (int column = area.x; column < area.x + area.width; column++) {
            const Roughness *own = &blocks[row * columns + column];
            sums.fine += own->fine;
            sums.coarse += own->coarse;
            for (int i = 0; i < 4; i++)
                sums.bends[i] += own->bends[i];
            sums.rough += own->rough;
            sums.gaps += own->is_measured ? own->gaps : 1;
            sums.followed += own->followed;
            sums.alone += own->alone;
        }
    }
    return sums;
}

static bool is_shadow(const Roughness *sums)
{
    return sums->alone >= 2 && 2 * sums->alone > sums->followed;
}

/* Noise has as much of the fine pattern as of the coarse one, where edges and hair have 0.4 to 0.8
 * times as much. A wide pixel filter brings noise down to that too. Such noise is known by faint
 * specks that the colour lacks, or that have no gaps between them as strands would. */
static bool is_noise(const Roughness *sums)
{
    const float *bends = sums->bends;
    const float least = fminf(fminf(bends[0], bends[1]), fminf(bends[2], bends[3]));
    const float most = fmaxf(fmaxf(bends[0], bends[1]), fmaxf(bends[2], bends[3]));
    if (sums->rough < FEWEST_ROUGH_PIXELS || least < 0.6F * most)
        return false;
    const bool has_no_direction = least > 0.72F * most;
    if (has_no_direction && sums->fine > 0.87F * sums->coarse)
        return true;
    return sums->followed + sums->alone >= FEWEST_SPECKS &&
           sums->coarse < STRONGEST_SOFT_NOISE * (float)sums->rough &&
           (is_shadow(sums) || (has_no_direction && !sums->gaps));
}

static void mark(const AlphaNoise *noise, Area area, BlockNoise kind)
{
    for (int row = area.y; row < area.y + area.height; row++)
        for (int column = area.x; column < area.x + area.width; column++)
            if (noise->blocks[row * noise->columns + column] < kind)
                noise->blocks[row * noise->columns + column] = (uint8_t)kind;
}

/* Gives whether any block is noisy. The marks reach past the blocks that prove noise, to take in
 * its faint outskirts and the parts whose test a strong edge spoils. */
static bool mark_noise(const Roughness *blocks, AlphaNoise *noise)
{
    const int count = noise->columns * noise->rows;
    int noisy = 0, shadows = 0;
    for (int i = 0; i < count; i++) {
        if (!blocks[i].is_measured)
            continue;
        const Roughness sums = sum_over(blocks, noise->columns, blocks_around(noise, i, 1));
        if (!is_noise(&sums))
            continue;
        mark(noise, blocks_around(noise, i, 2), is_shadow(&sums) ? BLOCK_SHADOW : BLOCK_COVERAGE);
        noisy++;
        shadows += sums.alone >= FEWEST_SPECKS && sums.alone > sums.followed;
        noise->has_shadow |= is_shadow(&sums);
    }
    for (int i = 0; shadows && i < count; i++)
        if (blocks[i].alone > blocks[i].followed)
            mark(noise, blocks_around(noise, i, 1), BLOCK_SHADOW);
    return noisy > 0;
}

lobecl_status lcl_alpha_noise_find(const Image *color, double exposure, AlphaNoise *noise)
{
    *noise = (AlphaNoise){.columns = (color->width + ALPHA_BLOCK - 1) / ALPHA_BLOCK,
                          .rows = (color->height + ALPHA_BLOCK - 1) / ALPHA_BLOCK};
    const size_t count = (size_t)noise->columns * (size_t)noise->rows;
    Roughness *blocks = calloc(count, sizeof *blocks);
    if (!blocks || !(noise->blocks = calloc(count, sizeof *noise->blocks))) {
        free(blocks);
        return FAIL_MEMORY();
    }
    if (!measure_zigzags(color, exposure, noise->columns, blocks) || !mark_noise(blocks, noise)) {
        free(noise->blocks);
        noise->blocks = NULL;
    }
    free(blocks);
    return LOBECL_OK;
}

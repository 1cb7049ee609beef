#include "analysis/clean_alpha.h"

#include "analysis/survey.h"

/* Stands in `clean` for an alpha of 0 that holds light, which must not be scaled to nothing. */
#define GLOW (-INFINITY)
/* In exposed light, whose usual level is 0.18. An opaque pixel that is brighter is an object. */
#define BRIGHTEST_SHADOW 0.05

static bool is_opaque_square(float alpha[][ALPHA_SPAN], int x, int y)
{
    for (int i = 0; i < 9; i++)
        if (alpha[y + i / 3 - 1][x + i % 3 - 1] < 1)
            return false;
    return true;
}

/* Noise leaves some pixels opaque, but seldom a square of 3x3. */
static bool is_solid(float alpha[][ALPHA_SPAN], int x, int y)
{
    for (int i = 0; i < 9 && alpha[y][x] >= 1; i++)
        if (is_opaque_square(alpha, x + i % 3 - 1, y + i / 3 - 1))
            return true;
    return false;
}

/* Whether a pixel is neither empty, nor solid, nor the one step from a solid to the empty film. */
static bool is_translucent(float alpha[][ALPHA_SPAN], int x, int y)
{
    if (alpha[y][x] <= 0 || is_solid(alpha, x, y))
        return false;
    bool touches_film = false;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            touches_film |= alpha[y + dy][x + dx] <= 0;
    for (int i = 0; i < 9 && touches_film; i++)
        if (is_solid(alpha, x + i % 3 - 1, y + i / 3 - 1))
            return false;
    return true;
}

static bool is_noisy(float alpha[][ALPHA_SPAN], int x, int y)
{
    if (is_translucent(alpha, x, y))
        return true;
    if (is_solid(alpha, x, y))
        return false;
    for (int i = 0; i < 9; i++)
        if (is_translucent(alpha, x + i % 3 - 1, y + i / 3 - 1))
            return true;
    return false;
}

static bool has_gaps(float alpha[][ALPHA_SPAN])
{
    int gaps = 0;
    for (int y = 0; y < ALPHA_SPAN; y++)
        for (int x = 0; x < ALPHA_SPAN; x++)
            gaps += (alpha[y][x] <= 0) + (alpha[y][x] >= 1);
    return gaps > 0;
}

/* Whether an opaque pixel in a shadow is a thin object. Light that bounced into the shadow may be
 * as bright, but then most of the shadow around the pixel is nearly so too. */
static bool is_lit_object(const Image *color, Point block, int x, int y, double exposure)
{
    const double grey = lcl_grey_at(color, x, y);
    if (exposure * grey <= BRIGHTEST_SHADOW)
        return false;
    const int left = block.x * ALPHA_BLOCK, top = block.y * ALPHA_BLOCK;
    int lead = 0; /* of the dim pixels of the shadow over the bright ones */
    for (int row = top; row < top + ALPHA_BLOCK && row < color->height; row++)
        for (int column = left; column < left + ALPHA_BLOCK && column < color->width; column++)
            if (lcl_image_sample(color, column, row, 3) < 1)
                lead += lcl_grey_at(color, column, row) < grey / 4 ? 1 : -1;
    return lead >= 0;
}

static void release_noisy_pixels(const Image *color, Point block, BlockNoise kind, double exposure,
                                 float *clean)
{
    float alpha[ALPHA_SPAN][ALPHA_SPAN];
    lcl_alpha_block_read(color, block.x, block.y, alpha);
    const bool is_all_noise = !has_gaps(alpha); /* a short cut for smoke */
    const int left = block.x * ALPHA_BLOCK, top = block.y * ALPHA_BLOCK;
    for (int y = top; y < top + ALPHA_BLOCK && y < color->height; y++) {
        for (int x = left; x < left + ALPHA_BLOCK && x < color->width; x++) {
            const Point own = {x - left + ALPHA_BORDER, y - top + ALPHA_BORDER};
            const bool may_be_object = kind == BLOCK_SHADOW && alpha[own.y][own.x] >= 1;
            if (is_all_noise || (is_noisy(alpha, own.x, own.y) &&
                                 !(may_be_object && is_lit_object(color, block, x, y, exposure))))
                clean[(ptrdiff_t)y * color->width + x] = NAN;
        }
    }
}

void lcl_clean_alpha_find(const Image *color, const AlphaNoise *noise, double exposure,
                          float *clean)
{
    for (int y = 0; y < color->height; y++) {
        float *row = &clean[(ptrdiff_t)y * color->width];
        lcl_image_row(color, y, 3, row);
        for (int x = 0; x < color->width; x++) {
            if (!isfinite(row[x]))
                row[x] = NAN;
            else if (row[x] == 0 && lcl_grey_at(color, x, y) > 0)
                row[x] = GLOW;
        }
    }
    for (int i = 0; i < noise->columns * noise->rows; i++)
        if (noise->blocks[i] != BLOCK_CLEAN)
            release_noisy_pixels(color, (Point){i % noise->columns, i / noise->columns},
                                 noise->blocks[i], exposure, clean);
}

void lcl_clean_alpha_restore(const float *clean, const Image *alpha)
{
    for (int y = 0; y < alpha->height; y++) {
        for (int x = 0; x < alpha->width; x++, clean++) {
            const float found = lcl_image_sample(alpha, x, y, 0);
            if (!isnan(*clean))
                lcl_image_store(alpha, x, y, 0, *clean == GLOW ? 0 : *clean);
            else if (found < 0 || found > 1)
                lcl_image_store(alpha, x, y, 0, found < 0 ? 0 : 1);
        }
    }
}

void lcl_clean_alpha_rescale(const float *clean, const Image *alpha, const Image *light)
{
    for (int y = 0; y < alpha->height; y++) {
        for (int x = 0; x < alpha->width; x++, clean++) {
            if (!isfinite(*clean))
                continue;
            const float found = lcl_image_sample(alpha, x, y, 0);
            if (found == *clean || !(found > 0))
                continue;
            for (int channel = 0; channel < light->channels && channel < 3; channel++)
                lcl_image_store(light, x, y, channel,
                                lcl_image_sample(light, x, y, channel) * (*clean / found));
        }
    }
}

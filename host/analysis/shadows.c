#include "analysis/shadows.h"

#include "analysis/survey.h"

/* In exposed light, whose usual level is 0.18. Some renderers let a little light into the shadow.
 */
#define BRIGHTEST_SHADOW 0.002
/* A smooth peak and the rounding of halves stay within this much alpha. */
#define MARGIN 2e-3F

/* Noise makes one pixel in five a speck, so a shadow of 200 pixels has enough of them. */
enum { ROW_STEP = 4, ENOUGH_SPECKS = 8 };

static bool is_black(const Image *color, int x, int y, double exposure)
{
    return lcl_grey_at(color, x, y) * exposure <= BRIGHTEST_SHADOW;
}

typedef struct Neighbours {
    float least, most; /* alpha */
    bool are_black, has_shadow;
} Neighbours;

static Neighbours neighbours_of(const Image *color, int x, int y, double exposure)
{
    Neighbours found = {INFINITY, -INFINITY, true, false};
    for (int row = y - (y > 0); row <= y + 1 && row < color->height; row++) {
        for (int column = x - (x > 0); column <= x + 1 && column < color->width; column++) {
            if (row == y && column == x)
                continue;
            const float alpha = lcl_image_sample(color, column, row, 3);
            found.least = fminf(found.least, alpha);
            found.most = fmaxf(found.most, alpha);
            const bool is_unlit = is_black(color, column, row, exposure);
            found.are_black &= is_unlit;
            found.has_shadow |= is_unlit && alpha > 0 && alpha < 1;
        }
    }
    return found;
}

/* Whether a pixel is more opaque or less opaque than all around it. Those of edges and gradients
 * are not. */
static bool is_speck(const Image *color, int x, int y, float alpha, double exposure)
{
    if (!is_black(color, x, y, exposure))
        return false;
    const Neighbours around = neighbours_of(color, x, y, exposure);
    return around.are_black && (alpha > around.most + MARGIN || alpha < around.least - MARGIN);
}

bool lcl_has_noisy_shadow(const Image *color, double exposure)
{
    enum { RUN = 256 };
    int specks = 0;
    for (int y = 1; y < color->height - 1; y += ROW_STEP) {
        for (int left = 0; left < color->width - 2; left += RUN - 2) {
            const int width = color->width - left < RUN ? color->width - left : RUN;
            const Image run = lcl_image_crop(color, (Area){left, y, width, 1});
            float alphas[RUN];
            lcl_image_row(&run, 0, 3, alphas);
            for (int i = 1; i < width - 1; i++)
                if ((alphas[i] - alphas[i - 1]) * (alphas[i] - alphas[i + 1]) > 0 &&
                    is_speck(color, left + i, y, alphas[i], exposure) && ++specks == ENOUGH_SPECKS)
                    return true;
        }
    }
    return false;
}

/* Whether a pixel is in the shadow, or at an object's rim beside it. Elsewhere a lit pixel's alpha
 * has the same samples as its colour, and the two stay in step. */
static bool is_in_shadow(const Image *color, int x, int y, float alpha, double exposure)
{
    if (!is_black(color, x, y, exposure))
        return alpha < 1 && neighbours_of(color, x, y, exposure).has_shadow;
    const Neighbours around = neighbours_of(color, x, y, exposure);
    if (alpha >= 1)
        return around.are_black && around.least < 1;
    return alpha > 0 || around.has_shadow;
}

void lcl_keep_alpha_outside_shadow(const Image *color, double exposure, const Image *filtered)
{
    for (int y = 0; y < color->height; y++) {
        for (int x = 0; x < color->width; x++) {
            const float own = lcl_image_sample(color, x, y, 3);
            const float found = fminf(fmaxf(lcl_image_sample(filtered, x, y, 0), 0), 1);
            const bool is_kept = isfinite(own) && !is_in_shadow(color, x, y, own, exposure);
            lcl_image_store(filtered, x, y, 0, is_kept ? own : found);
        }
    }
}

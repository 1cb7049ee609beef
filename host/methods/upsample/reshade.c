#include "methods/upsample/reshade.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A penalty below this still counts as a resemblance. */
#define LEAST_DISSIMILARITY 0.1F

enum { BINS = 1 << 15 };

/* Positive floats sort as their bits do. A bin spans 1% at most, and bin 0 is never marked. */
static uint32_t bin_of(float dissimilarity)
{
    uint32_t bits;
    memcpy(&bits, &dissimilarity, sizeof bits);
    return dissimilarity >= LEAST_DISSIMILARITY ? bits >> 16 : 0;
}

lobecl_status lcl_reshade_choose(const float *dissimilarity, double budget, const Image *mask,
                                 uint64_t *marked)
{
    uint32_t *counts = calloc(BINS, sizeof *counts);
    if (!counts)
        return FAIL_MEMORY();
    const size_t pixels = (size_t)mask->width * (size_t)mask->height;
    for (size_t i = 0; i < pixels; i++)
        counts[bin_of(dissimilarity[i])]++;
    uint64_t left = (uint64_t)(budget * (double)pixels);
    uint32_t last = BINS - 1;
    while (last > 0 && counts[last] <= left)
        left -= counts[last--];
    const uint64_t tied = counts[last];
    free(counts);

    /* What is left of the budget is dealt evenly among the last bin's pixels. */
    uint64_t owed = 0;
    *marked = 0;
    for (int y = 0; y < mask->height; y++) {
        for (int x = 0; x < mask->width; x++) {
            const uint32_t bin = bin_of(*dissimilarity++);
            owed += bin && bin == last ? left : 0;
            const bool is_dealt = bin && bin == last && owed >= tied;
            owed -= is_dealt ? tied : 0;
            *marked += bin > last || is_dealt;
            lcl_image_store(mask, x, y, 0, bin > last || is_dealt ? 1 : 0);
        }
    }
    return LOBECL_OK;
}

typedef enum Answer { ANSWER_BAD, ANSWER_BLANK, ANSWER_GIVEN } Answer;

static Answer answer_at(const Image *answers, int x, int y)
{
    Answer answer = ANSWER_BLANK;
    for (int channel = 0; channel < answers->channels; channel++) {
        const float value = lcl_image_sample(answers, x, y, channel);
        if (!isfinite(value))
            return ANSWER_BAD;
        answer = value != 0 ? ANSWER_GIVEN : answer;
    }
    return answer;
}

/* With a tenth to spare, for a renderer that picks pixels by chance. */
static bool exceeds_budget(const Image *answers, double budget)
{
    double given = 0;
    for (int y = 0; y < answers->height; y++)
        for (int x = 0; x < answers->width; x++)
            given += answer_at(answers, x, y) == ANSWER_GIVEN;
    return given > 1.1 * budget * answers->width * answers->height;
}

uint64_t lcl_reshade_merge(const Image *answers, const Image *mask, double budget,
                           const Image *color)
{
    const bool is_whole = exceeds_budget(answers, budget);
    const int channels = color->channels == 4 && answers->channels < 4 ? 3 : color->channels;
    uint64_t taken = 0;
    for (int y = 0; y < mask->height; y++) {
        for (int x = 0; x < mask->width; x++) {
            const Answer answer = answer_at(answers, x, y);
            if (is_whole ? answer == ANSWER_BAD || lcl_image_sample(mask, x, y, 0) == 0
                         : answer != ANSWER_GIVEN)
                continue;
            for (int channel = 0; channel < channels; channel++)
                lcl_image_store(
                    color, x, y, channel,
                    lcl_image_sample(answers, x, y, answers->channels > 1 ? channel : 0));
            taken++;
        }
    }
    return taken;
}

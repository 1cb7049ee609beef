#include "job/choice.h"

#include "base/paths.h"
#include "job/options.h"

#include <string.h>

/* A chunk of a sequence looks at this many of the folder's first frames, beside its own. */
enum { LEADING_FRAMES = 8 };

/* How surely a frame shows the sequence's beauty. A slate has no view layers, and in a frame that
 * lacks the beauty, the colour is a guess. */
typedef enum Rank { RANK_NONE, RANK_GUESSED, RANK_NAMED, RANK_SURE } Rank;

/* NULL if the frame cannot be opened, which is reported in its own turn. */
static lobecl_frame *open_frame(const char *pattern, int number)
{
    char filled[PATH_BYTES];
    lcl_path_fill_number(pattern, number, filled);
    const LayerPath path = lcl_layer_path(filled);
    lobecl_frame *frame = NULL;
    if (number >= 0 && lobecl_frame_open(path.file, NULL, NULL, &frame) == LOBECL_OK &&
        path.layer && lobecl_frame_assign(frame, "color", NULL, path.layer) != LOBECL_OK)
        g_clear_pointer(&frame, lobecl_frame_close);
    return frame;
}

static Rank rank_of(const lobecl_frame *frame)
{
    if (!frame)
        return RANK_NONE;
    if (frame->info.view_layer || frame->passes[ROLE_COLOR].assigned ||
        strcmp(frame->info.format, "OpenEXR") != 0)
        return RANK_SURE;
    const ColorOrigin origin = frame->inputs->found.color_origin;
    return origin == COLOR_NAMED ? RANK_NAMED : origin == COLOR_GUESSED ? RANK_GUESSED : RANK_NONE;
}

/* Raises `best` to the best rank among the first `count` frames. */
static Rank best_rank(const char *pattern, const GArray *numbers, guint count, Rank best)
{
    for (guint i = 0; i < MIN(count, numbers->len) && best < RANK_SURE; i++) {
        lobecl_frame *frame = open_frame(pattern, g_array_index(numbers, int, i));
        const Rank rank = rank_of(frame);
        best = MAX(best, rank);
        lobecl_frame_close(frame);
    }
    return best;
}

static BeautyChoice choice_of(const lobecl_job *job, const lobecl_frame *frame, int number)
{
    const Pass *color = &frame->passes[ROLE_COLOR];
    BeautyChoice choice = {.number = number};
    if (!color->assigned) {
        choice.eye = g_strdup(frame->info.eye);
        choice.color = g_strdup(color->info.layer);
    }
    if (lcl_option(job, "view-layer") || lcl_option(job, "keep-passes"))
        return choice;
    choice.view_layer = g_strdup(frame->info.view_layer);
    if (choice.view_layer && !color->assigned && frame->view_layer_count > 1)
        lcl_log(&job->log, LOBECL_LOG_INFO,
                "using view layer '%s', as frame %d does (see --view-layer)", choice.view_layer,
                number);
    return choice;
}

BeautyChoice lcl_choose_beauty(const lobecl_job *job, const char *input, const GArray *in_folder,
                               const GArray *numbers)
{
    Rank best = best_rank(input, in_folder, LEADING_FRAMES, RANK_NONE);
    best = best_rank(input, numbers, numbers->len, best);
    /* The folder's first frame of that rank decides, so that all chunks of a sequence agree. The
     * range's own frames serve where the number is in a folder's name. */
    for (guint i = 0; best != RANK_NONE && i < in_folder->len + numbers->len; i++) {
        const int number = i < in_folder->len ? g_array_index(in_folder, int, i)
                                              : g_array_index(numbers, int, i - in_folder->len);
        lobecl_frame *frame = open_frame(input, number);
        if (frame && rank_of(frame) >= best) {
            const BeautyChoice choice = choice_of(job, frame, number);
            lobecl_frame_close(frame);
            return choice;
        }
        lobecl_frame_close(frame);
    }
    return (BeautyChoice){0};
}

void lcl_choice_release(BeautyChoice *choice)
{
    g_free(choice->view_layer);
    g_free(choice->eye);
    g_free(choice->color);
}

const char *lcl_choice_view_layer(const lobecl_job *job, const BeautyChoice *choice, int number)
{
    /* Earlier frames have no view layers, and are pictures of their own, such as slates. */
    return choice && choice->view_layer && number >= choice->number ? choice->view_layer
                                                                    : lcl_option(job, "view-layer");
}

lobecl_status lcl_choice_check(const BeautyChoice *choice, const lobecl_frame *frame)
{
    if (!choice || !choice->color)
        return LOBECL_OK;
    const lobecl_pass_info *color = &frame->passes[ROLE_COLOR].info;
    if (rank_of(frame) == RANK_GUESSED && strcmp(color->layer, choice->color) != 0)
        return FAIL(LOBECL_ERROR_MISSING_INPUT, "%s: it lacks the colour, which in frame %d is %s",
                    color->path, choice->number,
                    choice->color[0] ? choice->color : "the main image");
    /* A file of one eye does not count as stereo, though it may name that eye. */
    const ImageFile *file = frame->inputs->file;
    const char *eye = file->eye_count ? file->eyes[frame->inputs->layers.eye] : NULL;
    if (choice->eye && eye && strcmp(eye, choice->eye) != 0)
        return FAIL(LOBECL_ERROR_MISSING_INPUT,
                    "%s: its first eye is %s, but that of frame %d is %s", color->path, eye,
                    choice->number, choice->eye);
    return LOBECL_OK;
}

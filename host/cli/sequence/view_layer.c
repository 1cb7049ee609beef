/* The one view layer of a sequence. Left to itself, a frame that lacks it would give another. */
#include "sequence.h"

#include "frames.h"
#include "paths.h"

/* False if the frame cannot be opened: its own turn says why. `name` may stay NULL. */
static bool take_from_frame(const char *pattern, int number, char **name)
{
    char path[PATH_BYTES];
    path_fill_number(pattern, number, path);
    const Place place = place_parse(path);
    lobecl_frame *frame = NULL;
    const bool opens =
        number >= 0 && lobecl_frame_open(place.file, NULL, NULL, &frame) == LOBECL_OK &&
        (!place.layer || lobecl_frame_assign(frame, "color", NULL, place.layer) == LOBECL_OK);
    if (opens)
        *name = g_strdup(lobecl_frame_describe(frame)->view_layer);
    if (*name && !place.layer && lobecl_frame_view_layer_at(frame, 1))
        console_info("using view layer '%s', as frame %d does (see --view-layer)", *name, number);
    lobecl_frame_close(frame);
    return opens;
}

char *sequence_view_layer(const Sequence *sequence)
{
    const Arguments *arguments = sequence->arguments;
    if (argument(arguments, "view-layer") || argument(arguments, "keep-passes"))
        return NULL;
    /* Frames outside the range come first, so that all chunks of a sequence agree. The range's own
     * serve where the number is in a folder's name. */
    const char *pattern = operand(arguments, 0);
    GArray *numbers = frames_in_folder(pattern);
    for (guint i = 0; i < sequence->targets->len; i++)
        g_array_append_val(numbers, g_array_index(sequence->targets, Target, i).number);
    char *name = NULL;
    for (guint i = 0; i < numbers->len; i++)
        if (take_from_frame(pattern, g_array_index(numbers, int, i), &name))
            break;
    g_array_unref(numbers);
    return name;
}

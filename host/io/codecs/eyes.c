#include "io/codecs/eyes.h"

#include <stdlib.h>
#include <string.h>

int lcl_eye_find(const ImageFile *file, Span name)
{
    for (int i = 0; i < file->eye_count; i++)
        if (lcl_same_spelling(lcl_span(file->eyes[i]), name))
            return i;
    return -1;
}

const char *lcl_eye_name(const ImageFile *file, int eye)
{
    return file->eye_count > 1 ? file->eyes[eye] : NULL;
}

lobecl_status lcl_eye_add(ImageFile *file, const char *name)
{
    if (!name[0] || lcl_eye_find(file, lcl_span(name)) >= 0)
        return LOBECL_OK;
    if (file->eye_count == MAX_EYES)
        return FAIL(LOBECL_ERROR_LIMIT, "%s: past the limit of %d views", file->source.name,
                    MAX_EYES);
    char **eyes = realloc(file->eyes, ((size_t)file->eye_count + 1) * sizeof *eyes);
    if (!eyes)
        return FAIL_MEMORY();
    file->eyes = eyes;
    eyes[file->eye_count] = lcl_text_format("%s", name);
    return eyes[file->eye_count++] ? LOBECL_OK : FAIL_MEMORY();
}

static void cut(char *text, size_t start, size_t length)
{
    memmove(text + start, text + start + length, strlen(text + start + length) + 1);
}

/* The standard puts the eye last but one, as in "depth.left.Z". Nuke also writes it first. */
static void assign_channel(const ImageFile *file, int part_eye, Channel *channel)
{
    const Span layer = lcl_span_head(lcl_span(channel->name));
    Span places[2] = {lcl_span_tail(layer)}, rest = layer;
    lcl_span_next(&rest, '.', &places[1]);
    channel->eye = part_eye < 0 ? 0 : part_eye;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const int eye = lcl_eye_find(file, places[i]);
        if (eye >= 0 && (part_eye < 0 || eye == part_eye)) {
            channel->eye = eye;
            cut(channel->plain_name, (size_t)(places[i].start - channel->name),
                places[i].length + 1);
            return;
        }
    }
}

/* Parts are called "left", "rgba.left", "rgba_left" or "left.rgba". */
static void cut_from_part_name(char *name, const char *eye)
{
    const size_t length = strlen(name), eye_length = strlen(eye);
    if (strcmp(name, eye) == 0)
        name[0] = '\0';
    if (length <= eye_length)
        return;
    const size_t stem = length - eye_length - 1;
    if (strchr("._", name[stem]) && strcmp(name + stem + 1, eye) == 0)
        name[stem] = '\0';
    else if (strchr("._", name[eye_length]) && strncmp(name, eye, eye_length) == 0)
        cut(name, 0, eye_length + 1);
}

void lcl_eyes_assign(ImageFile *file, int eye)
{
    Part *part = &file->parts[file->part_count - 1];
    if (eye >= 0)
        cut_from_part_name(part->plain_name, file->eyes[eye]);
    for (int c = 0; c < part->channel_count; c++)
        assign_channel(file, eye, &file->channels[part->first_channel + c]);
}

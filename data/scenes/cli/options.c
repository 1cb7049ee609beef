#include "cli/options.h"

#include <limits.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>

/* Whole numbers from 1 to `most` between separators. Returns how many, or 0 for any other text. */
static int parse_list(const char *text, char separator, int most, int *numbers, int room)
{
    for (int count = 0; count < room;) {
        char *end = NULL;
        const long number = strtol(text, &end, 10);
        if (number < 1 || number > most || (*end && *end != separator))
            return 0;
        numbers[count++] = (int)number;
        if (!*end)
            return count;
        text = end + 1;
    }
    return 0;
}

static lobecl_status parse_size(const char *text, Options *options)
{
    int sides[2];
    if (parse_list(text, 'x', RENDER_MAX_SIDE, sides, 2) != 2)
        return FAIL(LOBECL_ERROR_ARGUMENT, "--size is '%s'; expected WxH with sides from 1 to %d",
                    text, RENDER_MAX_SIDE);
    options->width = sides[0];
    options->height = sides[1];
    return LOBECL_OK;
}

static lobecl_status parse_frame(const char *text, Options *o)
{
    enum { WIDEST = 1 << 15 };
    if (!text)
        return LOBECL_OK;
    if (o->studio)
        return FAIL(LOBECL_ERROR_ARGUMENT, "--frame is only for set");
    if (parse_list(text, '-', WIDEST, o->frame, 2) != 2 || o->frame[0] < o->width ||
        o->frame[0] > o->frame[1])
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "--frame is '%s'; expected A-B, widths from the image's %d up to %d", text,
                    o->width, WIDEST);
    return LOBECL_OK;
}

static lobecl_status parse_samples(const char *text, Options *o)
{
    o->sample_range = strchr(text, '-') != NULL;
    const int count =
        parse_list(text, o->sample_range ? '-' : ',', RENDER_MAX_SAMPLES, o->samples, MAX_VERSIONS);
    if (count == 0 || (o->sample_range && (count != 2 || o->samples[0] > o->samples[1])))
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "--samples is '%s'; expected counts from 1 to %d, such as 4,64 or 1-1024", text,
                    RENDER_MAX_SAMPLES);
    if (o->versions == 0)
        o->versions = o->sample_range ? 1 : count;
    if (!o->sample_range && o->versions != count)
        return FAIL(LOBECL_ERROR_ARGUMENT, "--versions is %d but --samples lists %d", o->versions,
                    count);
    return LOBECL_OK;
}

static lobecl_status parse_device(const char *text, Options *options)
{
    options->device = !text ? DEVICE_BEST : strcmp(text, "gpu") == 0 ? DEVICE_GPU : DEVICE_CPU;
    if (options->device == DEVICE_CPU && strcmp(text, "cpu") != 0)
        return FAIL(LOBECL_ERROR_ARGUMENT, "--device is '%s'; expected gpu or cpu", text);
    return LOBECL_OK;
}

static lobecl_status check_range(const char *name, int value, int least, int most)
{
    if (value < least || value > most)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s is %d; expected %d to %d", name, value, least, most);
    return LOBECL_OK;
}

static lobecl_status check_clip(const Options *o)
{
    TRY(check_range("--length", o->length, 0, MAX_VERSIONS));
    if (o->length && (o->studio || o->versions > 1))
        return FAIL(LOBECL_ERROR_ARGUMENT, "--length is only for a set with one version");
    return check_range("--references", o->scored, 1, o->length ? (o->length + 1) / 2 : 1);
}

/* Options that popt leaves as text; NULL when not given. */
typedef struct Texts {
    char *size, *frame, *samples, *device;
} Texts;

static lobecl_status read_arguments(poptContext context, const Texts *texts, Options *o)
{
    const int code = poptGetNextOpt(context);
    if (code < -1)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: %s", poptBadOption(context, 0), poptStrerror(code));
    const char *command = poptGetArg(context);
    o->studio = command && strcmp(command, "studio") == 0;
    if (!command || (!o->studio && strcmp(command, "set") != 0) || poptPeekArg(context))
        return FAIL(LOBECL_ERROR_ARGUMENT, "expected one command, set or studio; see --help");
    if (!o->folder)
        return FAIL(LOBECL_ERROR_ARGUMENT, "-o is missing; it names the folder to write to");
    TRY(check_range("--first", o->first, 0, INT_MAX / 2));
    TRY(check_range("--count", o->count, 1, INT_MAX / 2));
    TRY(check_range("--seconds", o->seconds, 1, INT_MAX));
    TRY(check_range("--versions", o->versions, 0, MAX_VERSIONS));
    TRY(check_range("--reference", o->reference, 1, RENDER_MAX_SAMPLES));
    TRY(parse_size(texts->size ? texts->size : o->studio ? "384x216" : "128x128", o));
    TRY(parse_frame(texts->frame, o));
    TRY(parse_samples(texts->samples ? texts->samples : "4", o));
    TRY(check_clip(o));
    return parse_device(texts->device, o);
}

lobecl_status options_parse(int argc, const char **argv, Options *o)
{
    *o = (Options){.count = 1, .seconds = INT_MAX, .reference = 1024, .scored = 1};
    Texts texts = {0};
    const struct poptOption table[] = {
        {"first", 0, POPT_ARG_INT, &o->first, 0, "the set's first seed (0)", "SEED"},
        {"count", 0, POPT_ARG_INT, &o->count, 0, "scenes in the set (1)", "N"},
        {"seconds", 0, POPT_ARG_INT, &o->seconds, 0, "start no scene after so long", "S"},
        {"size", 0, POPT_ARG_STRING, &texts.size, 0, "pixels (128x128; studio 384x216)", "WxH"},
        {"frame", 0, POPT_ARG_STRING, &texts.frame, 0,
         "cut each image from a frame of a log-uniform width in pixels", "A-B"},
        {"samples", 0, POPT_ARG_STRING, &texts.samples, 0,
         "a pixel: 4,64 makes a version each, 1-1024 draws log-uniformly (4)", "LIST|RANGE"},
        {"versions", 0, POPT_ARG_INT, &o->versions, 0, "counts drawn from a range (1)", "K"},
        {"reference", 0, POPT_ARG_INT, &o->reference, 0, "samples of the reference (1024)", "N"},
        {"length", 0, POPT_ARG_INT, &o->length, 0, "make each scene a clip of so many frames", "N"},
        {"references", 0, POPT_ARG_INT, &o->scored, 0,
         "frames of a clip that get one, from the middle on (1)", "N"},
        {"device", 0, POPT_ARG_STRING, &texts.device, 0, "(a GPU if there is one)", "gpu|cpu"},
        {"output", 'o', POPT_ARG_STRING, &o->folder, 0, "the folder to write to", "DIR"},
        POPT_AUTOHELP POPT_TABLEEND};
    poptContext context = poptGetContext(NULL, argc, argv, table, 0);
    if (!context)
        return FAIL_MEMORY();
    poptSetOtherOptionHelp(context, "set|studio -o DIR [OPTION...]");
    const lobecl_status status = read_arguments(context, &texts, o);
    poptFreeContext(context);
    free(texts.size);
    free(texts.frame);
    free(texts.samples);
    free(texts.device);
    return status;
}

#include "sampling_flags.h"

#include <stdlib.h>
#include <string.h>

const Flag SAMPLING_FLAGS[] = {
    {"strata", 0, "N", "N x N subframes make a frame (default: 8)"},
    {"pattern", 0, "centred|unity", "where in its stratum a subframe samples (default: centred)"},
    {"order", 0, "rows|shuffled",
     "in which strata are taken; shuffle for motion blur (default: rows)"},
    {"pixel-filter", 0, "NAME", "box, tent, gaussian, blackman-harris or mitchell (default: box)"},
    {"shutter-interval", 0, "SHARE",
     "of the frame's time that the shutter is open; 0 weighs all alike (default: 1)"},
    {"shutter-open", 0, "SHARE", "of the interval at which it is fully open (default: 0)"},
    {"shutter-close", 0, "SHARE", "of the interval at which it begins to close (default: 1)"},
    {"shutter-curve", 0, "POINT,...",
     "in place of those two: TIME:WEIGHT pairs, or weights at even steps"},
    {0},
};

static bool any_is_given(const Arguments *arguments, const char *prefix)
{
    for (const Flag *flag = SAMPLING_FLAGS; flag->name; flag++)
        if (strncmp(flag->name, prefix, strlen(prefix)) == 0 && argument(arguments, flag->name))
            return true;
    return false;
}

bool sampling_is_given(const Arguments *arguments)
{
    return any_is_given(arguments, "");
}

static bool parse_curve(const char *text, ChosenSampling *chosen)
{
    const bool has_times = strchr(text, ':');
    size_t count = 0;
    for (const char *rest = text; rest; count++) {
        if (count == MAX_CURVE_POINTS)
            return REFUSE("shutter-curve: past the limit of %d points", MAX_CURVE_POINTS);
        char *end;
        if (has_times) {
            chosen->curve[2 * count] = strtod(rest, &end);
            rest = end != rest && *end == ':' ? end + 1 : "";
        }
        chosen->curve[2 * count + 1] = strtod(rest, &end);
        if (end == rest || (*end && *end != ','))
            return REFUSE("shutter-curve: expected points such as 0:0,0.5:1,1:0 or 0,1,0, not '%s'",
                          text);
        rest = *end ? end + 1 : NULL;
    }
    for (size_t i = 0; !has_times && i < count; i++)
        chosen->curve[2 * i] = i ? (double)i / (double)(count - 1) : 0;
    chosen->sampling.shutter_curve = chosen->curve;
    chosen->sampling.curve_points = count;
    return true;
}

static const char *argument_or(const Arguments *arguments, const char *flag, const char *usual)
{
    return argument(arguments, flag) ? argument(arguments, flag) : usual;
}

bool sampling_choose(const Arguments *arguments, lobecl_sampling usual, ChosenSampling *chosen)
{
    lobecl_sampling *sampling = &chosen->sampling;
    *sampling = any_is_given(arguments, "shutter") ? lobecl_usual_sampling(1) : usual;
    long long strata = usual.strata;
    if (!argument_integer(arguments, "strata", 1, LOBECL_MAX_STRATA, &strata))
        return false;
    sampling->strata = (uint32_t)strata;
    sampling->pattern = argument_or(arguments, "pattern", usual.pattern);
    sampling->order = argument_or(arguments, "order", usual.order);
    sampling->pixel_filter = argument_or(arguments, "pixel-filter", usual.pixel_filter);
    const char *curve = argument(arguments, "shutter-curve");
    if (curve && (argument(arguments, "shutter-open") || argument(arguments, "shutter-close")))
        return REFUSE("--shutter-curve takes the place of --shutter-open and --shutter-close");
    return argument_number(arguments, "shutter-interval", 0, 1, &sampling->shutter_interval) &&
           argument_number(arguments, "shutter-open", 0, 1, &sampling->shutter_open) &&
           argument_number(arguments, "shutter-close", 0, 1, &sampling->shutter_close) &&
           (!curve || parse_curve(curve, chosen));
}

bool shutter_is_uneven(const lobecl_sampling *sampling)
{
    lobecl_recording *recording;
    if (lobecl_recording_begin(sampling, &recording) != LOBECL_OK)
        return false;
    const lobecl_subframe first = *lobecl_recording_next_subframe(recording);
    bool is_uneven = false;
    for (uint32_t i = 1; i < first.count; i++)
        is_uneven |= lobecl_recording_next_subframe(recording)->weight != first.weight;
    lobecl_recording_end(recording);
    return is_uneven;
}

void warn_of_skew(const lobecl_sampling *sampling)
{
    if (strcmp(sampling->order, "rows") == 0 && shutter_is_uneven(sampling))
        console_warning("in rows, this shutter favours some rows of each pixel: render and "
                        "accumulate with --order shuffled");
}

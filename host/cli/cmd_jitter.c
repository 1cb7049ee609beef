#include "commands.h"
#include "report.h"
#include "sampling_flags.h"

#include <stdio.h>

static const Flag JITTER_FLAGS[] = {
    {"json", 0, NULL, "print the table as JSON"},
    {0},
};

static bool print_json(const lobecl_sampling *sampling, lobecl_recording *recording)
{
    cJSON *report = cJSON_CreateObject();
    cJSON_AddNumberToObject(report, "strata", sampling->strata);
    cJSON_AddStringToObject(report, "pattern", sampling->pattern);
    cJSON_AddStringToObject(report, "order", sampling->order);
    cJSON *rows = cJSON_AddArrayToObject(report, "subframes");
    const lobecl_subframe *subframe;
    while ((subframe = lobecl_recording_next_subframe(recording))->frame == 0) {
        cJSON *row = cJSON_CreateObject();
        cJSON_AddItemToArray(rows, row);
        cJSON_AddNumberToObject(row, "index", subframe->index);
        const double offset[] = {subframe->offset_x, subframe->offset_y};
        cJSON_AddItemToObject(row, "offset", cJSON_CreateDoubleArray(offset, 2));
        cJSON_AddNumberToObject(row, "time", subframe->time);
        cJSON_AddNumberToObject(row, "weight", subframe->weight);
    }
    const bool done = report_print_json(report);
    cJSON_Delete(report);
    return done;
}

static bool print_table(lobecl_recording *recording)
{
    printf("%5s %12s %12s %12s %12s\n", "index", "offset_x", "offset_y", "time", "weight");
    const lobecl_subframe *subframe;
    while ((subframe = lobecl_recording_next_subframe(recording))->frame == 0)
        printf("%5u %12.9f %12.9f %12.9f %12.9f\n", subframe->index, subframe->offset_x,
               subframe->offset_y, subframe->time, subframe->weight);
    return true;
}

static bool run(const Arguments *arguments)
{
    ChosenSampling chosen;
    lobecl_recording *recording;
    if (!sampling_choose(arguments, lobecl_usual_sampling(USUAL_STRATA), &chosen) ||
        !succeeded(lobecl_recording_begin(&chosen.sampling, &recording)))
        return false;
    warn_of_skew(&chosen.sampling);
    const bool done = argument(arguments, "json") ? print_json(&chosen.sampling, recording)
                                                  : print_table(recording);
    lobecl_recording_end(recording);
    return done;
}

const Command JITTER_COMMAND = {
    .name = "jitter",
    .usage = "",
    .summary = "print each subframe's offset (pixels right and down), time and weight",
    .groups = {{"Sampling:", SAMPLING_FLAGS}, {"Output:", JITTER_FLAGS}},
    .run = run,
};

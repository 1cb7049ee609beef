/* Denoising a frame: analyse it, set aside wrong guides, filter a noisy alpha, merge its neighbours
 * into it if it has any, and run the filter's graph. */
#ifndef LOBECL_PIPELINES_DENOISER_H
#define LOBECL_PIPELINES_DENOISER_H

#include "analysis/energy.h"
#include "exec/executor.h"
#include "methods/classic/fitted.h"
#include "pipelines/guides.h"
#include "pipelines/sampler.h"
#include "pipelines/verdict.h"

typedef enum Action {
    ACTION_COMMIT,
    ACTION_RUN,
    ACTION_REMEMBER, /* these two are for the numbered frames of an animation */
    ACTION_RUN_FRAME
} Action;

typedef struct Denoiser {
    Executor *executor;
    Log log;
    Request request; /* it owns the layers and the settings */
    const FittedTable *fitted;
    Model *model; /* the user's, or once it is needed, the built-in one */
    Choice choice;
    Progress progress;
    uint64_t tag;
    uint64_t reserved_bytes; /* of the device's memory, which its owner holds */

    Sampler sampler;
    GuideChecks guides;
    Model *temporal_model; /* weighs neighbouring frames; NULL until it is needed */
    Choice temporal_choice;
    struct History *history; /* NULL until a frame is remembered */

    /* The call in hand. */
    Action action;
    int32_t number;
    Energy energy; /* of the input, which the result may replace */
    RunStats stats;

    /* What users have been told, so that they hear each thing once. */
    Analysis analysis; /* of the latest frame */
    bool request_is_reported, had_noisy_alpha;
} Denoiser;

/* `denoiser` is zeroed. */
void lcl_denoiser_init(Denoiser *denoiser, Executor *executor, FilterKind filter, Log log);
/* Release its executor first. */
void lcl_denoiser_release(Denoiser *denoiser);
lobecl_status lcl_denoiser_set(Denoiser *denoiser, const char *key, const char *value);

/* A call is these in turn: the checks, one or more attempts, and the warnings about the result. */
lobecl_status lcl_denoiser_begin(Denoiser *denoiser, Action action, int32_t number, bool is_async);
lobecl_status lcl_denoiser_attempt(void *denoiser, bool is_async);
void lcl_denoiser_report(const Denoiser *denoiser);

void lcl_warn_of_bad_pixels(const Log *log, const char *prefix, uint64_t count);

#endif

/* `lobecl compare`: every variant on every scene. Sweeps come first, and add their best settings as
 * variants; then the trials make the pictures; then the results are written. */
#ifndef LOBECL_CLI_COMPARISON_H
#define LOBECL_CLI_COMPARISON_H

#include "frames.h"
#include "oidn.h"
#include "preset.h"
#include "scoring.h"

#include <glib.h>
#include <stdio.h>

/* One noisy render, or a sequence of them. The names of a sequence's files may have marks. */
typedef struct Scene {
    char *name, *input;
    char *folder; /* of the input; NULL outside a scene's folder */
    char *folder_name, *stem;
    char *guide, *reference, *description; /* files, or NULL */
    const char *set;                       /* scenes of one set are averaged together */
    double exposure;
    GPtrArray *others;    /* the file of each --also */
    GArray *numbers;      /* of its frames */
    lobecl_window window; /* of the results' pixels */
} Scene;

typedef struct Variant {
    char *name; /* its label, or else its item */
    char *item; /* of --filters */
    Preset preset;
    char *source;     /* of its weight file, as the run found it; or NULL */
    bool is_temporal; /* it draws on neighbouring frames */
} Variant;

typedef struct Figure Figure;

typedef struct Point {
    int x, y;
} Point;

enum { MAX_POINTS = 16, MAX_TIMED_RUNS = 1000 };

typedef struct Comparison {
    const Arguments *arguments;
    const char *folder;
    GArray *scenes, *variants;
    GPtrArray *other_names; /* of the pictures that other tools made */
    Point points[MAX_POINTS];
    int point_count; /* 0 leaves the choice to each scene */
    int runs;        /* 0 for as many as a short time allows */
    MetricSet metrics;
    bool upsamples;   /* every scene has a guide, and the variants are upsamplers */
    bool is_temporal; /* some variant is */
    lobecl_context *context;
    Oidn *oidn;     /* NULL unless a variant needs it */
    Figure *figure; /* NULL without --figure */
    GPtrArray *hidden_folders;
    cJSON *results;        /* what results.json holds */
    cJSON *running_row;    /* of those results, while its filter runs */
    bool finds_footprints; /* whose runs would only repeat the warnings, or mislead */
    cJSON *pictures;       /* for each frame of each scene, where the page holds them */
    GPtrArray *output_files;
    FILE *page;
    int blob_count;
    GBytes *view_table; /* the latest scene's, or NULL */
    int view_blob;      /* where the page holds it */
    size_t frame_count; /* of all scenes together */
    size_t steps_done, step_count;
} Comparison;

#define SCENE_AT(comparison, index) (&g_array_index((comparison)->scenes, Scene, index))
#define VARIANT_AT(comparison, index) (&g_array_index((comparison)->variants, Variant, index))

static inline cJSON *results_list(const Comparison *comparison, const char *key)
{
    return cJSON_GetObjectItem(comparison->results, key);
}

static inline cJSON *add_object(cJSON *list)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    return object;
}

/* scenes.c: from the operands, --guide, --reference and --also. Each file's header is checked. */
bool scenes_find(Comparison *comparison);
void scene_release(void *item);

/* variants.c: from --filters and the options' flags. Each is checked. */
bool variants_choose(Comparison *comparison);
void variant_release(void *item);
/* Whether it is an option of the preset's filter, or a parameter of its weight. */
bool variant_takes(const Comparison *comparison, const Preset *preset, const char *key);
/* Whether its item sets that option. */
bool variant_fixes(const Variant *variant, const char *key);
bool variant_check(const Comparison *comparison, const Preset *preset);
bool variant_is_unchanged(const Variant *variant);
/* Adds a setting of that variant, named by the values of the keys. */
void variant_add_tuned(Comparison *comparison, guint index, const Preset *preset,
                       const cJSON *keys);
/* With every parameter. */
bool variants_record(const Comparison *comparison);

/* sweep.c: checks --sweep, and counts its steps; runs it. */
typedef struct Sweeps Sweeps;
bool sweeps_plan(Comparison *comparison, Sweeps **sweeps);
bool sweeps_run(Comparison *comparison, Sweeps *sweeps);
void sweeps_release(Sweeps *sweeps);

/* scene_results.c: every picture of one scene, scored and put into the page. */
bool scene_results_add(Comparison *comparison, const Scene *scene);

/* output_files.c. NULL after an error. */
FILE *output_file_open(Comparison *comparison, const char *name);
/* The same for a file outside the output folder. */
FILE *output_file_open_at(Comparison *comparison, const char *path);
bool output_file_check(const char *path);
bool output_files_commit(const Comparison *comparison);
void output_file_release(void *item);

/* results.c */
void results_begin(Comparison *comparison);
/* `kind` is "input", "filter", "other" or "sweep". `preset` may be NULL. */
cJSON *results_add_row(const Comparison *comparison, const Scene *scene, const char *name,
                       const char *kind, const Preset *preset);
/* Adds each figure's mean, over the rows that have it. */
void results_average(const GPtrArray *rows, cJSON *mean);
/* Whether any item of the list has that figure. */
bool results_have(const cJSON *rows, const char *key);
bool results_write(Comparison *comparison);
void results_print(const Comparison *comparison);

#endif

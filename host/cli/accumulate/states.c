/* Resuming from saved states, and saving one. A state's note holds the bookmark, as JSON. */
#include "job.h"

#include "json_file.h"
#include "report.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static lobecl_window window_from(const cJSON *note, const char *key)
{
    int sides[4] = {0};
    for (int i = 0; i < 4; i++) {
        const cJSON *side = cJSON_GetArrayItem(cJSON_GetObjectItem(note, key), i);
        sides[i] = side ? side->valueint : 0;
    }
    return (lobecl_window){sides[0], sides[1], sides[2], sides[3]};
}

static void add_window(cJSON *note, const char *key, lobecl_window window)
{
    const int sides[] = {window.x, window.y, window.width, window.height};
    cJSON_AddItemToObject(note, key, cJSON_CreateIntArray(sides, 4));
}

/* Another program's state has a note of its own, and is taken as a whole picture. */
static Bookmark bookmark_of(const lobecl_accumulator_info *info)
{
    const lobecl_window whole = {0, 0, (int32_t)info->width, (int32_t)info->height};
    Bookmark bookmark = {.is_set = info->held > 0, .windows = {whole, whole}};
    cJSON *note = cJSON_Parse(info->note);
    const char *first = cJSON_GetStringValue(cJSON_GetObjectItem(note, "first_number"));
    const double field = report_number(note, "number_field");
    if (first && field >= 0 && field < PATH_BYTES) {
        const long long number = strtoll(first, NULL, 10);
        bookmark.first_number = number > LLONG_MIN / 4 && number < LLONG_MAX / 4 ? number : 0;
        bookmark.field = (int)field;
        bookmark.windows =
            (lobecl_windows){window_from(note, "data_window"), window_from(note, "display_window")};
    }
    const char *proof = cJSON_GetStringValue(cJSON_GetObjectItem(note, "proof"));
    const double index = report_number(note, "proof_index");
    if (proof && index >= 0 && index < info->count) {
        bookmark.proof = strtoull(proof, NULL, 16);
        bookmark.proof_index = (uint32_t)index;
        const char *file = json_text(note, "proof_file");
        g_strlcpy(bookmark.proof_file, file ? file : "", PATH_BYTES);
    }
    const char *name = json_text(note, "subframe_name"), *folder = json_text(note, "frame_folder");
    g_strlcpy(bookmark.identity.name, name ? name : "", PATH_BYTES);
    g_strlcpy(bookmark.identity.folder, folder ? folder : "", PATH_BYTES);
    cJSON_Delete(note);
    return bookmark;
}

static lobecl_status hash_color(lobecl_frame *frame, uint64_t *hash)
{
    const float *color;
    lobecl_layout layout;
    const lobecl_status status = lobecl_frame_read(frame, "color", &color, &layout);
    if (status == LOBECL_OK)
        *hash = XXH3_64bits(color, sizeof(float) * layout.width * layout.height * layout.channels);
    return status;
}

bool job_recall(SubframeJob *job)
{
    const Bookmark *bookmark = &job->bookmark;
    const Place place = place_parse(bookmark->proof_file);
    uint64_t proof = 0;
    if (lobecl_frame_open(place.file, NULL, NULL, &job->latest) == LOBECL_OK &&
        (!place.layer ||
         lobecl_frame_assign(job->latest, "color", NULL, place.layer) == LOBECL_OK) &&
        lobecl_frame_set_window(job->latest, &bookmark->windows.data) == LOBECL_OK &&
        hash_color(job->latest, &proof) == LOBECL_OK && proof == bookmark->proof)
        return true;
    g_clear_pointer(&job->latest, lobecl_frame_close);
    return false;
}

bool job_prove(SubframeJob *job, const Numbered *file)
{
    Bookmark *bookmark = &job->bookmark;
    const uint32_t index = job_index_of(job, file);
    if (bookmark->proof ? index != bookmark->proof_index : !job->state)
        return true;
    uint64_t proof = 0;
    if (!succeeded(hash_color(job->latest, &proof)))
        return false;
    if (bookmark->proof && proof != bookmark->proof)
        return REFUSE(
            "%s is not the subframe %u that is in %s: each frame needs a state of its own",
            file->text, index, job->states.files->text);
    bookmark->proof = proof;
    bookmark->proof_index = index;
    char *whole = g_canonicalize_filename(file->text, NULL);
    g_strlcpy(bookmark->proof_file, whole, PATH_BYTES);
    g_free(whole);
    return true;
}

lobecl_status job_save(const SubframeJob *job)
{
    /* As text, since a double cannot hold every number. */
    char first[24], proof[24];
    snprintf(proof, sizeof proof, "%llx", (unsigned long long)job->bookmark.proof);
    snprintf(first, sizeof first, "%lld", job->bookmark.first_number);
    cJSON *note = cJSON_CreateObject();
    cJSON_AddStringToObject(note, "first_number", first);
    cJSON_AddNumberToObject(note, "number_field", job->bookmark.field);
    cJSON_AddStringToObject(note, "proof", proof);
    cJSON_AddNumberToObject(note, "proof_index", job->bookmark.proof_index);
    cJSON_AddStringToObject(note, "proof_file", job->bookmark.proof_file);
    add_window(note, "data_window", job->bookmark.windows.data);
    add_window(note, "display_window", job->bookmark.windows.display);
    cJSON_AddStringToObject(note, "subframe_name", job->bookmark.identity.name);
    cJSON_AddStringToObject(note, "frame_folder", job->bookmark.identity.folder);
    char *text = cJSON_PrintUnformatted(note);
    cJSON_Delete(note);
    const lobecl_status status = lobecl_accumulator_save(job->accumulator, job->state, text);
    cJSON_free(text);
    return status;
}

/* The first state supplies the sampling. Flags that say otherwise show when it is merged. */
static bool open_first(SubframeJob *job)
{
    const char *path = job->states.files->text;
    if (!succeeded(lobecl_accumulator_open(job->context, path, &job->accumulator)))
        return false;
    if (!sampling_is_given(job->arguments))
        return true;
    lobecl_accumulator *opened = job->accumulator;
    job->accumulator = NULL;
    const bool made =
        sampling_choose(job->arguments, *lobecl_accumulator_describe(opened)->sampling,
                        &job->chosen) &&
        succeeded(
            lobecl_accumulator_create(job->context, &job->chosen.sampling, &job->accumulator));
    lobecl_accumulator_destroy(opened);
    return made && succeeded(lobecl_accumulator_merge(job->accumulator, path));
}

/* Of a state that is merged. */
static bool join_bookmark(SubframeJob *job, const Bookmark *other, const char *path)
{
    Bookmark *own = &job->bookmark;
    const char *first = job->states.files->text;
    if (memcmp(&other->windows, &own->windows, sizeof own->windows) != 0)
        return REFUSE("%s: it holds another region of the picture than %s", path, first);
    if (argument(job->arguments, "same-frame"))
        return true;
    if (own->identity.name[0] && other->identity.name[0] &&
        llabs(other->first_number - own->first_number) >= job->info->count)
        return REFUSE("%s is of another frame than %s, as their subframes count from %lld and "
                      "%lld: give --same-frame if they are one",
                      path, first, other->first_number, own->first_number);
    return identity_join(&own->identity, first, &other->identity, path);
}

bool job_resume(SubframeJob *job)
{
    if (!open_first(job))
        return false;
    job->info = lobecl_accumulator_describe(job->accumulator);
    job->bookmark = bookmark_of(job->info);
    for (int i = 1; i < job->states.count; i++) {
        const char *path = job->states.files[i].text;
        const uint32_t held = job->info->held;
        if (!succeeded(lobecl_accumulator_merge(job->accumulator, path)))
            return false;
        const Bookmark other = bookmark_of(job->info);
        if (!held)
            job->bookmark = other;
        else if (job->info->held > held && !join_bookmark(job, &other, path))
            return false;
    }
    return true;
}

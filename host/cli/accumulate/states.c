/* Resuming from saved states, and saving one. A state's note holds a StateNote, as JSON. */
#include "accumulation.h"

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
static StateNote state_note_of(const lobecl_accumulator_info *info)
{
    const lobecl_window whole = {0, 0, (int32_t)info->width, (int32_t)info->height};
    StateNote state_note = {.is_set = info->held > 0, .windows = {whole, whole}};
    cJSON *note = cJSON_Parse(info->note);
    const char *first = cJSON_GetStringValue(cJSON_GetObjectItem(note, "first_number"));
    const double field = report_number(note, "number_field");
    if (first && field >= 0 && field < PATH_BYTES) {
        const long long number = strtoll(first, NULL, 10);
        state_note.first_number = number > LLONG_MIN / 4 && number < LLONG_MAX / 4 ? number : 0;
        state_note.field = (int)field;
        state_note.windows =
            (lobecl_windows){window_from(note, "data_window"), window_from(note, "display_window")};
    }
    const char *checksum = cJSON_GetStringValue(cJSON_GetObjectItem(note, "proof"));
    const double index = report_number(note, "proof_index");
    if (checksum && index >= 0 && index < info->count) {
        state_note.checksum = strtoull(checksum, NULL, 16);
        state_note.checksum_index = (uint32_t)index;
        const char *file = lcl_json_text(note, "proof_file");
        g_strlcpy(state_note.checksum_file, file ? file : "", PATH_BYTES);
    }
    identity_read(note, &state_note.identity);
    cJSON_Delete(note);
    return state_note;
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

bool accumulation_recall(Accumulation *own)
{
    const StateNote *state_note = &own->state_note;
    const LayerPath place = lcl_layer_path(state_note->checksum_file);
    uint64_t checksum = 0;
    if (lobecl_frame_open(place.file, NULL, NULL, &own->latest) == LOBECL_OK &&
        (!place.layer ||
         lobecl_frame_assign(own->latest, "color", NULL, place.layer) == LOBECL_OK) &&
        lobecl_frame_set_window(own->latest, &state_note->windows.data) == LOBECL_OK &&
        hash_color(own->latest, &checksum) == LOBECL_OK && checksum == state_note->checksum)
        return true;
    g_clear_pointer(&own->latest, lobecl_frame_close);
    return false;
}

bool accumulation_verify(Accumulation *own, const Numbered *file)
{
    StateNote *state_note = &own->state_note;
    const uint32_t index = accumulation_index_of(own, file);
    if (state_note->checksum ? index != state_note->checksum_index : !own->state)
        return true;
    uint64_t checksum = 0;
    if (!succeeded(hash_color(own->latest, &checksum)))
        return false;
    if (state_note->checksum && checksum != state_note->checksum)
        return REFUSE(
            "%s is not the subframe %u that is in %s: each frame needs a state of its own",
            file->text, index, own->states.files->text);
    state_note->checksum = checksum;
    state_note->checksum_index = index;
    char *whole = g_canonicalize_filename(file->text, NULL);
    g_strlcpy(state_note->checksum_file, whole, PATH_BYTES);
    g_free(whole);
    return true;
}

lobecl_status accumulation_save(const Accumulation *own)
{
    /* As text, since a double cannot hold every number. */
    char first[24], checksum[24];
    snprintf(checksum, sizeof checksum, "%llx", (unsigned long long)own->state_note.checksum);
    snprintf(first, sizeof first, "%lld", own->state_note.first_number);
    cJSON *note = cJSON_CreateObject();
    cJSON_AddStringToObject(note, "first_number", first);
    cJSON_AddNumberToObject(note, "number_field", own->state_note.field);
    cJSON_AddStringToObject(note, "proof", checksum);
    cJSON_AddNumberToObject(note, "proof_index", own->state_note.checksum_index);
    cJSON_AddStringToObject(note, "proof_file", own->state_note.checksum_file);
    add_window(note, "data_window", own->state_note.windows.data);
    add_window(note, "display_window", own->state_note.windows.display);
    identity_write(&own->state_note.identity, note);
    char *text = cJSON_PrintUnformatted(note);
    cJSON_Delete(note);
    const lobecl_status status = lobecl_accumulator_save(own->accumulator, own->state, text);
    cJSON_free(text);
    return status;
}

/* The filter alone asks for moments only where no state, which may lack them, takes part. */
static bool wants_moments(const Accumulation *own)
{
    const char *filter = argument(own->arguments, "filter");
    return argument(own->arguments, "moments") ||
           (filter && strcmp(filter, "statmc") == 0 && !own->state && !own->states.count);
}

bool accumulation_create(Accumulation *own)
{
    const char *limit = argument(own->arguments, "max-memory");
    return succeeded(
               lobecl_accumulator_create(own->context, &own->chosen.sampling, &own->accumulator)) &&
           (!wants_moments(own) ||
            succeeded(lobecl_accumulator_set(own->accumulator, "moments", "on"))) &&
           (!limit || succeeded(lobecl_accumulator_set(own->accumulator, "max-memory", limit)));
}

/* The first state supplies the sampling. Flags that say otherwise show when it is merged. Options
 * need a new accumulator too, since only an empty one takes them. */
static bool open_first(Accumulation *own)
{
    const char *path = own->states.files->text;
    if (!succeeded(lobecl_accumulator_open(own->context, path, &own->accumulator)))
        return false;
    if (!sampling_is_given(own->arguments) && !argument(own->arguments, "max-memory") &&
        !wants_moments(own))
        return true;
    lobecl_accumulator *opened = own->accumulator;
    own->accumulator = NULL;
    const bool made =
        sampling_choose(own->arguments, *lobecl_accumulator_describe(opened)->sampling,
                        &own->chosen) &&
        accumulation_create(own);
    lobecl_accumulator_destroy(opened);
    return made && succeeded(lobecl_accumulator_merge(own->accumulator, path));
}

/* Of a state that is merged. */
static bool join_state_notes(Accumulation *own, const StateNote *other, const char *path)
{
    StateNote *note = &own->state_note;
    const char *first = own->states.files->text;
    if (memcmp(&other->windows, &note->windows, sizeof note->windows) != 0)
        return REFUSE("%s: it holds another region of the picture than %s", path, first);
    const bool same_frame = argument(own->arguments, "same-frame");
    if (!same_frame && note->identity.name[0] && other->identity.name[0] &&
        llabs(other->first_number - note->first_number) >= own->info->count)
        return REFUSE("%s is of another frame than %s, as their subframes count from %lld and "
                      "%lld: give --same-frame if they are one",
                      path, first, other->first_number, note->first_number);
    return identity_join(&note->identity, first, &other->identity, path, same_frame);
}

bool accumulation_resume(Accumulation *own)
{
    if (!open_first(own))
        return false;
    own->info = lobecl_accumulator_describe(own->accumulator);
    own->state_note = state_note_of(own->info);
    for (int i = 1; i < own->states.count; i++) {
        const char *path = own->states.files[i].text;
        const uint32_t held = own->info->held;
        if (!succeeded(lobecl_accumulator_merge(own->accumulator, path)))
            return false;
        const StateNote other = state_note_of(own->info);
        if (!held)
            own->state_note = other;
        else if (own->info->held > held && !join_state_notes(own, &other, path))
            return false;
    }
    return true;
}

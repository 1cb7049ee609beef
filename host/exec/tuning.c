#include "exec/tuning.h"

#include "cl/cache.h"
#include "graph/tensor.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert((int)TUNING_BYTES <= (int)LASTING_BYTES, "the cache must not evict a kept tuning");

/* Windows resets a GPU that one launch holds for 2 s, and other systems do so a little later. A
 * launch is to take a tenth of that, even at a tenth of the GPU's speed. */
#define LAUNCH_SECONDS_AT_FULL_SPEED 0.02

static const struct {
    const char *name;
    size_t offset;
    long least, most;
} FIELDS[] = {{"lanes", offsetof(Tuning, lanes), 1, 16},
              {"tiled", offsetof(Tuning, tiled), 0, 1},
              {"group_width", offsetof(Tuning, group_width), 1, 1024},
              {"group_height", offsetof(Tuning, group_height), 1, 1024},
              {"rows", offsetof(Tuning, rows), 1, 8},
              {"span", offsetof(Tuning, span), 1, 4096},
              {"turns", offsetof(Tuning, turns), 1, 1024},
              {"large_cache", offsetof(Tuning, large_cache), 0, 1},
              {"local_bytes", offsetof(Tuning, local_bytes), 0, 1L << 20},
              {"layer_rows", offsetof(Tuning, layer_rows), 1, MAX_ROWS},
              {"layer_items", offsetof(Tuning, layer_items), 0, 1L << 30},
              {"bakes", offsetof(Tuning, bakes), 0, 1},
              {"launch_work", offsetof(Tuning, launch_work), 0, 1L << 30},
              {"portable", offsetof(Tuning, portable), 0, 1},
              {"matrix", offsetof(Tuning, matrix), 0, 1},
              {"times_steps", offsetof(Tuning, times_steps), 0, 1}};

/* Passes over a word's "KERNEL.", and says whether the word is for this file. */
static bool skip_scope(const char **word, const char *file)
{
    const char *scope = *word, *slash = strrchr(file, '/');
    const size_t length = strcspn(scope, ".= ,");
    if (scope[length] != '.')
        return true;
    *word += length + 1;
    return slash && strncmp(scope, slash + 1, length + 1) == 0;
}

/* COUNT_OF(FIELDS) unless the text starts with "FIELD=". */
static size_t find_field(const char *text)
{
    const size_t length = strcspn(text, "=");
    size_t i = 0;
    while (i < COUNT_OF(FIELDS) && !(text[length] && strlen(FIELDS[i].name) == length &&
                                     strncmp(text, FIELDS[i].name, length) == 0))
        i++;
    return i;
}

static lobecl_status override(const char *source, const char *words, const char *file,
                              Tuning *tuning)
{
    while (*(words += strspn(words, " ,"))) {
        const int length = (int)strcspn(words, " ,");
        const char *field = words;
        const bool applies = skip_scope(&field, file);
        const size_t i = find_field(field);
        if (i == COUNT_OF(FIELDS))
            return FAIL(
                LOBECL_ERROR_ARGUMENT,
                "%s: cannot use '%.*s': expected a known field, as in rows=4 or smooth.rows=4",
                source, length, words);
        const char *digits = strchr(field, '=') + 1;
        char *end;
        const long value = strtol(digits, &end, 10);
        if (end == digits || end != words + length || value < FIELDS[i].least ||
            value > FIELDS[i].most)
            return FAIL(LOBECL_ERROR_ARGUMENT, "%s: cannot use '%.*s': expected %ld to %ld", source,
                        length, words, FIELDS[i].least, FIELDS[i].most);
        if (FIELDS[i].offset == offsetof(Tuning, lanes) && value != 1 && value != 4 && value != 8 &&
            value != 16)
            return FAIL(LOBECL_ERROR_ARGUMENT, "%s: cannot use '%.*s': expected 1, 4, 8 or 16",
                        source, length, words);
        if (applies)
            *(int *)((char *)tuning + FIELDS[i].offset) = (int)value;
        words = end;
    }
    return LOBECL_OK;
}

const char *lcl_forced_tuning(void)
{
    const char *words = getenv("LOBECL_TUNING");
    return words ? words : "";
}

lobecl_status lcl_tuning_choose(const Device *device, int schedule, const char *file,
                                Tuning *tuning)
{
    const char *own = schedule == SCHEDULE_AUTO ? device->tuning : "";
    const bool is_cpu = device->info.type == LOBECL_DEVICE_CPU;
    const bool copying_pays = device->has_local_memory || schedule == SCHEDULE_TILED;
    /* The other schedules take none of the device's words, so bench could not ask for it there. */
    const bool always_times = is_cpu || schedule != SCHEDULE_AUTO;
    if (schedule == SCHEDULE_AUTO)
        schedule = is_cpu ? SCHEDULE_LANES : SCHEDULE_TILED;
    if (is_cpu && schedule != SCHEDULE_TILED)
        /* Whole rows suit the prefetcher, and a band of them keeps its taps in the cache. */
        *tuning =
            (Tuning){.group_width = 1, .group_height = 1, .rows = 1, .span = 128, .turns = 16};
    else
        *tuning = (Tuning){.group_width = 32, .group_height = 8, .rows = 1, .span = 1, .turns = 1};
    const int floats = device->vector_floats;
    tuning->lanes = schedule != SCHEDULE_LANES ? 1 : floats >= 16 ? 16 : floats >= 8 ? 8 : 4;
    tuning->tiled = schedule == SCHEDULE_TILED && copying_pays;
    if (tuning->tiled)
        tuning->rows = 2;
    /* As many sums as the registers hold; AVX-512 has 32 registers. With the 8 rows that suit
     * NVIDIA, AMD's older GPUs run one wave at a time, and Intel's keep the sums in memory. */
    const int gpu_rows = is_cpu || device->vendor_id == VENDOR_NVIDIA ? 8 : 4;
    tuning->layer_rows = tuning->tiled ? gpu_rows : tuning->lanes == 16 ? 2 : 1;
    tuning->layer_items = is_cpu ? 0 : 1000 * (int)device->info.compute_units;
    /* Intel's compiler spills registers in a wide layer whose weights are baked. */
    tuning->bakes = tuning->tiled && device->vendor_id != VENDOR_INTEL;
    if (device->info.type == LOBECL_DEVICE_GPU)
        tuning->launch_work =
            (int)fmin(ceil(device->speed * LAUNCH_SECONDS_AT_FULL_SPEED), 1 << 30);
    /* Drivers keep a little for themselves. */
    tuning->local_bytes = (int)fmin((double)device->local_bytes, 49152) - 256;
    /* PoCL gives the size of a core's cache as that of local memory. */
    tuning->large_cache = is_cpu && device->local_bytes >= 1 << 20;
    tuning->portable = schedule == SCHEDULE_DIRECT;
    tuning->matrix = 1;
    tuning->times_steps = always_times;
    const char *forced = schedule == SCHEDULE_DIRECT ? "" : lcl_forced_tuning();
    TRY(override("tuning", own, file, tuning));
    TRY(override("LOBECL_TUNING", forced, file, tuning));
    tuning->tiled &= tuning->lanes == 1;
    return LOBECL_OK;
}

unsigned lcl_tuned_abilities(const Device *device, int schedule)
{
    Tuning tuning;
    /* Words that do not parse are reported when the first kernel is built. */
    if (lcl_tuning_choose(device, schedule, "", &tuning) != LOBECL_OK || tuning.portable)
        return 0;
    const unsigned others = ABILITY_HALVES | (tuning.lanes > 1 ? ABILITY_WINOGRAD : 0);
    return device->abilities & (others | (tuning.matrix ? ~(unsigned)ABILITY_WINOGRAD : 0));
}

lobecl_status lcl_tuning_set(Device *device, const char *words)
{
    Tuning unused;
    if (strlen(words) >= sizeof device->tuning)
        return FAIL(LOBECL_ERROR_LIMIT, "tuning: is past the limit of %d bytes", TUNING_BYTES - 1);
    TRY(override("tuning", words, "", &unused));
    memmove(device->tuning, words, strlen(words) + 1);
    return LOBECL_OK;
}

typedef struct Key {
    char text[1024];
} Key;

/* It begins with the version of the words' format. */
static Key key_of(const Device *device)
{
    Key key;
    snprintf(key.text, sizeof key.text, "tuning 1, %s, %s, %s", device->platform_name, device->name,
             device->driver);
    return key;
}

lobecl_status lcl_tuning_keep(const Device *device)
{
    const Key key = key_of(device);
    if (lcl_cache_store(key.text, (const unsigned char *)device->tuning,
                        strlen(device->tuning) + 1))
        return LOBECL_OK;
    return FAIL(LOBECL_ERROR_FILE, "the tuning cannot be kept: the cache's folder is turned off or "
                                   "cannot be written (LOBECL_CACHE_DIR names another)");
}

void lcl_tuning_recall(Device *device)
{
    const Key key = key_of(device);
    size_t size;
    char *words = (char *)lcl_cache_load(key.text, &size);
    if (words && !words[size - 1])
        lcl_tuning_set(device, words);
    free(words);
}

#include "methods/subframes/state.h"

#include "base/system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(XXH_CPU_LITTLE_ENDIAN, "numbers are stored as they lie in memory");

/* Version 2 added the roles from STILL_ROLES on. A state without them is written as version 1. */
enum { VERSION = 2, ROLE_SLOTS = 32 };
static const char MAGIC[8] = {'L', 'O', 'B', 'E', 'C', 'L', 'A', 'S'};

/* The shutter, the planes, the held subframes, the note and a checksum follow. */
typedef struct Header {
    char magic[sizeof MAGIC];
    uint32_t version, width, height, strata, pattern, order, pixel_filter, note_bytes;
    uint8_t channels[ROLE_SLOTS];
} Header;

typedef struct Offsets {
    uint64_t planes, held, note, checksum, end;
} Offsets;

static FrameShape shape_of(const Header *header)
{
    FrameShape shape = {(int)header->width, (int)header->height, {0}};
    for (Role role = 0; role < ROLE_COUNT; role++)
        shape.channels[role] = header->channels[role];
    return shape;
}

static Offsets offsets_of(const Header *header)
{
    const FrameShape shape = shape_of(header);
    const uint64_t count = (uint64_t)header->strata * header->strata;
    uint64_t pixel_floats = 0;
    for (Role role = 0; role < ROLE_COUNT; role++)
        pixel_floats += (uint64_t)lcl_planes_of(&shape, role) * header->channels[role];
    Offsets at = {.planes = sizeof *header + count * sizeof(ShutterPoint)};
    at.held = at.planes + pixel_floats * header->width * header->height * sizeof(float);
    at.note = at.held + count;
    at.checksum = at.note + header->note_bytes;
    at.end = at.checksum + sizeof(XXH64_hash_t);
    return at;
}

static lobecl_status lay_out(const Header *header, State *state)
{
    const Offsets at = offsets_of(header);
    state->size = (size_t)at.end;
    state->bytes = at.end == state->size ? calloc(state->size, 1) : NULL;
    if (!state->bytes)
        return FAIL_MEMORY();
    memcpy(state->bytes, header, sizeof *header);
    state->note = (const char *)state->bytes + at.note;
    const FrameShape shape = shape_of(header);
    unsigned char *next = state->bytes + at.planes;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Image like = {
            .width = shape.width, .height = shape.height, .channels = shape.channels[role]};
        for (int plane = 0; plane < lcl_planes_of(&shape, role); plane++) {
            state->planes[role][plane] = lcl_image_packed_like(&like, next);
            next += lcl_image_packed_bytes(&like);
        }
    }
    return LOBECL_OK;
}

lobecl_status lcl_state_make(const SubframeSet *set, const char *note, State *state)
{
    const Sampling *sampling = &set->sampling;
    if (strlen(note) >= MAX_NOTE_BYTES)
        return FAIL(LOBECL_ERROR_LIMIT, "the note is past the limit of %d bytes",
                    MAX_NOTE_BYTES - 1);
    Header header = {.version = 1,
                     .width = (uint32_t)set->shape.width,
                     .height = (uint32_t)set->shape.height,
                     .strata = sampling->strata,
                     .pattern = sampling->pattern,
                     .order = sampling->order,
                     .pixel_filter = sampling->pixel_filter,
                     .note_bytes = (uint32_t)strlen(note) + 1};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        header.channels[role] = (uint8_t)set->shape.channels[role];
        if (role >= STILL_ROLES && header.channels[role])
            header.version = VERSION;
    }
    TRY(lay_out(&header, state));
    const Offsets at = offsets_of(&header);
    memcpy(state->bytes + sizeof header, sampling->shutter, sampling->count * sizeof(ShutterPoint));
    memcpy(state->bytes + at.held, set->added, sampling->count);
    memcpy(state->bytes + at.note, note, header.note_bytes);
    return LOBECL_OK;
}

lobecl_status lcl_state_write(const State *state, const char *path)
{
    const size_t summed = state->size - sizeof(XXH64_hash_t);
    const XXH64_hash_t checksum = XXH3_64bits(state->bytes, summed);
    memcpy(state->bytes + summed, &checksum, sizeof checksum);
    PendingFile file;
    if (!lcl_pending_open(path, &file))
        return FAIL(LOBECL_ERROR_FILE, "%s: cannot write: %s", path, strerror(errno));
    const bool is_whole = fwrite(state->bytes, state->size, 1, file.stream) == 1;
    if (is_whole && lcl_pending_commit(&file))
        return LOBECL_OK;
    lcl_set_error("%s: cannot write: %s", path, strerror(errno));
    if (!is_whole)
        lcl_pending_discard(&file);
    return LOBECL_ERROR_FILE;
}

static lobecl_status damaged(const char *path)
{
    return FAIL(LOBECL_ERROR_FILE, "%s: the state is truncated or damaged", path);
}

static bool is_sound(const Header *header)
{
    bool is_empty = !header->width && !header->height;
    for (int slot = 0; slot < ROLE_SLOTS; slot++) {
        const bool is_kept = lcl_is_averaged((Role)slot) || slot == ROLE_MOMENT1;
        if (header->channels[slot] > (is_kept ? 4 : 0))
            return false;
        is_empty &= !header->channels[slot];
    }
    const int moments = header->channels[ROLE_MOMENT1];
    return (!moments || moments == header->channels[ROLE_COLOR]) &&
           (is_empty || (header->channels[ROLE_COLOR] &&
                         lcl_check_size("", header->width, header->height) == LOBECL_OK)) &&
           header->strata <= LOBECL_MAX_STRATA && header->pattern < PATTERN_COUNT &&
           header->order < ORDER_COUNT && header->pixel_filter < PIXEL_FILTER_COUNT &&
           header->note_bytes >= 1 && header->note_bytes <= MAX_NOTE_BYTES;
}

static bool begins_as_state(FILE *file, Header *header)
{
    *header = (Header){0};
    return fread(header, 1, sizeof *header, file) >= sizeof MAGIC &&
           memcmp(header->magic, MAGIC, sizeof MAGIC) == 0;
}

static lobecl_status read_bytes(FILE *file, const char *path, Header *header, State *state)
{
    if (!begins_as_state(file, header))
        return FAIL(LOBECL_ERROR_FILE, "%s: %s", path,
                    ferror(file) ? strerror(errno) : "not an accumulator's state");
    if (header->version > VERSION)
        return FAIL(LOBECL_ERROR_FILE, "%s: the state has version %u, and needs a later lobecl",
                    path, header->version);
    /* The size is checked first, so that a damaged header claims no memory. */
    if (!header->version || !is_sound(header) || !lcl_stream_seek(file, 0, SEEK_END) ||
        (uint64_t)lcl_stream_tell(file) != offsets_of(header).end ||
        !lcl_stream_seek(file, 0, SEEK_SET))
        return damaged(path);
    TRY(lay_out(header, state));
    if (fread(state->bytes, state->size, 1, file) != 1)
        return damaged(path);
    const size_t summed = state->size - sizeof(XXH64_hash_t);
    const XXH64_hash_t checksum = XXH3_64bits(state->bytes, summed);
    if (memcmp(state->bytes + summed, &checksum, sizeof checksum) != 0 ||
        state->note[header->note_bytes - 1])
        return damaged(path);
    return LOBECL_OK;
}

lobecl_status lcl_state_read(const char *path, SubframeSet *set, State *state)
{
    FILE *file = lcl_open_file(path, "rb");
    if (!file)
        return FAIL(LOBECL_ERROR_FILE, "%s: %s", path, strerror(errno));
    Header header;
    const lobecl_status status = read_bytes(file, path, &header, state);
    fclose(file);
    TRY(status);

    const Sampling stored = {header.strata,       header.strata * header.strata,
                             header.pattern,      header.order,
                             header.pixel_filter, (ShutterPoint *)(state->bytes + sizeof header)};
    const lobecl_sampling sampling = lcl_sampling_public(&stored);
    const lobecl_status opened = lcl_subframe_set_open(&sampling, set);
    TRY(opened == LOBECL_ERROR_ARGUMENT ? damaged(path) : opened);
    const FrameShape shape = shape_of(&header);
    const unsigned char *held = state->bytes + offsets_of(&header).held;
    for (uint32_t i = 0; i < stored.count; i++)
        if (held[i])
            lcl_subframe_set_add(set, &shape, i);
    return !set->added_count == !shape.width ? LOBECL_OK : damaged(path);
}

void lcl_state_release(State *state)
{
    free(state->bytes);
}

int32_t lobecl_is_state_file(const char *path)
{
    FILE *file = path ? lcl_open_file(path, "rb") : NULL;
    if (!file)
        return 0;
    Header header;
    const bool is_state = begins_as_state(file, &header);
    fclose(file);
    return is_state;
}

#include "temporal/neighbours.h"

#include "temporal/signature.h"

/* Pixels. Following a pixel to the nearest one errs by as much. */
#define LARGEST_SHIFT 0.5

typedef enum Warning {
    OTHER_PASSES,
    SHARED_NOISE,
    PROJECTED,
    EMPTY_MOTION,
    NO_MOTION,
    SLOW_MOTION
} Warning;

static void warn(Records *records, Warning warning, const Log *log)
{
    static const char *const TEXTS[] = {
        [OTHER_PASSES] = "frames with another window or other passes are not drawn on",
        [SHARED_NOISE] =
            "the frames share their noise, so they cannot help each other: render each "
            "with its own seed (in Blender, Use Animated Seed)",
        [PROJECTED] = "the motion vectors are empty though the camera moves, so positions are "
                      "followed instead (Blender writes no vectors while motion blur is on)",
        [EMPTY_MOTION] = "the motion vectors are empty though the picture moves, so frames are "
                         "filtered alone (Blender writes no vectors while motion blur is on)",
        [NO_MOTION] = "the picture moves, but there are no motion vectors or world positions to "
                      "follow it by, so frames are filtered alone",
        [SLOW_MOTION] = "the picture moves slowly, but there are no motion vectors or world "
                        "positions to follow it by, so few frames or none are drawn on"};
    if (!(records->warned >> warning & 1))
        lcl_log(log, LOBECL_LOG_WARNING, "%s", TEXTS[warning]);
    records->warned |= 1U << warning;
}

Record **lcl_records_find(Records *records, int64_t number)
{
    for (int i = 0; i < MAX_RECORDS; i++)
        if (records->at[i] && records->at[i]->number == number)
            return &records->at[i];
    return NULL;
}

static bool are_alike(const Record *a, const Record *b)
{
    bool alike = a->tag == b->tag && a->image_count == b->image_count;
    for (size_t i = 0; alike && i < a->image_count; i++) {
        const Image *first = &a->images[i].image, *second = &b->images[i].image;
        alike = first->width == second->width && first->height == second->height &&
                first->channels == second->channels && first->half == second->half;
    }
    return alike;
}

/* Between frames that adjoin: false if pixels cannot be followed from one to the other. */
static bool find_way(Records *records, const Record *record, const Record *before,
                     const Record *other, const Log *log, bool *projects)
{
    const Signature *first = &before->signature, *second = &other->signature;
    const bool has_motion = before->images[ROLE_MOTION].image.data;
    const bool is_empty = first->motion_is_empty && second->motion_is_empty;
    *projects = is_empty && lcl_camera_moved(first, second);
    if (*projects && has_motion)
        warn(records, PROJECTED, log);
    if (*projects || !is_empty)
        return true;
    /* Slow motion adds up, so it is measured from the frame itself. */
    const bool is_slow = !lcl_picture_moved(first, second);
    if (is_slow && lcl_picture_shift(&record->signature, second) < LARGEST_SHIFT)
        return true;
    warn(records, is_slow ? SLOW_MOTION : has_motion ? EMPTY_MOTION : NO_MOTION, log);
    return false;
}

Neighbours lcl_neighbours_choose(Records *records, const Record *record, int radius, const Log *log)
{
    Neighbours neighbours = {0};
    for (int side = -1; side <= 1; side += 2) {
        const Record *before = record;
        for (int distance = 1; distance <= radius; distance++) {
            Record *const *slot =
                lcl_records_find(records, record->number + (int64_t)side * distance);
            if (!slot)
                break;
            const Record *other = *slot;
            const bool is_alike = are_alike(record, other);
            if (!is_alike || lcl_share_noise(&before->signature, &other->signature)) {
                warn(records, is_alike ? SHARED_NOISE : OTHER_PASSES, log);
                break;
            }
            bool projects;
            if (lcl_is_cut(&before->signature, &other->signature) ||
                !find_way(records, record, before, other, log, &projects))
                break;
            neighbours.at[neighbours.count] =
                (Neighbour){other, distance > 1 ? neighbours.count - 1 : -1, projects};
            neighbours.count++;
            before = other;
        }
    }
    return neighbours;
}

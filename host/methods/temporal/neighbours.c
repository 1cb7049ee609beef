#include "methods/temporal/neighbours.h"

/* In pixels. Following a pixel to the nearest one errs by as much. */
#define LARGEST_SHIFT 0.5

typedef enum Warning {
    OTHER_PASSES,
    SHARED_NOISE,
    PROJECTED,
    EMPTY_MOTION,
    NO_MOTION,
    SLOW_MOTION
} Warning;

static void warn(FrameWindow *window, Warning warning, const Log *log)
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
    if (!(window->warned >> warning & 1))
        lcl_log(log, LOBECL_LOG_WARNING, "%s", TEXTS[warning]);
    window->warned |= 1U << warning;
}

StoredFrame **lcl_window_find(FrameWindow *window, int64_t number)
{
    for (int i = 0; i < MAX_STORED_FRAMES; i++)
        if (window->at[i] && window->at[i]->number == number)
            return &window->at[i];
    return NULL;
}

static bool are_alike(const StoredFrame *a, const StoredFrame *b)
{
    bool alike = a->tag == b->tag && a->image_count == b->image_count;
    for (size_t i = 0; alike && i < a->image_count; i++) {
        const Image *first = &a->images[i], *second = &b->images[i];
        alike = first->width == second->width && first->height == second->height &&
                first->channels == second->channels && first->half == second->half;
    }
    return alike;
}

/* Between frames that adjoin: false if pixels cannot be followed from one to the other. */
static bool find_way(FrameWindow *window, const StoredFrame *frame, const StoredFrame *before,
                     const StoredFrame *other, const Log *log, bool *projects)
{
    const FrameSummary *first = &before->summary, *second = &other->summary;
    const bool has_motion = before->images[ROLE_MOTION].data;
    const bool is_empty = first->motion_is_empty && second->motion_is_empty;
    *projects = is_empty && lcl_camera_moved(first, second);
    if (*projects && has_motion)
        warn(window, PROJECTED, log);
    if (*projects || !is_empty)
        return true;
    /* Slow motion adds up, so it is measured from the frame itself. */
    const bool is_slow = !lcl_picture_moved(first, second);
    if (is_slow && lcl_picture_shift(&frame->summary, second) < LARGEST_SHIFT)
        return true;
    warn(window, is_slow ? SLOW_MOTION : has_motion ? EMPTY_MOTION : NO_MOTION, log);
    return false;
}

Neighbours lcl_neighbours_choose(FrameWindow *window, const StoredFrame *frame, int radius,
                                 const Log *log)
{
    Neighbours neighbours = {0};
    for (int side = -1; side <= 1; side += 2) {
        const StoredFrame *before = frame;
        for (int distance = 1; distance <= radius; distance++) {
            StoredFrame *const *slot =
                lcl_window_find(window, frame->number + (int64_t)side * distance);
            if (!slot)
                break;
            const StoredFrame *other = *slot;
            const bool is_alike = are_alike(frame, other);
            if (!is_alike || lcl_share_noise(&before->summary, &other->summary)) {
                warn(window, is_alike ? SHARED_NOISE : OTHER_PASSES, log);
                break;
            }
            bool projects;
            if (lcl_is_cut(&before->summary, &other->summary) ||
                !find_way(window, frame, before, other, log, &projects))
                break;
            neighbours.at[neighbours.count] = (Neighbour){
                other, before, projects, side > 0 && before->images[ROLE_MOTION].channels < 4};
            neighbours.count++;
            before = other;
        }
    }
    return neighbours;
}

/* A pixel that moves by more than the frame's size leaves it, and nothing is read for it. */
static double longer(double longest, double motion, const Image *image)
{
    return fabs(motion) > longest && fabs(motion) < fmax(image->width, image->height) ? fabs(motion)
                                                                                      : longest;
}

static double longest_vector(const Image *motion)
{
    double longest = 0;
    for (int y = 0; y < motion->height; y++)
        for (int x = 0; x < motion->width; x++)
            for (int channel = 0; channel < motion->channels; channel++)
                longest = longer(longest, lcl_image_sample(motion, x, y, channel), motion);
    return longest;
}

static double longest_projection(const Image *position, const Neighbour *neighbour)
{
    double longest = 0;
    for (int y = 0; y < position->height; y++) {
        for (int x = 0; x < position->width; x++) {
            float values[3];
            lcl_image_triple(position, x, y, values);
            const Vector point = {values[0], values[1], values[2]};
            if (dot(point, point) == 0)
                continue;
            const Vector motion =
                moved(lcl_project(&neighbour->frame->summary.projection, point),
                      lcl_project(&neighbour->before->summary.projection, point), -1);
            longest = longer(longer(longest, motion.x, position), motion.y, position);
        }
    }
    return longest;
}

int lcl_largest_motion(const StoredFrame *frame, const Neighbours *neighbours)
{
    enum { INTERPOLATION_REACH = 3 };
    double largest = 0, so_far = 0;
    for (const Neighbour *one = neighbours->at; one < neighbours->at + neighbours->count; one++) {
        so_far = (one->before == frame ? 0 : so_far) +
                 (one->projects ? longest_projection(&frame->images[ROLE_POSITION], one)
                                : longest_vector(lcl_motion_to(one)));
        largest = fmax(largest, so_far);
    }
    return (int)ceil(largest) + INTERPOLATION_REACH;
}

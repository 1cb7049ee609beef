#include "methods/temporal/neighbours.h"

/* In pixels. Following a pixel to the nearest one errs by as much. */
#define LARGEST_SHIFT 0.5

typedef enum Message {
    OTHER_PASSES,
    SHARED_NOISE,
    PROJECTED,
    EMPTY_MOTION,
    WRONG_MOTION,
    SLOW_MOTION,
    NO_MOTION, /* from here on they are no warnings */
    RESCALED
} Message;

static void tell(FrameWindow *window, Message message, const Log *log)
{
    static const char *const TEXTS[] = {
        [OTHER_PASSES] = "frames with another window or other passes are not drawn on",
        [SHARED_NOISE] =
            "the frames share their noise, so they cannot help each other: render each "
            "with its own seed (in Blender, Use Animated Seed)",
        [PROJECTED] = "the motion vectors are empty though the camera moves, so positions are "
                      "followed instead (Blender writes no vectors while motion blur is on)",
        [EMPTY_MOTION] = "the motion vectors are empty though the picture moves, so the motion is "
                         "estimated (Blender writes no vectors while motion blur is on)",
        [WRONG_MOTION] = "the motion vectors do not match the frames, so the motion is estimated",
        [SLOW_MOTION] = "the picture moves slowly, but there are no motion vectors or world "
                        "positions to follow it by, so fewer frames are drawn on",
        [NO_MOTION] = "the picture moves, and its motion is estimated from the frames",
        [RESCALED] =
            "the motion vectors have another sign or unit, which is found from the frames"};
    if (!(window->warned >> message & 1))
        lcl_log(log, message < NO_MOTION ? LOBECL_LOG_WARNING : LOBECL_LOG_INFO, "%s",
                TEXTS[message]);
    window->warned |= 1U << message;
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

LinkKind lcl_barrier_between(const StoredFrame *earlier, const StoredFrame *later)
{
    return !are_alike(earlier, later)                            ? LINK_OTHER_PASSES
           : lcl_share_noise(&earlier->summary, &later->summary) ? LINK_SHARED_NOISE
           : lcl_is_cut(&earlier->summary, &later->summary)      ? LINK_CUT
                                                                 : LINK_UNKNOWN;
}

static void tell_of_link(FrameWindow *window, const StoredFrame *later, const Log *log)
{
    const LinkKind kind = later->link.kind;
    const bool has_motion = later->images[ROLE_MOTION].data;
    if (kind == LINK_OTHER_PASSES || kind == LINK_SHARED_NOISE)
        tell(window, kind == LINK_OTHER_PASSES ? OTHER_PASSES : SHARED_NOISE, log);
    else if (kind == LINK_RESCALED)
        tell(window, RESCALED, log);
    else if (kind == LINK_PROJECTED && has_motion)
        tell(window, PROJECTED, log);
    else if (kind == LINK_ESTIMATED)
        tell(window,
             !has_motion                      ? NO_MOTION
             : later->summary.motion_is_empty ? EMPTY_MOTION
                                              : WRONG_MOTION,
             log);
}

static Neighbour neighbour_of(const StoredFrame *before, const StoredFrame *other)
{
    const bool is_later = other->number > before->number;
    const StoredFrame *later = is_later ? other : before;
    const Link *link = &later->link;
    const Image *forward = &before->images[ROLE_MOTION];
    if (is_later && link->kind == LINK_GIVEN && forward->channels == 4)
        return (Neighbour){other, before, link, forward, false};
    const bool is_given = link->kind == LINK_GIVEN || link->kind == LINK_RESCALED;
    return (Neighbour){other, before, link,
                       is_given ? &later->images[ROLE_MOTION] : &link->estimated, is_later};
}

Neighbours lcl_neighbours_choose(FrameWindow *window, const StoredFrame *frame, int radius,
                                 const Log *log)
{
    Neighbours neighbours = {0};
    for (int side = -1; side <= 1; side += 2) {
        const StoredFrame *before = frame, *last_followed = frame;
        for (int distance = 1; distance <= radius; distance++) {
            StoredFrame *const *slot =
                lcl_window_find(window, frame->number + (int64_t)side * distance);
            if (!slot)
                break;
            const Neighbour neighbour = neighbour_of(before, *slot);
            tell_of_link(window, side > 0 ? *slot : before, log);
            if (neighbour.link->kind < LINK_STILL)
                break;
            /* Motion too slow to show between two frames adds up. */
            if (neighbour.link->kind != LINK_STILL) {
                last_followed = *slot;
            } else if (lcl_picture_shift(&last_followed->summary, &(*slot)->summary) >=
                       LARGEST_SHIFT) {
                tell(window, SLOW_MOTION, log);
                break;
            }
            neighbours.at[neighbours.count++] = neighbour;
            before = *slot;
        }
    }
    return neighbours;
}

Motion lcl_motion_into(const Neighbour *neighbour)
{
    Motion motion = {.units = neighbour->link->units};
    for (int i = 0; i < 12; i++) {
        motion.from[i] = (float)neighbour->before->summary.projection.rows[i / 4][i % 4];
        motion.to[i] = (float)neighbour->frame->summary.projection.rows[i / 4][i % 4];
    }
    return motion;
}

/* A pixel that moves by more than the frame's size leaves it, and nothing is read for it. */
static double longer(double longest, double motion, const Image *image)
{
    return fabs(motion) > longest && fabs(motion) < fmax(image->width, image->height) ? fabs(motion)
                                                                                      : longest;
}

static double longest_vector(const Neighbour *neighbour)
{
    const Image *motion = neighbour->motion;
    const MotionUnits *units = &neighbour->link->units;
    double longest = 0;
    for (int y = 0; y < motion->height; y++) {
        for (int x = 0; x < motion->width; x++) {
            for (int channel = 0; channel < motion->channels; channel++) {
                const float stored = lcl_image_sample(motion, x, y, channel);
                longest =
                    longer(longest, (stored - units->centre) * units->scale[channel % 2], motion);
            }
        }
    }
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
                 (lcl_projects(one) ? longest_projection(&frame->images[ROLE_POSITION], one)
                                    : longest_vector(one));
        largest = fmax(largest, so_far);
    }
    return (int)ceil(largest) + INTERPOLATION_REACH;
}

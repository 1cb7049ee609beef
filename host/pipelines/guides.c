#include "pipelines/guides.h"

#include "analysis/guide_edges.h"

#include <stdlib.h>
#include <string.h>

/* Comparing edges takes milliseconds, so a steady animation has it done once in so many frames. */
enum { PERIOD = 32 };
/* The second number serves if the first leaves a doubt. */
enum { FEW_WINDOWS = 256, MANY_WINDOWS = 1536 };
enum { WINDOW_AREA = EDGE_WINDOW * EDGE_WINDOW };

/* One comparison of the edges of a frame's images. */
typedef struct Comparison {
    const Queue *queue;
    const Image *inputs;
    float normal_scale;
    Windows windows;
    WindowEdges *edges[ROLE_COUNT];
    EdgeVerdict verdicts[ROLE_COUNT];
} Comparison;

/* Makes `copy` a scratch image on the host that holds the windows one below another. */
static lobecl_status download_windows(const Queue *queue, const Image *image, Windows windows,
                                      Image *copy, Image *stack)
{
    const int count = windows.columns * windows.rows;
    int32_t *points = malloc(2 * sizeof *points * WINDOW_AREA * (size_t)count), *next = points;
    if (!points)
        return FAIL_MEMORY();
    for (int window = 0; window < count; window++) {
        const Point corner = lcl_window_corner(windows, window);
        for (int i = 0; i < WINDOW_AREA; i++) {
            *next++ = corner.x + i % EDGE_WINDOW;
            *next++ = corner.y + i / EDGE_WINDOW;
        }
    }
    const lobecl_status status = lcl_gather_pixels(queue, image, points, count * WINDOW_AREA, copy);
    free(points);
    *stack = *copy;
    stack->row_stride = EDGE_WINDOW * copy->pixel_stride;
    return status;
}

static lobecl_status read_edges(Comparison *comparison, Role role)
{
    const Image *image = &comparison->inputs[role];
    const int count = comparison->windows.columns * comparison->windows.rows;
    WindowEdges *edges = comparison->edges[role] = malloc((size_t)count * sizeof *edges);
    if (!edges)
        return FAIL_MEMORY();
    Image copy = {0}, source = *image;
    const lobecl_status status =
        image->memory
            ? download_windows(comparison->queue, image, comparison->windows, &copy, &source)
            : LOBECL_OK;
    for (int i = 0; i < count && status == LOBECL_OK; i++) {
        const Point corner =
            image->memory ? (Point){0, i * EDGE_WINDOW} : lcl_window_corner(comparison->windows, i);
        const Image window =
            lcl_image_crop(&source, (Area){corner.x, corner.y, EDGE_WINDOW, EDGE_WINDOW});
        if (role == ROLE_COLOR)
            lcl_color_edges(&window, &edges[i]);
        else
            lcl_guide_edges(&window, role == ROLE_NORMAL ? comparison->normal_scale : 1, &edges[i]);
    }
    lcl_scratch_release(comparison->queue->runtime->cl, &copy);
    return status;
}

static lobecl_status judge(Comparison *comparison, Role role)
{
    if (!comparison->inputs[role].data)
        return LOBECL_OK;
    if (!comparison->edges[ROLE_COLOR])
        TRY(read_edges(comparison, ROLE_COLOR));
    TRY(read_edges(comparison, role));
    comparison->verdicts[role] = lcl_judge_edges(comparison->windows, comparison->edges[ROLE_COLOR],
                                                 comparison->edges[role]);
    return LOBECL_OK;
}

static void vouch_for(Comparison *comparison, Role role, Role witness)
{
    EdgeVerdict *verdict = &comparison->verdicts[role];
    if ((verdict->fault == GUIDE_UNRELATED || verdict->wants_evidence) &&
        comparison->verdicts[witness].is_proven &&
        lcl_guides_share_edges(comparison->windows, comparison->edges[witness],
                               comparison->edges[role]))
        *verdict = (EdgeVerdict){0};
}

static lobecl_status judge_all(Comparison *comparison, bool albedo_is_faulty)
{
    TRY(judge(comparison, ROLE_ALBEDO));
    TRY(judge(comparison, ROLE_NORMAL));
    vouch_for(comparison, ROLE_ALBEDO, ROLE_NORMAL);
    vouch_for(comparison, ROLE_NORMAL, ROLE_ALBEDO);
    /* A part's albedo need not show in the colour, so it is doubted only if the whole one is. */
    if (!albedo_is_faulty && !comparison->verdicts[ROLE_ALBEDO].fault)
        return LOBECL_OK;
    TRY(judge(comparison, ROLE_DIFFUSE_ALBEDO));
    return judge(comparison, ROLE_SPECULAR_ALBEDO);
}

/* Adds to `faults`. */
static lobecl_status compare_edges(const Queue *queue, const Image inputs[ROLE_COUNT],
                                   const Analysis *analysis, GuideFault faults[ROLE_COUNT])
{
    static const int COUNTS[] = {FEW_WINDOWS, MANY_WINDOWS};
    int used = 0;
    bool wants_evidence = true;
    for (size_t i = 0; i < COUNT_OF(COUNTS) && wants_evidence; i++) {
        const Windows windows =
            lcl_windows(inputs[ROLE_COLOR].width, inputs[ROLE_COLOR].height, COUNTS[i]);
        if (windows.columns * windows.rows == used)
            break;
        used = windows.columns * windows.rows;
        Comparison comparison = {queue, inputs, (float)analysis->normal_scale, .windows = windows};
        const lobecl_status status = judge_all(&comparison, faults[ROLE_ALBEDO] >= GUIDE_COPY);
        wants_evidence = false;
        for (Role role = 0; role < ROLE_COUNT; role++) {
            free(comparison.edges[role]);
            faults[role] = faults[role] ? faults[role] : comparison.verdicts[role].fault;
            wants_evidence |= !faults[role] && comparison.verdicts[role].wants_evidence;
        }
        TRY(status);
    }
    return LOBECL_OK;
}

static void report(Role role, GuideFault fault, const Log *log)
{
    static const char *const FAULTS[] = {
        [GUIDE_LIKE_COLOR] = "is a copy of the colour",
        [GUIDE_COPY] = "is a copy of the colour",
        [GUIDE_NEGATIVE] = "has negative values, as normals do",
        [GUIDE_NO_DIRECTIONS] = "holds colours rather than directions",
        [GUIDE_TOO_BRIGHT] = "is brighter than the colour that should hold it",
        [GUIDE_MIRRORED] = "is mirrored",
        [GUIDE_UPSIDE_DOWN] = "is upside down",
        [GUIDE_ROTATED] = "is rotated by 180 degrees",
        [GUIDE_SHIFTED] = "is shifted against the colour",
        [GUIDE_UNRELATED] = "has none of the picture's edges"};
    lcl_log(log, LOBECL_LOG_WARNING, "the %s pass %s, so %s", lcl_role_name(role), FAULTS[fault],
            fault == GUIDE_LIKE_COLOR ? "any noise in it stays" : "it is not used");
}

lobecl_status lcl_guides_check(GuideChecks *checks, const Queue *queue, const Request *request,
                               const Analysis *analysis, const Log *log)
{
    GuideFault faults[ROLE_COUNT];
    memcpy(faults, analysis->faults, sizeof faults);
    const bool is_abrupt = lcl_changes_abruptly(&checks->changes, &analysis->thumbnail);
    if (is_abrupt || checks->frames_to_watch > 0 || checks->frames_to_skip == 0) {
        /* After a failure, the next attempt must compare them again. */
        checks->frames_to_skip = 0;
        TRY(compare_edges(queue, request->inputs, analysis, faults));
        checks->frames_to_skip = PERIOD;
    }
    checks->frames_to_skip--;
    checks->frames_to_watch -= checks->frames_to_watch > 0;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (faults[role] != analysis->faults[role])
            checks->frames_to_watch = PERIOD;
        if (faults[role] && faults[role] != checks->faults[role])
            report(role, faults[role], log);
        checks->faults[role] = faults[role];
    }
    return LOBECL_OK;
}

bool lcl_guides_set_aside(const GuideChecks *checks, Image inputs[ROLE_COUNT])
{
    bool has_any = false;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (checks->faults[role] < GUIDE_COPY)
            continue;
        has_any |= inputs[role].data != NULL;
        inputs[role] = (Image){0};
    }
    return has_any;
}

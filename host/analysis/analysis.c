#include "analysis/analysis.h"

#include "analysis/guide_values.h"
#include "analysis/levels.h"
#include "analysis/normals.h"
#include "analysis/projection.h"
#include "analysis/variance.h"
#include "analysis/view.h"

#include <stdlib.h>
#include <string.h>

Analysis lcl_analysis_neutral(void)
{
    return (Analysis){.exposure = 1, .normal_scale = 1, .depth_scale = 1};
}

static void take_depth_from_position(const Projection *projection, Survey *survey,
                                     Analysis *analysis)
{
    analysis->has_depth_plane = true;
    memcpy(analysis->depth_plane, projection->rows[2], sizeof analysis->depth_plane);
    for (size_t i = 0; i < survey->count; i++) {
        Patch *patch = &survey->patches[i];
        for (int corner = 0; corner < 4; corner++)
            if (length_of(patch->position[corner]) > 0)
                patch->depth[corner] =
                    dot(vector_from(projection->rows[2]), patch->position[corner]) +
                    projection->rows[2][3];
    }
}

static void decide_light(const Image inputs[ROLE_COUNT], const Surveys *surveys, Analysis *analysis)
{
    const bool has_normals = inputs[ROLE_NORMAL].data && analysis->normal_encoding != NORMALS_EMPTY;
    analysis->exposure = lcl_exposure(surveys, has_normals);
    analysis->noise_variance = lcl_noise_variance(surveys, has_normals, analysis->exposure);
    analysis->is_clean = surveys->is_clean;
    analysis->has_transparency = lcl_has_transparency(surveys->whole);
    analysis->glows = lcl_glows(surveys);
    if (inputs[ROLE_VARIANCE].data)
        analysis->variance_fit = lcl_variance_fit(inputs, surveys);
}

static lobecl_status decide_view(const Image inputs[ROLE_COUNT], const lobecl_camera *camera,
                                 ViewNeed need, Survey *survey, Analysis *analysis)
{
    Projection projection;
    const bool needs_view = need != VIEW_UNWANTED;
    const bool lacks_depth = !inputs[ROLE_DEPTH].data;
    const bool is_solved = inputs[ROLE_POSITION].data && (lacks_depth || (needs_view && !camera)) &&
                           lcl_projection_solve(survey, &projection);
    if (is_solved && lacks_depth)
        take_depth_from_position(&projection, survey, analysis);
    if (needs_view && camera)
        lcl_view_from_camera(camera, survey, analysis);
    else if (needs_view && is_solved)
        lcl_view_from_projection(&projection, survey, analysis);
    analysis->depth_scale = lcl_depth_scale(survey);

    if (need == VIEW_NEEDED && analysis->view_source == VIEW_NONE &&
        analysis->normal_encoding != NORMALS_EMPTY)
        return FAIL(LOBECL_ERROR_MISSING_INPUT,
                    "no view can be solved from the position pass, which is empty or not from a "
                    "plain camera: supply a camera or a field of view (--camera, --fov)");
    return LOBECL_OK;
}

lobecl_status lcl_analyse(const Image inputs[ROLE_COUNT], const lobecl_camera *camera,
                          ViewNeed need, Analysis *analysis)
{
    Surveys *surveys = malloc(sizeof *surveys);
    if (!surveys)
        return FAIL_MEMORY();
    lobecl_status status = lcl_surveys_take(inputs, surveys);
    *analysis = lcl_analysis_neutral();
    analysis->lacks_pixels = surveys->lacks_pixels;
    if (status == LOBECL_OK && !surveys->lacks_pixels) {
        if (inputs[ROLE_NORMAL].data)
            lcl_normals_decode(surveys, analysis);
        decide_light(inputs, surveys, analysis);
        lcl_check_guide_values(inputs, surveys->grain, analysis);
        lcl_thumbnail_take(surveys->whole, analysis->exposure, &analysis->thumbnail);
        status = decide_view(inputs, camera, need, surveys->surfaces, analysis);
    }
    free(surveys);
    return status;
}

void lcl_analysis_report(const Analysis *analysis, const Analysis *previous, const Log *log)
{
    if (analysis->variance_fit != previous->variance_fit && !analysis->is_clean) {
        if (analysis->variance_fit == VARIANCE_EMPTY)
            lcl_log(log, LOBECL_LOG_WARNING, "the variance pass is empty, so it is not used");
        /* No warning: even a right pass overstates the noise of well stratified samples. */
        if (analysis->variance_fit == VARIANCE_MISMATCHED)
            lcl_log(log, LOBECL_LOG_INFO,
                    "the variance pass does not match the grain of the picture, so it is not used");
    }
    if (analysis->normal_encoding != previous->normal_encoding) {
        if (analysis->normal_encoding == NORMALS_OFFSET)
            lcl_log(log, LOBECL_LOG_INFO, "normals are stored as (n + 1) / 2");
        if (analysis->normal_encoding == NORMALS_CLIPPED)
            lcl_log(
                log, LOBECL_LOG_WARNING,
                "the normals have lost their negative parts, so some edges will blur: save them "
                "as floats, or as (n + 1) / 2");
        if (analysis->normal_encoding == NORMALS_EMPTY)
            lcl_log(log, LOBECL_LOG_WARNING, "the normal pass is empty, so edges will blur");
    }
    if (analysis->view_source == VIEW_NONE || (analysis->view_source == previous->view_source &&
                                               analysis->normal_space == previous->normal_space))
        return;
    static const char *const SOURCES[] = {
        [VIEW_CAMERA] = "taken from the camera",
        [VIEW_POSITION] = "solved from the position pass",
        [VIEW_POSITION_GUESSED] = "solved from a flat position pass, assuming a 50 mm lens"};
    static const char *const SPACES[] = {
        [SPACE_WORLD] = "in world space",
        [SPACE_CAMERA] = "in camera space",
        [SPACE_FITTED] = "in a space fitted to the geometry",
        [SPACE_UNKNOWN] =
            "in no space that fits it, so lobes are rough: check the view and the depth"};
    lcl_log(log, analysis->normal_space == SPACE_UNKNOWN ? LOBECL_LOG_WARNING : LOBECL_LOG_INFO,
            "the view is %s; normals are %s", SOURCES[analysis->view_source],
            SPACES[analysis->normal_space]);
}

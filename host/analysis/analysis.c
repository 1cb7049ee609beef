#include "analysis/analysis.h"

#include "analysis/levels.h"
#include "analysis/normals.h"
#include "analysis/projection.h"
#include "analysis/specks.h"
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

lobecl_status lcl_analyse(const Image inputs[ROLE_COUNT], const lobecl_camera *camera,
                          ViewNeed need, Analysis *analysis)
{
    Survey *survey = malloc(sizeof *survey);
    if (!survey)
        return FAIL_MEMORY();
    lcl_survey_take(inputs, survey);
    *analysis = lcl_analysis_neutral();
    if (inputs[ROLE_NORMAL].data)
        lcl_normals_decode(survey, analysis);
    analysis->exposure = lcl_exposure(survey, inputs[ROLE_NORMAL].data &&
                                                  analysis->normal_encoding != NORMALS_EMPTY);
    analysis->noise_variance = lcl_noise_variance(survey, analysis->exposure);
    analysis->is_clean = !inputs[ROLE_COLOR].is_mosaic && !lcl_has_specks(&inputs[ROLE_COLOR]);
    analysis->alpha_is_noisy = lcl_alpha_is_noisy(survey);
    analysis->glows = lcl_glows(survey);
    analysis->variance_is_empty =
        inputs[ROLE_VARIANCE].data && !analysis->is_clean && !lcl_has_variance(survey);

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
    free(survey);

    if (need == VIEW_NEEDED && analysis->view_source == VIEW_NONE &&
        analysis->normal_encoding != NORMALS_EMPTY)
        return FAIL(LOBECL_ERROR_MISSING_INPUT,
                    "no view can be solved from the position pass, which is empty or not from a "
                    "plain camera: supply a camera or a field of view (--camera, --fov)");
    return LOBECL_OK;
}

void lcl_analysis_report(const Analysis *analysis, const Analysis *previous, const Log *log)
{
    if (analysis->variance_is_empty && !previous->variance_is_empty)
        lcl_log(log, LOBECL_LOG_WARNING,
                "the variance pass is empty, so noise will pass for detail: go without it "
                "(--variance none)");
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

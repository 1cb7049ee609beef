#include "methods/common/request.h"

#include <stdio.h>
#include <string.h>

/* A list for people: "a, b and c". */
static void join(const char *const *items, size_t count, char *text, size_t size)
{
    text[0] = '\0';
    for (size_t i = 0; i < count; i++) {
        const size_t used = strlen(text);
        snprintf(text + used, size - used, "%s%s",
                 !i              ? ""
                 : i + 1 < count ? ", "
                                 : " and ",
                 items[i]);
    }
}

/* The USES_ bits of what the filter cannot do without. */
static int needs_of(const Settings *settings)
{
    if (settings->filter == FILTER_CUSTOM && settings->weight_file)
        return settings->weight_file->uses & (USES_LOBE | USES_ROUGHNESS);
    return settings->filter == FILTER_LOBE ? USES_LOBE : 0;
}

static lobecl_status check_needs(const Request *request)
{
    const WeightFile *file = request->settings.weight_file;
    if (request->settings.filter == FILTER_CUSTOM && !file)
        return FAIL(LOBECL_ERROR_MISSING_INPUT, "the custom filter needs --weight-file FILE");
    const int needs = needs_of(&request->settings);
    const char *lacking[3] = {0};
    size_t count = 0;
    if (needs & USES_LOBE && !lcl_has(request, ROLE_NORMAL))
        lacking[count++] = "normals (--normal FILE)";
    if (needs && !lcl_has(request, ROLE_ROUGHNESS) &&
        !lcl_is_set(&request->settings, OPTION_FIXED_ROUGHNESS))
        lacking[count++] = "roughness (--roughness FILE or --fixed-roughness 0.3; in Blender, a "
                           "shader AOV named Roughness)";
    if (needs & USES_LOBE && !lcl_has(request, ROLE_POSITION) && !request->has_camera)
        lacking[count++] = "a view (--position FILE, --camera FILE or --fov DEGREES)";
    char list[512];
    join(lacking, count, list, sizeof list);
    return count ? FAIL(LOBECL_ERROR_MISSING_INPUT, "%s needs %s",
                        file ? file->code.path.characters : "the lobe filter", list)
                 : LOBECL_OK;
}

static lobecl_status check_moments(const Request *request)
{
    if (request->settings.filter != FILTER_STATMC ||
        !(lcl_has(request, ROLE_MOMENT1) || lcl_has(request, ROLE_MOMENT2) ||
          lcl_has(request, ROLE_MOMENT3)))
        return LOBECL_OK;
    for (Role role = ROLE_MOMENT1; lcl_is_moment(role); role++)
        if (!lcl_has(request, role))
            return FAIL(
                LOBECL_ERROR_MISSING_INPUT,
                "statmc lacks %s: it takes moment1, moment2, moment3 and sample-count together",
                lcl_role_name(role));
    return LOBECL_OK;
}

lobecl_status lcl_request_check(const Request *request)
{
    const Image *color = &request->inputs[ROLE_COLOR];
    if (!color->data || !request->result.data)
        return FAIL(LOBECL_ERROR_MISSING_INPUT, "no %s is bound to the role 'color'",
                    color->data ? "output" : "input");
    for (Role role = 0; role < ROLE_COUNT; role++)
        TRY(lcl_check_same_size(lcl_role_name(role), &request->inputs[role], "the colour", color));
    TRY(lcl_settings_check(&request->settings));
    TRY(lcl_check_same_size("the output", &request->result, "the colour", color));
    TRY(lcl_check_same_size("the weight map", &request->weight_map, "the colour", color));
    if (request->result.channels < 3 && color->channels >= 3)
        return FAIL(LOBECL_ERROR_ARGUMENT, "the output has one channel, but the colour has %d",
                    color->channels);
    for (size_t i = 0; i < request->layer_count; i++) {
        TRY(lcl_check_same_size("a layer", &request->layers[i].input, "the colour", color));
        TRY(lcl_check_same_size("a layer's output", &request->layers[i].output, "the colour",
                                color));
    }
    TRY(check_moments(request));
    return check_needs(request);
}

ViewNeed lcl_view_need(const Request *request, bool takes_lobes)
{
    if (needs_of(&request->settings) & USES_LOBE)
        return VIEW_NEEDED;
    const bool has_lobes = lcl_has(request, ROLE_NORMAL) && lcl_has(request, ROLE_ROUGHNESS);
    return request->settings.filter == FILTER_AUTO && has_lobes && takes_lobes ? VIEW_WELCOME
                                                                               : VIEW_UNWANTED;
}

void lcl_request_resolve(Request *request, Analysis *analysis)
{
    request->filters_alpha = lcl_filters_alpha(request, analysis);
    analysis->glows |= request->filters_alpha;
    if (analysis->variance_fit != VARIANCE_TRUSTED)
        request->inputs[ROLE_VARIANCE] = (Image){0};
}

static bool overlaps_input(const Image *output, const Request *request)
{
    bool overlaps = false;
    for (Role role = 0; role < ROLE_COUNT; role++)
        overlaps |= lcl_images_overlap(output, &request->inputs[role]);
    for (size_t i = 0; i < request->layer_count; i++)
        overlaps |= lcl_images_overlap(output, &request->layers[i].input);
    return overlaps;
}

bool lcl_writes_over(const Request *outputs, const Request *inputs)
{
    bool overlaps =
        overlaps_input(&outputs->result, inputs) || overlaps_input(&outputs->weight_map, inputs);
    for (size_t i = 0; i < outputs->layer_count && !overlaps; i++)
        overlaps = overlaps_input(&outputs->layers[i].output, inputs);
    return overlaps;
}

void lcl_request_report(const Request *request, const Log *log)
{
    const bool is_split = lcl_splits_light(request);
    const char *lacking[3] = {0};
    size_t count = 0;
    const bool lacks_albedo =
        !lcl_has(request, ROLE_ALBEDO) && !(is_split && lcl_has(request, ROLE_DIFFUSE_ALBEDO));
    if (lacks_albedo)
        lacking[count++] = "albedo";
    const FilterKind filter = request->settings.filter;
    if (!lcl_has(request, ROLE_NORMAL) && lcl_filter_has(filter, TRAIT_WANTS_NORMAL))
        lacking[count++] = "normal";
    if (!lcl_has(request, ROLE_DEPTH) && !lcl_has(request, ROLE_POSITION) &&
        lcl_filter_has(filter, TRAIT_WANTS_DEPTH))
        lacking[count++] = "depth";
    char list[64];
    join(lacking, count, list, sizeof list);
    if (count)
        lcl_log(log, LOBECL_LOG_WARNING, "without %s, %s may blur", list,
                !lacks_albedo ? "edges"
                : count == 1  ? "textures"
                              : "textures and edges");
    if (is_split)
        lcl_log(log, LOBECL_LOG_INFO, "diffuse and specular light are filtered apart");
    if (lcl_tests_moments(request))
        lcl_log(log, LOBECL_LOG_INFO, "statmc tests the moments of the samples");
}

#include "hints.h"

#include "console.h"
#include "render.h"

#include <stdio.h>
#include <string.h>

/* By lobecl_frame_info's name. Each setting gives albedo, normals and depth. */
static const struct {
    const char *renderer, *setting;
} SETTINGS[] = {
    {"Blender", "tick View Layer > Passes > Denoising Data, and save as OpenEXR MultiLayer"},
    {"Arnold", "add the AOVs denoise_albedo, N and Z"},
    {"V-Ray", "add the render elements Diffuse Filter, Bump Normals and Z-Depth"},
    {"pbrt", "use Film \"gbuffer\""},
    {"RenderMan", "add the channels albedo, Nworld and z"},
    {"Redshift", "add the AOVs Diffuse Filter, Bump Normals and Depth"},
    {"Karma", "add the AOVs albedo, N and depth"},
    {"LuxCore", "add the outputs ALBEDO, AVG_SHADING_NORMAL and DEPTH"},
    {"Unreal", "add Movie Render Queue materials for BaseColor, WorldNormal and WorldDepth"},
    {"Unity", "record the AOVs Albedo, Normal and Depth"},
    {"Falcor", "capture the outputs albedo, guideNormal and linearZ"},
    {"Mitsuba", "use the aov integrator with albedo:albedo,nn:sh_normal,dd:depth"},
};

void hint_at_guides(const lobecl_frame *frame)
{
    char flags[64];
    snprintf(flags, sizeof flags, "%s%s%s", render_source(frame, "albedo") ? "" : " --albedo",
             render_source(frame, "normal") ? "" : " --normal",
             render_source(frame, "depth") || render_source(frame, "position") ? "" : " --depth");
    if (!*flags)
        return;
    const char *renderer = lobecl_frame_describe(frame)->renderer;
    size_t row = 0;
    while (renderer && row < COUNT_OF(SETTINGS) && strcmp(SETTINGS[row].renderer, renderer) != 0)
        row++;
    row = row < COUNT_OF(SETTINGS) ? row : 0;
    char text[256];
    snprintf(text, sizeof text, "for more guides, give%s; or in %s, %s", flags,
             SETTINGS[row].renderer, SETTINGS[row].setting);
    console_log(NULL, LOBECL_LOG_INFO, text);
}

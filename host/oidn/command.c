/* oidnDenoise: files through the drop-in library, with the flags of Intel's example program of that
 * name. Godot runs it on its lightmaps. */
#include "base/startup.h"
#include "oidn/api.h"

#include <glib.h>
#include <lobecl/lobecl_io.h>
#include <math.h>
#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USAGE_STATUS = 2 };

static char *hdr_path, *ldr_path, *directional_path, *albedo_path, *normal_path, *output_path;
static char *filter_type, *device_name, *quality_name;
static int is_srgb, has_clean_guides, max_memory_mb = -1, verbosity;
static float input_scale = NAN;

static const struct poptOption FLAGS[] = {
    {"hdr", 0, POPT_ARG_STRING, &hdr_path, 0, "colour of any brightness", "FILE"},
    {"ldr", 0, POPT_ARG_STRING, &ldr_path, 0, "colour from 0 to 1", "FILE"},
    {"dir", 0, POPT_ARG_STRING, &directional_path, 0, "a lightmap from -1 to 1", "FILE"},
    {"alb", 0, POPT_ARG_STRING, &albedo_path, 0, "albedo; alone, it is prefiltered", "FILE"},
    {"nrm", 0, POPT_ARG_STRING, &normal_path, 0, "normals; alone, they are prefiltered", "FILE"},
    {"output", 'o', POPT_ARG_STRING, &output_path, 0, "the result", "FILE"},
    {"filter", 'f', POPT_ARG_STRING, &filter_type, 0, "default: RT", "RT|RTLightmap"},
    {"quality", 'q', POPT_ARG_STRING, &quality_name, 0, "default: high", "fast|balanced|high"},
    {"device", 'd', POPT_ARG_STRING, &device_name, 0, "both words mean the best", "default|cpu|N"},
    {"srgb", 0, POPT_ARG_NONE, &is_srgb, 0, "the floats of --ldr have the sRGB curve", NULL},
    {"is", 0, POPT_ARG_FLOAT, &input_scale, 0, "brings the input into its range", "FACTOR"},
    {"clean_aux", 0, POPT_ARG_NONE, &has_clean_guides, 0, "the guides have no noise", NULL},
    {"maxmem", 0, POPT_ARG_INT, &max_memory_mb, 0, "device memory to aim for", "MEGABYTES"},
    {"verbose", 'v', POPT_ARG_INT, &verbosity, 0, "1 for warnings, 2 for times", "LEVEL"},
    {"help", 'h', POPT_ARG_NONE, NULL, 'h', "show this help", NULL},
    POPT_TABLEEND,
};

static bool refuse(const char *message)
{
    fprintf(stderr, "oidnDenoise: error: %s\n", message);
    return false;
}

static bool file_succeeded(lobecl_status status)
{
    return status == LOBECL_OK || refuse(lobecl_last_error());
}

static bool device_succeeded(OidnDevice *device)
{
    const char *message;
    return oidnGetDeviceError(device, &message) == OIDN_OK || refuse(message);
}

static OidnDevice *open_device(void)
{
    static const char *const TYPES[] = {"default", "cpu", "sycl", "cuda", "hip", "metal"};
    const char *name = device_name ? device_name : TYPES[OIDN_ANY_DEVICE];
    int type = OIDN_METAL;
    while (type >= 0 && g_ascii_strcasecmp(name, TYPES[type]) != 0)
        type--;
    gint64 index = 0;
    if (type < 0 && !g_ascii_string_to_signed(name, 10, 0, G_MAXINT, &index, NULL)) {
        refuse("--device: expected default, cpu or a number from lobecl devices");
        return NULL;
    }
    OidnDevice *device = type < 0 ? oidnNewDeviceByID((int)index) : oidnNewDevice(type);
    if (!device_succeeded(NULL))
        return NULL;
    oidnSetDeviceInt(device, "verbose", verbosity);
    oidnCommitDevice(device);
    return device;
}

/* Each name may be cut short, as to its first letter. */
static bool set_quality(OidnFilter *filter)
{
    static const char *const NAMES[] = {"fast", "balanced", "high", "default"};
    for (int i = 0; quality_name && *quality_name && i < (int)G_N_ELEMENTS(NAMES); i++) {
        if (g_str_has_prefix(NAMES[i], quality_name)) {
            oidnSetFilterInt(filter, "quality", MIN(OIDN_FAST + i, OIDN_HIGH));
            return true;
        }
    }
    return !quality_name || refuse("--quality: expected fast, balanced or high");
}

static void set_image(OidnFilter *filter, const char *key, const float *pixels,
                      const lobecl_layout *layout)
{
    oidnSetSharedFilterImage(filter, key, (void *)pixels, OIDN_FLOATS + MIN(layout->channels, 3),
                             layout->width, layout->height, 0, layout->channels * sizeof(float), 0);
}

static bool set_guide(OidnFilter *filter, lobecl_frame *frame, const char *role, const char *path)
{
    const float *pixels;
    lobecl_layout layout;
    if (!file_succeeded(lobecl_frame_assign(frame, role, path, NULL)) ||
        !file_succeeded(lobecl_frame_read(frame, role, &pixels, &layout)))
        return false;
    set_image(filter, role, pixels, &layout);
    return true;
}

static void run_in_place(OidnFilter *filter, const char *role, float *pixels,
                         const lobecl_layout *layout)
{
    set_image(filter, role, pixels, layout);
    set_image(filter, "output", pixels, layout);
    oidnCommitFilter(filter);
    oidnExecuteFilter(filter);
}

/* Godot passes the signed harmonics of a directional lightmap as HDR light, whose negative values
 * would become 0. Their positive and negative parts are light, so those are denoised apart. */
static void run_on_lightmap(OidnFilter *filter, float *pixels, size_t count,
                            const lobecl_layout *layout)
{
    float *negative = g_new(float, count);
    bool is_signed = false;
    for (size_t i = 0; i < count; i++) {
        is_signed |= pixels[i] < 0;
        negative[i] = pixels[i] < 0 ? -pixels[i] : 0;
        pixels[i] = pixels[i] < 0 ? 0 : pixels[i];
    }
    run_in_place(filter, "color", pixels, layout);
    if (is_signed)
        run_in_place(filter, "color", negative, layout);
    for (size_t i = 0; i < count; i++)
        pixels[i] -= negative[i];
    g_free(negative);
}

static bool denoise(OidnDevice *device, OidnFilter *filter, lobecl_frame *frame, const char *role)
{
    const bool is_lightmap = g_strcmp0(filter_type, "RTLightmap") == 0;
    if (is_lightmap) {
        oidnSetFilterBool(filter, "directional", directional_path != NULL);
    } else {
        /* A file that is known to have a curve is read as linear values. */
        const bool is_decoded = strcmp(lobecl_frame_pass_at(frame, 0)->curve, "linear") != 0;
        oidnSetFilterBool(filter, "hdr", hdr_path != NULL);
        oidnSetFilterBool(filter, "srgb", is_srgb && !is_decoded);
        oidnSetFilterBool(filter, "cleanAux", has_clean_guides);
    }
    oidnSetFilterFloat(filter, "inputScale", input_scale);
    oidnSetFilterInt(filter, "maxMemoryMB", max_memory_mb);
    const float *noisy;
    lobecl_layout layout;
    if (!set_quality(filter) || (albedo_path && !set_guide(filter, frame, "albedo", albedo_path)) ||
        (normal_path && !set_guide(filter, frame, "normal", normal_path)) ||
        !file_succeeded(lobecl_frame_read(frame, role, &noisy, &layout)))
        return false;

    const size_t count = (size_t)layout.width * layout.height * layout.channels;
    float *pixels = g_memdup2(noisy, count * sizeof *pixels);
    if (is_lightmap && hdr_path)
        run_on_lightmap(filter, pixels, count, &layout);
    else
        run_in_place(filter, role, pixels, &layout);
    const bool done = device_succeeded(device) &&
                      file_succeeded(lobecl_image_write(output_path, pixels, &layout, frame, 1));
    g_free(pixels);
    return done;
}

static bool run(void)
{
    const char *color = hdr_path ? hdr_path : ldr_path ? ldr_path : directional_path;
    const char *path = color ? color : albedo_path ? albedo_path : normal_path;
    const char *role = color ? "color" : albedo_path ? "albedo" : "normal";
    lobecl_frame *frame;
    if (!file_succeeded(lobecl_image_check_path(output_path)) ||
        !file_succeeded(lobecl_frame_open(path, NULL, NULL, &frame)))
        return false;
    OidnDevice *device = open_device();
    OidnFilter *filter = device ? oidnNewFilter(device, filter_type ? filter_type : "RT") : NULL;
    const bool done = device && device_succeeded(device) && denoise(device, filter, frame, role);
    if (filter)
        oidnReleaseFilter(filter);
    if (device)
        oidnReleaseDevice(device);
    lobecl_frame_close(frame);
    return done;
}

static bool check_usage(poptContext parser, int code)
{
    const char *stray = code < -1 ? poptBadOption(parser, 0) : poptPeekArg(parser);
    if (stray) {
        char *message = g_strdup_printf("%s: %s (see oidnDenoise --help)", stray,
                                        code < -1 ? poptStrerror(code) : "unexpected word");
        refuse(message);
        g_free(message);
        return false;
    }
    const int colors = !!hdr_path + !!ldr_path + !!directional_path;
    if (colors > 1 || (!colors && !albedo_path == !normal_path))
        return refuse("give one of --hdr, --ldr and --dir, or to prefilter, --alb or --nrm alone");
    if (directional_path && g_strcmp0(filter_type, "RTLightmap") != 0)
        return refuse("--dir needs --filter RTLightmap");
    return output_path || refuse("--output is missing");
}

int main(int count, char **words)
{
    lcl_command_start();
    poptContext parser =
        poptGetContext(NULL, count, (const char **)words, FLAGS, POPT_CONTEXT_NO_EXEC);
    const int code = poptGetNextOpt(parser);
    int status = EXIT_SUCCESS;
    if (code == 'h') {
        puts("lobecl's stand-in for the oidnDenoise of Intel Open Image Denoise.");
        poptPrintHelp(parser, stdout, 0);
    } else {
        status = !check_usage(parser, code) ? USAGE_STATUS : run() ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    poptFreeContext(parser);
    return status;
}

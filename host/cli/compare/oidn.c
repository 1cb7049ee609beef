#include "oidn.h"

#include "base/system.h"
#include "report.h"

#include <glib.h>
#include <string.h>

#ifdef _WIN32
#define USUAL_FILE "OpenImageDenoise.dll"
#define LOADER_ERROR "Windows cannot load it"
#else
#include <dlfcn.h>
#define LOADER_ERROR dlerror()
#ifdef __APPLE__
#define USUAL_FILE "libOpenImageDenoise.2.dylib"
#else
#define USUAL_FILE "libOpenImageDenoise.so.2"
#endif
#endif

/* The numbers and functions that the manual of Open Image Denoise 2 defines. */
enum { BEST_DEVICE = 0, CPU_DEVICE = 1, RGB_FLOATS = 3, QUALITY_FAST = 4, QUALITY_HIGH = 6 };
enum { FIRST_VERSION_WITH_FAST = 20300 };

// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(void *, NewDevice, (int type))                                                               \
    X(void, CommitDevice, (void *device))                                                          \
    X(void, ReleaseDevice, (void *device))                                                         \
    X(int, GetDeviceInt, (void *device, const char *key))                                          \
    X(int, GetDeviceError, (void *device, const char **message))                                   \
    X(void *, NewBuffer, (void *device, size_t bytes))                                             \
    X(void, WriteBuffer, (void *buffer, size_t offset, size_t bytes, const void *from))            \
    X(void, ReadBuffer, (void *buffer, size_t offset, size_t bytes, void *to))                     \
    X(void, ReleaseBuffer, (void *buffer))                                                         \
    X(void *, NewFilter, (void *device, const char *type))                                         \
    X(void, SetFilterImage, (void *filter, const char *key, void *buffer, int format,              \
                             size_t width, size_t height, size_t offset, size_t pixel_stride,      \
                             size_t row_stride))                                                   \
    X(void, SetFilterBool, (void *filter, const char *key, bool value))                            \
    X(void, SetFilterInt, (void *filter, const char *key, int value))                              \
    X(void, CommitFilter, (void *filter))                                                          \
    X(void, ExecuteFilter, (void *filter))                                                         \
    X(void, ReleaseFilter, (void *filter))
/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types */
#define DECLARE(result, name, parameters) result (*name) parameters;
#define LOAD(result, name, parameters)                                                             \
    oidn->name = (result (*) parameters)find_function(library, "oidn" #name, &missing);
/* NOLINTEND(bugprone-macro-parentheses) */
// clang-format on

struct OidnMode {
    const char *name;
    int quality;
    bool prefilters; /* denoises the guides first, as Blender has it do */
};

enum { ALBEDO, NORMAL, COLOR, OUTPUT, IMAGE_COUNT };
static const char *const IMAGE_NAMES[IMAGE_COUNT] = {"albedo", "normal", "color", "output"};

struct Oidn {
    FUNCTIONS(DECLARE)
    void *device;
    /* Of the bound frame: */
    lobecl_layout layout;
    size_t bytes; /* of each image */
    float *inputs[OUTPUT], *pixels;
    void *buffers[IMAGE_COUNT];
    void *filters[OUTPUT]; /* of each input, in the order in which they run */
};

const OidnMode *oidn_mode(const char *name)
{
    static const OidnMode MODES[] = {{"oidn", QUALITY_HIGH, false},
                                     {"oidn-fast", QUALITY_FAST, false},
                                     {"oidn-best", QUALITY_HIGH, true}};
    for (size_t i = 0; i < COUNT_OF(MODES); i++)
        if (g_strcmp0(MODES[i].name, name) == 0)
            return &MODES[i];
    return NULL;
}

static AnyFunction find_function(void *library, const char *name, const char **missing)
{
    const AnyFunction function = lcl_library_function(library, name);
    if (!function)
        *missing = name;
    return function;
}

static bool has_succeeded(const Oidn *oidn)
{
    const char *message = NULL;
    return !oidn->GetDeviceError(oidn->device, &message) ||
           REFUSE("Open Image Denoise: %s", message ? message : "it failed");
}

/* Our drop-in has the same file name and functions, but it signs its error messages. */
static bool is_drop_in(const Oidn *oidn)
{
    const char *message = NULL;
    oidn->NewFilter(oidn->device, "a type that does not exist");
    return oidn->GetDeviceError(oidn->device, &message) && message &&
           g_str_has_prefix(message, "lobecl:");
}

bool oidn_open(const char *file, bool wants_gpu, Oidn **out)
{
    Oidn *oidn = *out = g_new0(Oidn, 1);
    const char *missing = NULL;
    file = file ? file : USUAL_FILE;
    void *library = lcl_library_open(file);
    if (!library)
        return REFUSE("cannot load %s (%s): install Open Image Denoise 2, or name its library "
                      "with --oidn-library",
                      file, LOADER_ERROR);
    FUNCTIONS(LOAD)
    if (missing)
        return REFUSE("%s is not Open Image Denoise 2: it lacks %s", file, missing);
    oidn->device = oidn->NewDevice(wants_gpu ? BEST_DEVICE : CPU_DEVICE);
    /* The library loads a module for each kind of device, and passes over any that fails. */
    if (!oidn->device)
        return REFUSE("%s finds no device. If it came with a C++ runtime of its own, as Conda's "
                      "does, put its folder on the library path, such as LD_LIBRARY_PATH",
                      file);
    oidn->CommitDevice(oidn->device);
    if (!has_succeeded(oidn))
        return false;
    if (is_drop_in(oidn))
        return REFUSE("%s is lobecl's own drop-in: name Intel's library with --oidn-library", file);
    if (wants_gpu && oidn->GetDeviceInt(oidn->device, "type") == CPU_DEVICE)
        console_warning("Open Image Denoise has no GPU here, so its times are the CPU's");
    return true;
}

void oidn_close(Oidn *oidn)
{
    if (oidn && oidn->device) {
        oidn_unbind(oidn);
        oidn->ReleaseDevice(oidn->device);
    }
    g_free(oidn);
}

void oidn_describe(const Oidn *oidn, const OidnMode *mode, cJSON *parameters)
{
    const int number = oidn->GetDeviceInt(oidn->device, "version");
    char version[40];
    g_snprintf(version, sizeof version, "%d.%d.%d", number / 10000, number / 100 % 100,
               number % 100);
    json_add_text(parameters, "version", version);
    json_add_text(parameters, "device",
                  oidn->GetDeviceInt(oidn->device, "type") == CPU_DEVICE ? "cpu" : "gpu");
    json_add_text(parameters, "quality", mode->quality == QUALITY_FAST ? "fast" : "high");
    json_add_text(parameters, "prefilter", mode->prefilters ? "on" : "off");
}

/* Does nothing if the frame lacks the role, or the image is there already. */
static bool take_input(Oidn *oidn, lobecl_frame *frame, const char *role, int image)
{
    FloatImage pass = {0};
    if (!oidn->inputs[image] &&
        !succeeded(lobecl_frame_read(frame, role, &pass.data, &pass.layout)))
        return false;
    if (!pass.data)
        return true;
    oidn->layout = pass.layout;
    oidn->bytes = image_pixels(&pass) * 3 * sizeof(float);
    if (!(oidn->inputs[image] = g_try_malloc(oidn->bytes)))
        return REFUSE("out of memory");
    for (size_t i = 0; i < 3 * image_pixels(&pass); i++)
        oidn->inputs[image][i] = image_sample(&pass, i / 3, i % 3);
    return true;
}

static void set_image(const Oidn *oidn, void *filter, int role, int image)
{
    if (oidn->buffers[image])
        oidn->SetFilterImage(filter, IMAGE_NAMES[role], oidn->buffers[image], RGB_FLOATS,
                             oidn->layout.width, oidn->layout.height, 0, 0, 0);
}

/* A guide is denoised in place. */
static void add_filter(Oidn *oidn, const OidnMode *mode, int image)
{
    void *filter = oidn->filters[image] = oidn->NewFilter(oidn->device, "RT");
    set_image(oidn, filter, image, image);
    set_image(oidn, filter, OUTPUT, image == COLOR ? OUTPUT : image);
    if (image == COLOR) {
        set_image(oidn, filter, ALBEDO, ALBEDO);
        set_image(oidn, filter, NORMAL, NORMAL);
        oidn->SetFilterBool(filter, "hdr", true);
        oidn->SetFilterBool(filter, "cleanAux", mode->prefilters && oidn->inputs[ALBEDO]);
    }
    oidn->SetFilterInt(filter, "quality", mode->quality);
    oidn->CommitFilter(filter);
}

bool oidn_bind(Oidn *oidn, const OidnMode *mode, lobecl_frame *frame, float *pixels)
{
    oidn_unbind(oidn);
    oidn->pixels = pixels;
    if (mode->quality == QUALITY_FAST &&
        oidn->GetDeviceInt(oidn->device, "version") < FIRST_VERSION_WITH_FAST)
        return REFUSE("%s needs Open Image Denoise 2.3 or later", mode->name);
    if (!take_input(oidn, frame, "color", COLOR) || !take_input(oidn, frame, "albedo", ALBEDO))
        return false;
    /* It takes normals only with an albedo, and prefers those that see through glass. */
    if (oidn->inputs[ALBEDO] && !(take_input(oidn, frame, "followed-normal", NORMAL) &&
                                  take_input(oidn, frame, "normal", NORMAL)))
        return false;
    for (int image = 0; image < IMAGE_COUNT; image++)
        if (image == OUTPUT || oidn->inputs[image])
            oidn->buffers[image] = oidn->NewBuffer(oidn->device, oidn->bytes);
    for (int image = mode->prefilters ? 0 : COLOR; image < OUTPUT; image++)
        if (oidn->inputs[image])
            add_filter(oidn, mode, image);
    return has_succeeded(oidn);
}

bool oidn_run(const Oidn *oidn, double *device_ms)
{
    for (int image = 0; image < OUTPUT; image++)
        if (oidn->inputs[image])
            oidn->WriteBuffer(oidn->buffers[image], 0, oidn->bytes, oidn->inputs[image]);
    const double start = now_ms();
    for (int image = 0; image < OUTPUT; image++)
        if (oidn->filters[image])
            oidn->ExecuteFilter(oidn->filters[image]);
    *device_ms = now_ms() - start;
    oidn->ReadBuffer(oidn->buffers[OUTPUT], 0, oidn->bytes, oidn->pixels);
    return has_succeeded(oidn);
}

void oidn_unbind(Oidn *oidn)
{
    for (int image = 0; image < OUTPUT; image++) {
        g_clear_pointer(&oidn->filters[image], oidn->ReleaseFilter);
        g_clear_pointer(&oidn->inputs[image], g_free);
    }
    for (int image = 0; image < IMAGE_COUNT; image++)
        g_clear_pointer(&oidn->buffers[image], oidn->ReleaseBuffer);
}

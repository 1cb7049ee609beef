/* lobecl: denoising of renders on any OpenCL device.
 *
 * Filters, options and image roles are named by strings, so new ones leave the ABI alone. Strings
 * are UTF-8. Structs that the library returns only ever gain fields at their end. One thread at a
 * time may use a context and its filters; contexts share nothing. The library never prints or
 * exits. docs/library.md has an example, and docs/inputs.md defines every image. */
#ifndef LOBECL_H
#define LOBECL_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(LOBECL_BUILDING)
#define LOBECL_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define LOBECL_API __attribute__((visibility("default")))
#else
#define LOBECL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The version of these headers. The build reads it from here. */
#define LOBECL_VERSION_MAJOR 0
#define LOBECL_VERSION_MINOR 1
#define LOBECL_VERSION_PATCH 0

/* The version of the library in use, as "MAJOR.MINOR.PATCH". */
LOBECL_API const char *lobecl_version(void);

/* ---- Errors and messages ---- */

typedef int32_t lobecl_status;
enum {
    LOBECL_OK = 0,
    LOBECL_ERROR_ARGUMENT = 1,      /* a bad name, value, layout or order of calls */
    LOBECL_ERROR_MISSING_INPUT = 2, /* the job cannot be done without an image or a view */
    LOBECL_ERROR_NO_DEVICE = 3,     /* no OpenCL loader, driver or matching device */
    LOBECL_ERROR_DEVICE = 4,        /* every allowed device failed to build, allocate or run */
    LOBECL_ERROR_MEMORY = 5,        /* host memory ran out */
    LOBECL_ERROR_FILE = 6,          /* a file is missing, damaged, unsupported or unwritable */
    LOBECL_ERROR_LIMIT = 7,         /* an image is too large, or max-memory is too small */
    LOBECL_ERROR_CANCELLED = 8,     /* by the progress callback */
};

/* One line that names the cause of this thread's latest failure. It is valid until the thread next
 * calls the library. */
LOBECL_API const char *lobecl_last_error(void);

enum {
    LOBECL_LOG_WARNING = 0, /* the result is weaker than it could be, or not what was asked */
    LOBECL_LOG_INFO = 1,    /* a decision made for the user, such as the source of the view */
    LOBECL_LOG_DEBUG = 2,   /* builds, cache hits and whole compiler logs */
};

/* Called on the thread that called the library. `message` has no final newline. */
typedef void (*lobecl_log_fn)(void *user, int32_t level, const char *message);

/* ---- Images ---- */

enum { LOBECL_MAX_SIDE = 65536, LOBECL_MAX_PIXELS = 16384 * 16384 };

enum { LOBECL_FLOAT32 = 0, LOBECL_FLOAT16 = 1 };

/* Where an image's samples lie, relative to the first channel of its top left pixel. Strides are
 * in bytes and may be negative; 0 means tightly packed, channels interleaved. */
typedef struct lobecl_layout {
    uint32_t struct_size; /* sizeof(lobecl_layout) */
    uint32_t sample_type;
    uint32_t width, height;
    uint32_t channels; /* 1 to 4 */
    uint32_t flags;    /* none is defined: 0 */
    int64_t channel_stride, pixel_stride, row_stride;
} lobecl_layout;

/* The layout of tightly packed floats, top row first. */
static inline lobecl_layout lobecl_packed_layout(uint32_t width, uint32_t height, uint32_t channels)
{
    lobecl_layout layout = {
        sizeof(lobecl_layout), LOBECL_FLOAT32, width, height, channels, 0, 0, 0, 0};
    return layout;
}

/* ---- Devices ---- */

typedef struct lobecl_context lobecl_context;

enum { LOBECL_DEVICE_GPU = 0, LOBECL_DEVICE_CPU = 1, LOBECL_DEVICE_OTHER = 2 };

typedef struct lobecl_device_info {
    uint32_t index; /* devices are numbered from 0, best first */
    uint32_t type;
    const char *name, *vendor, *platform, *driver;
    uint32_t compute_units;
    uint64_t memory_bytes;
    /* How the auto filter's network is to run, such as "portable kernels": the fastest way that the
     * tuning allowed, and that had not failed its check, when the context was made. */
    const char *network;
} lobecl_device_info;

/* `device` is "auto" (or NULL), "gpu", "cpu" or a device's index. When a device fails, work moves
 * to the next one that the choice allows, with a warning. `log` may be NULL. */
LOBECL_API lobecl_status lobecl_context_create(const char *device, lobecl_log_fn log, void *user,
                                               lobecl_context **out);
/* Destroy its filters first. NULL is allowed. */
LOBECL_API void lobecl_context_destroy(lobecl_context *context);
/* Lists every usable device of the machine, whether or not it was chosen. NULL past the last. */
LOBECL_API const lobecl_device_info *lobecl_context_device_at(const lobecl_context *context,
                                                              size_t index);
/* The device that work now goes to. */
LOBECL_API const lobecl_device_info *lobecl_context_device(const lobecl_context *context);

/* Allocates host memory that the device in use copies to and from several times faster than
 * ordinary memory. It lasts until it is freed or the context is destroyed. If this fails with
 * LOBECL_ERROR_MEMORY, use ordinary memory. Finish a started run before freeing its images. Freeing
 * NULL is allowed. */
LOBECL_API lobecl_status lobecl_context_allocate_pinned(lobecl_context *context, size_t size,
                                                        void **out);
LOBECL_API void lobecl_context_free_pinned(lobecl_context *context, void *memory);

/* For benchmarks: measures the most multiply-adds that the device in use can do in a second, and
 * the most bytes that it can read and write. */
LOBECL_API lobecl_status lobecl_context_measure_limits(lobecl_context *context,
                                                       double *operations_per_s,
                                                       double *bytes_per_s);

/* For self-tests: sends a pattern through each way in which images travel to, within and from the
 * device in use. LOBECL_ERROR_DEVICE if it comes back changed. */
LOBECL_API lobecl_status lobecl_context_check_transfers(lobecl_context *context);

/* A tuning says how the kernels' loops are laid out on the device in use, in the words that
 * docs/devices.md defines; "" is the built-in tuning. No tuning changes a picture beyond rounding.
 * Keeping it stores it on disk, for this user's later contexts on the same device and driver. */
LOBECL_API const char *lobecl_context_tuning(const lobecl_context *context);
LOBECL_API lobecl_status lobecl_context_set_tuning(lobecl_context *context, const char *tuning);
LOBECL_API lobecl_status lobecl_context_keep_tuning(lobecl_context *context);

/* ---- Filters and their options ---- */

typedef struct lobecl_filter lobecl_filter;

typedef struct lobecl_filter_info {
    const char *name, *summary;
} lobecl_filter_info;

enum {
    LOBECL_OPTION_NUMBER = 0,
    LOBECL_OPTION_INTEGER = 1,
    LOBECL_OPTION_CHOICE = 2,
    LOBECL_OPTION_PATH = 3, /* of a file, which is read when the option is set */
    LOBECL_OPTION_SIZE = 4, /* in bytes; as text it may end in K, M, G or T */
};

typedef struct lobecl_option_info {
    const char *key, *help;
    const char *default_value; /* "auto" where the filter or the frame decides */
    const char *choices;       /* "a|b|c" for a choice, else NULL */
    uint32_t type;
    double minimum, maximum; /* of a number or integer */
} lobecl_option_info;

/* Both give NULL past the last. A NULL `filter` lists the options of all filters. */
LOBECL_API const lobecl_filter_info *lobecl_filter_at(size_t index);
LOBECL_API const lobecl_option_info *lobecl_option_at(const char *filter, size_t index);
/* The roles that lobecl_filter_input takes, "color" first; NULL past the last. */
LOBECL_API const char *lobecl_role_at(size_t index);

/* A NULL `name` gives the default filter, which is lobecl_filter_at(0). Beside the listed
 * filters there is "custom", which needs the option "weight-file". */
LOBECL_API lobecl_status lobecl_filter_create(lobecl_context *context, const char *name,
                                              lobecl_filter **out);
LOBECL_API void lobecl_filter_destroy(lobecl_filter *filter);

/* An unknown key, a key that this filter ignores and a value out of range are errors. Numbers in
 * text use a decimal point whatever the locale. */
LOBECL_API lobecl_status lobecl_filter_set(lobecl_filter *filter, const char *key,
                                           const char *value);
LOBECL_API lobecl_status lobecl_filter_set_number(lobecl_filter *filter, const char *key,
                                                  double value);
/* Lists the parameters of the filter's weight file, which are set as options are. NULL past the
 * last. They are valid until the option "weight-file" is set again. */
LOBECL_API const lobecl_option_info *lobecl_filter_parameter_at(const lobecl_filter *filter,
                                                                size_t index);

/* A perspective camera. It looks down its -z axis, with +y up and +x right. */
typedef struct lobecl_camera {
    uint32_t struct_size;       /* sizeof(lobecl_camera) */
    uint32_t flags;             /* none is defined: 0 */
    double fov_x, fov_y;        /* degrees across the image; one may be 0, for square pixels */
    double camera_to_world[16]; /* row-major, column vectors; all 0 when unknown */
    /* For a crop or a shifted lens: how far the image's centre lies right of and above the axis, in
     * the image's widths and heights. The angles are those that it would span if centred. */
    double shift_x, shift_y;
} lobecl_camera;

/* Gives the view to filters that need one, which would otherwise solve it from the position image.
 * NULL removes the camera. */
LOBECL_API lobecl_status lobecl_filter_set_camera(lobecl_filter *filter,
                                                  const lobecl_camera *camera);

/* Binds an image to a role. Its memory must stay valid while it is bound; NULL `data` unbinds it.
 * Inputs: "color", and optionally "albedo", "normal", "depth", "position", "roughness",
 * "variance", "diffuse", "diffuse-albedo", "specular-albedo", "emission", "followed-normal",
 * "motion", "charts", "transmission-albedo", "moment1", "moment2", "moment3" and "sample-count".
 * Outputs: "color", which may be the input's memory, and optionally "weight". */
LOBECL_API lobecl_status lobecl_filter_input(lobecl_filter *filter, const char *role,
                                             const void *data, const lobecl_layout *layout);
LOBECL_API lobecl_status lobecl_filter_output(lobecl_filter *filter, const char *role, void *data,
                                              const lobecl_layout *layout);

/* Binds a light layer and its output, which may be the same memory. Layers that add up to the
 * colour still do afterwards. The auto filter denoises each as a picture of its own, unless the
 * option "layer-weights" is "shared"; the others give each the colour's weights. Diffuse and
 * specular light are then not filtered apart. If the output has a fourth channel, it gets the
 * result's alpha. `index` counts from 0 without gaps. A NULL `input` unbinds that layer and all
 * later ones. */
LOBECL_API lobecl_status lobecl_filter_layer(lobecl_filter *filter, size_t index, const void *input,
                                             const lobecl_layout *input_layout, void *output,
                                             const lobecl_layout *output_layout);

/* Checks the bindings, builds kernels and allocates device memory. lobecl_filter_run does it too
 * when needed; call this to choose when the cost is paid. */
LOBECL_API lobecl_status lobecl_filter_commit(lobecl_filter *filter);
/* Filters one frame, and returns when the outputs are written. */
LOBECL_API lobecl_status lobecl_filter_run(lobecl_filter *filter);

/* A run in two halves: the start returns while the device works, and the finish waits for the
 * outputs. Two or three filters that take turns keep the device busy, because one's images move
 * while another's kernels run. Between the two calls, leave the bound memory alone; the filter
 * refuses to be set, bound or run. With a progress function, the start does all the work. */
LOBECL_API lobecl_status lobecl_filter_start(lobecl_filter *filter);
LOBECL_API lobecl_status lobecl_filter_finish(lobecl_filter *filter);

/* Called on the caller's thread after each kernel, with the share of the run that is done, which
 * rises to 1. Return 0 to go on, or anything else to cancel the run. */
typedef int (*lobecl_progress_fn)(void *user, double share);
/* A NULL `function` removes it. */
LOBECL_API lobecl_status lobecl_filter_set_progress(lobecl_filter *filter,
                                                    lobecl_progress_fn function, void *user);

/* ---- Animation ---- */

/* Filters the bound inputs as the frame of this number, and remembers that frame. It draws on the
 * remembered frames within the option "temporal-radius", as far as their numbers have no gap. */
LOBECL_API lobecl_status lobecl_filter_run_frame(lobecl_filter *filter, int32_t number);
/* The same in two halves, of which lobecl_filter_finish is the second. The frames are merged within
 * the start, which returns while the result is filtered and downloaded. */
LOBECL_API lobecl_status lobecl_filter_start_frame(lobecl_filter *filter, int32_t number);
/* Remembers the bound inputs as that frame, so that earlier frames can draw on it. It needs no
 * outputs. Bind the same inputs again when the frame itself is run. Frames more than twice the
 * radius away from this one are forgotten. */
LOBECL_API lobecl_status lobecl_filter_remember(lobecl_filter *filter, int32_t number);
/* Frames draw only on frames that were remembered under the same tag, which is 0 at first. Change
 * it when frames stop matching in a way that the bindings do not show: at a cut, when the layers
 * change their meaning, or when a cropped region moves. */
LOBECL_API lobecl_status lobecl_filter_set_tag(lobecl_filter *filter, uint64_t tag);
/* Forgets all frames, and frees their memory. It does nothing to a NULL filter, or between
 * lobecl_filter_start_frame and the finish. */
LOBECL_API void lobecl_filter_forget(lobecl_filter *filter);

/* ---- The latest run ---- */

typedef struct lobecl_step_info {
    const char *name;
    double device_ms;   /* summed over the tiles; on a GPU, 0 unless the tuning has times_steps=1 */
    const char *kernel; /* the path of its source under kernels/ */
    /* The least that its formula needs, in the units of lobecl_context_measure_limits; 0 if that is
     * not known. */
    double operations, bytes;
} lobecl_step_info;

typedef struct lobecl_run_info {
    double device_ms;    /* from the first kernel to the last, less the transfers between them */
    uint64_t peak_bytes; /* all device buffers, copies of inputs and outputs included */
    uint64_t bad_pixels; /* pixels where an input held NaN or infinity */
    const char *network; /* how the network ran, as in lobecl_device_info; NULL if none did */
} lobecl_run_info;

/* These describe the latest run, and are valid until the filter's next call. They give NULL before
 * a run has succeeded, and past the last step. */
LOBECL_API const lobecl_run_info *lobecl_filter_last_run(const lobecl_filter *filter);
LOBECL_API const lobecl_step_info *lobecl_filter_step_at(const lobecl_filter *filter, size_t index);

#ifdef __cplusplus
}
#endif
#endif

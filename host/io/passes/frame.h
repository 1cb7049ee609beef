/* The state behind lobecl_frame: its files, and the passes that come from them. */
#ifndef LOBECL_IO_FRAME_H
#define LOBECL_IO_FRAME_H

#include "io/passes/pass.h"

/* A layer that is filtered along with the colour. */
typedef struct Light {
    Pass product; /* the layer, times its tint */
    Pass tint;    /* the colour that the renderer keeps apart; without an input if there is none */
    lobecl_light_info info;
} Light;

struct lobecl_frame {
    Log log;
    Resources resources;
    const lobecl_frame *origin; /* whose open files it shares; may be NULL */
    Input *inputs;              /* the main file first */
    Pass passes[ROLE_COUNT];
    Pass denoised; /* the renderer's own result; it has an input only while it is examined */
    Pass straight; /* the colour without its alpha; it has an input only if a job asks for it */
    Light **lights;
    size_t light_count;
    char **view_layers;
    size_t view_layer_count;
    int eyes[MAX_EYES]; /* those of the main file's that have a colour */
    size_t eye_count;
    const ImageFile *color_file; /* these two give the windows that all passes are aligned to */
    int color_part;
    const lobecl_frame *color_source; /* whose colour space outputs get; NULL for its own */
    lobecl_frame_info info;
    lobecl_camera camera; /* struct_size is 0 if there is none */
    bool camera_is_given;
};

/* Opens a file, as lcl_image_file_open takes it. The first one is the main file. */
lobecl_status lcl_frame_add_input(lobecl_frame *frame, const char *name, const void *bytes,
                                  size_t size, Input **out);
/* The file at `path`, which is opened if it is new; NULL stands for the main file. */
lobecl_status lcl_frame_input(lobecl_frame *frame, const char *path, Input **out);

/* Every pass, present or not: the roles', `denoised`, `straight`, then the lights'. NULL past the
 * last. */
Pass *lcl_frame_pass(lobecl_frame *frame, size_t index);
/* NULL if there is none of that name. One that is spelt just so comes first. */
const char *lcl_frame_view_layer(const lobecl_frame *frame, Span name);
/* Sets the data window, and frees the images of all passes. */
void lcl_frame_take_window(lobecl_frame *frame, Window data);
void lcl_frame_drop_lights(lobecl_frame *frame);

/* Where the colour's data window lies, counted from the corner of the part's. False if the two are
 * not images of one frame. */
bool lcl_frame_locate(const lobecl_frame *frame, const Part *part, Window *area);
/* Fails if the formula's pixels cannot be laid over the colour's. */
lobecl_status lcl_frame_check_fit(const lobecl_frame *frame, const Input *input,
                                  const Formula *formula, Role role);

#endif

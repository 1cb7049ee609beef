/* The state behind lobecl_frame. */
#ifndef LOBECL_IO_FRAME_H
#define LOBECL_IO_FRAME_H

#include "io/recognise.h"

/* A file of the frame, opened once however many passes come from it. */
typedef struct Input {
    Picture picture;
    Layers layers;
    Recognition found;
    struct Input *next;
} Input;

typedef struct Pass {
    Input *input; /* NULL if the frame lacks the role */
    Role role;
    Recipe recipe;
    bool assigned;   /* or taken away by the caller, rather than recognised */
    bool heeds_tags; /* its curve is the one that its file names, or implies */
    float *pixels;   /* NULL until read */
    lobecl_pass_info info;
    char source[1024];
} Pass;

/* A layer that is filtered along with the colour. */
typedef struct Light {
    Pass product; /* the layer, times its tint */
    Pass tint;    /* the colour that the renderer keeps apart; without an input if there is none */
    lobecl_light_info info;
} Light;

struct lobecl_frame {
    Log log;
    Input *inputs; /* the main file first */
    Pass passes[ROLE_COUNT];
    Pass denoised; /* the renderer's own result; it has an input only while it is examined */
    Light **lights;
    size_t light_count;
    char **view_layers;
    size_t view_layer_count;
    int eyes[MAX_EYES]; /* those of the main file's that have a colour */
    size_t eye_count;
    const Picture *color_picture; /* these two give the windows that all passes are aligned to */
    int color_part;
    const lobecl_frame *color_source; /* whose colour space outputs get; NULL for its own */
    lobecl_frame_info info;
    lobecl_camera camera; /* struct_size is 0 if there is none */
    bool camera_is_given;
};

/* Whether the pass is decoded by its picture's own curves, which its recipe knows nothing of. */
static inline bool lcl_pass_has_curves(const Pass *pass)
{
    return pass->heeds_tags && pass->input->picture.space.transfer == TRANSFER_CURVES;
}

/* frame.c. The file at `path`, which is opened if it is new; NULL stands for the main file. */
lobecl_status lcl_frame_input(lobecl_frame *frame, const char *path, Input **out);
/* Every pass, present or not: the roles', `denoised`, then the lights'. NULL past the last. */
Pass *lcl_frame_pass(lobecl_frame *frame, size_t index);
/* NULL if there is none of that name. One that is spelt just so comes first. */
const char *lcl_frame_view_layer(const lobecl_frame *frame, Span name);
/* Sets the data window, and forgets all pixels. */
void lcl_frame_take_window(lobecl_frame *frame, Window data);
/* Frees its pixels, which the next read loads again. */
void lcl_pass_forget(Pass *pass);

/* assign.c. Each role that the caller has not assigned gets what is recognised in the main file. */
void lcl_frame_take_recognised(lobecl_frame *frame);
/* Whether the frame lacks the role, and the caller has not ruled out one that is found for it. */
bool lcl_frame_is_open_to(const lobecl_frame *frame, Role role);
/* As lobecl_frame_assign, for one role alone. `encoding` holds unless the file tells of one. */
lobecl_status lcl_frame_take(lobecl_frame *frame, Role role, const char *path, const char *layer,
                             Encoding encoding);
void lcl_pass_set(const lobecl_frame *frame, Pass *pass, Role role, Input *input,
                  const Recipe *recipe);

/* load.c. As lobecl_frame_read. It reads every other unread pass of the file too, in one sweep. */
lobecl_status lcl_pass_read(lobecl_frame *frame, Pass *pass, const float **data,
                            lobecl_layout *layout);
/* Fails if the recipe's pixels cannot be laid over the colour's. */
lobecl_status lcl_frame_check_fit(const lobecl_frame *frame, const Input *input,
                                  const Recipe *recipe, Role role);

/* beauty.c. The layer that a result belongs in, if the colour is of the main file. */
Selection lcl_frame_beauty(const lobecl_frame *frame);

/* lights.c */
void lcl_frame_drop_lights(lobecl_frame *frame);

#endif

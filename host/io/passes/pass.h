/* A pass: an image that a formula computes from the channels of one file. */
#ifndef LOBECL_IO_PASS_H
#define LOBECL_IO_PASS_H

#include "base/image.h"
#include "io/passes/recognise.h"

/* A file of a frame, opened once however many passes come from it. */
typedef struct Input {
    ImageFile *file; /* `own_file`, or that of another frame */
    ImageFile own_file;
    bool is_main;
    FileLayers layers;
    Recognition found;
    struct Input *next;
} Input;

typedef struct Pass {
    Input *input; /* NULL if the frame lacks the pass */
    Role role;
    Formula formula;
    bool assigned;   /* or taken away by the caller, rather than recognised */
    bool heeds_tags; /* its curve is the one that its file names, or implies */
    Image image;     /* packed; without data until it is loaded */
    lobecl_pass_info info;
    char source[1024];
} Pass;

/* The pass must hold no image. */
void lcl_pass_set(Pass *pass, Role role, Input *input, const Formula *formula);
/* Renews `info` after a change to the formula. */
void lcl_pass_describe(Pass *pass);

static inline const ColorSpace *lcl_pass_space(const Pass *pass)
{
    return &lcl_formula_part(&pass->formula, pass->input->file)->space;
}

/* Whether the pass is decoded by its file's own curves, which its formula knows nothing of. */
static inline bool lcl_pass_has_curves(const Pass *pass)
{
    return pass->heeds_tags && lcl_pass_space(pass)->transfer == TRANSFER_CURVES;
}

/* What passes are loaded with. All zero gives floats from malloc, and uses every processor. */
typedef struct Resources {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
    int threads;
    bool allows_half; /* a pass that is just half channels of its file stays in halves */
} Resources;

/* A packed image, whose samples are undefined. */
lobecl_status lcl_image_allocate(const Resources *resources, Window size, int channels, bool half,
                                 Image *image);
/* An image without data is allowed. */
void lcl_image_free(const Resources *resources, Image *image);
/* Of a packed image. */
lobecl_layout lcl_image_layout(const Image *image);

#endif

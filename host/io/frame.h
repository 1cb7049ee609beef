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
    Recipe recipe;
    bool assigned; /* by the caller, rather than recognised */
    float *pixels; /* NULL until read */
    lobecl_pass_info info;
    char source[1024];
} Pass;

struct lobecl_frame {
    Log log;
    Input *inputs; /* the main file first */
    Pass passes[ROLE_COUNT];
    const Picture *color_picture; /* these two give the windows that all passes are aligned to */
    int color_part;
    lobecl_frame_info info;
    lobecl_camera camera; /* struct_size is 0 if there is none */
};

/* Fails if the recipe's pixels cannot be laid over the colour's. */
lobecl_status lcl_frame_check_fit(const lobecl_frame *frame, const Input *input,
                                  const Recipe *recipe, Role role);

/* Reads the role, and with it every other unread pass of its file, in one sweep. */
lobecl_status lcl_frame_load(lobecl_frame *frame, Role role);

#endif

/* A few noisy frames of a moving eye, and filtering one of them among the others. */
#ifndef LOBECL_TESTS_CHECK_FILM_H
#define LOBECL_TESTS_CHECK_FILM_H

#include "check/denoise.h"

enum { FRAMES = 5, MIDDLE = 2 };

typedef struct Film {
    Frame frames[FRAMES];
    Raster clean[FRAMES];
} Film;

/* The eye moves by `step` a frame. Without channels of motion, positions must serve. */
Film make_sized_film(int width, int height, double step, int motion_channels);
Film make_film(int width, double step, int motion_channels);
void drop_pass(Film *film, Role role);

void bind_frame(lobecl_filter *filter, const Frame *frame);
/* Leaves that frame bound, and gives its output. */
Raster remember_all(lobecl_filter *filter, const Film *film, int number);
Raster run_among(lobecl_filter *filter, const Film *film, int number);
Raster among(const Film *film, const char *recipe, int number);

#endif

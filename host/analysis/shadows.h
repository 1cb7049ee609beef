/* A shadow catcher's shadow lies in alpha alone: the colour there is black. */
#ifndef LOBECL_ANALYSIS_SHADOWS_H
#define LOBECL_ANALYSIS_SHADOWS_H

#include "base/image.h"

/* The colour is on the host and has four channels. `exposure` is the frame's. */
bool lcl_has_noisy_shadow(const Image *color, double exposure);
/* Copies the colour's own alpha into `filtered`, everywhere except in the shadow. */
void lcl_keep_alpha_outside_shadow(const Image *color, double exposure, const Image *filtered);

#endif

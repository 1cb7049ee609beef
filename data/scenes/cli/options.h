/* The command line of lobecl-trace. */
#ifndef TRACE_OPTIONS_H
#define TRACE_OPTIONS_H

#include "render/renderer.h"

enum { MAX_VERSIONS = 64 };

typedef struct Options {
    bool studio; /* the sample, in place of a set of random scenes */
    int length;  /* the frames of each scene's clip; 0 for still scenes */
    int scored;  /* the frames of a clip that get a reference, from the middle one on */
    int first, count;
    int width, height;
    int frame[2]; /* least and most width of the frame that an image is cut from; 0 for none */
    int seconds;  /* after which no scene is started */
    int versions;
    bool sample_range;         /* samples[0] and samples[1] bound the count of every version */
    int samples[MAX_VERSIONS]; /* otherwise one count a version */
    int reference;
    DeviceChoice device;
    char *folder; /* the caller frees it, whether or not parsing succeeds */
} Options;

/* Exits after --help. */
lobecl_status options_parse(int argc, const char **argv, Options *options);

#endif

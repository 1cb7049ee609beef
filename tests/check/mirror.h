/* The host's copy of the buffers of a step's arguments, and what a twin expects one step to do to
 * them. */
#ifndef LOBECL_TESTS_CHECK_MIRROR_H
#define LOBECL_TESTS_CHECK_MIRROR_H

#include "ref/twin.h"

/* Marks on each byte. Only MARK_DEFINED outlasts a step. */
enum { MARK_DEFINED = 1, MARK_READ = 2, MARK_EXPECTED = 4, MARK_PADDING = 8 };

typedef enum SampleType { SAMPLE_FLOAT, SAMPLE_HALF, SAMPLE_COUNTER } SampleType;

typedef struct Expectation {
    int buffer;    /* the argument's index */
    size_t offset; /* bytes */
    SampleType type;
    Estimate expected;
    int argument, plane; /* or channel */
    Pixel pixel;
} Expectation;

typedef struct Mirror {
    struct {
        size_t size;
        ElementType element;
        bool has_padding; /* that later steps read */
        unsigned char *before, *after, *marks;
    } buffers[MAX_STEP_TENSORS];
    Expectation *expectations; /* from malloc */
    size_t count, capacity;
} Mirror;

double decode_sample(const unsigned char *bytes, SampleType type);

#endif

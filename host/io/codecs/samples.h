/* Rows of samples as files store them, in the host's byte order and aligned to two bytes. */
#ifndef LOBECL_IO_SAMPLES_H
#define LOBECL_IO_SAMPLES_H

#include <stddef.h>

typedef enum SampleType { SAMPLE_FLOAT, SAMPLE_HALF, SAMPLE_UINT32 } SampleType;

static inline size_t lcl_sample_bytes(SampleType type)
{
    return type == SAMPLE_HALF ? 2 : 4;
}

void lcl_samples_to_floats(SampleType type, const unsigned char *from, int count, float *to);

/* Stores every `stride`th float as a half or a float. A half stops at its largest value, 65504. */
void lcl_samples_from_floats(SampleType type, const float *from, size_t stride, int count,
                             unsigned char *to);

#endif

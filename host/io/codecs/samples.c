#include "io/codecs/samples.h"

#include <half.h>
#include <stdint.h>
#include <string.h>

void lcl_samples_to_floats(SampleType type, const unsigned char *from, int count, float *to)
{
    if (type == SAMPLE_FLOAT)
        memcpy(to, from, (size_t)count * sizeof *to);
    for (int i = 0; type == SAMPLE_HALF && i < count; i++, from += 2) {
        uint16_t bits;
        memcpy(&bits, from, sizeof bits);
        to[i] = imath_half_to_float(bits);
    }
    for (int i = 0; type == SAMPLE_UINT32 && i < count; i++, from += 4) {
        uint32_t number;
        memcpy(&number, from, sizeof number);
        to[i] = (float)number;
    }
}

void lcl_samples_from_floats(SampleType type, const float *from, size_t stride, int count,
                             unsigned char *to)
{
    for (int i = 0; type == SAMPLE_FLOAT && i < count; i++, from += stride, to += 4)
        memcpy(to, from, sizeof *from);
    for (int i = 0; type == SAMPLE_HALF && i < count; i++, from += stride, to += 2) {
        const float value = *from > HALF_MAX ? HALF_MAX : *from < -HALF_MAX ? -HALF_MAX : *from;
        const uint16_t bits = imath_float_to_half(value);
        memcpy(to, &bits, sizeof bits);
    }
}

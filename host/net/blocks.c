#include "net/blocks.h"

#include "base/image.h"

#include <math.h>
#include <string.h>

/* With these scales, any byte from -127 to 127 stands for an exact half float. */
enum { BLOCK_WEIGHTS = 32, TAG_BIAS = 25, LARGEST_TAG = 34 };

size_t lcl_blocks_most_bytes(size_t count)
{
    return 2 * count + (count + BLOCK_WEIGHTS - 1) / BLOCK_WEIGHTS;
}

static void expand_bytes(const unsigned char *bytes, size_t count, int tag, unsigned char *halves)
{
    const float scale = ldexpf(1, tag - TAG_BIAS);
    for (size_t i = 0; i < count; i++) {
        const int number = bytes[i] < 128 ? bytes[i] : bytes[i] - 256;
        const uint16_t half = lcl_float_to_half((float)number * scale);
        halves[2 * i] = (unsigned char)half;
        halves[2 * i + 1] = (unsigned char)(half >> 8);
    }
}

lobecl_status lcl_blocks_expand(const char *name, const unsigned char *bytes, size_t size,
                                size_t count, unsigned char *halves)
{
    size_t next = 0;
    for (size_t done = 0; done < count; done += BLOCK_WEIGHTS) {
        const size_t length = count - done < BLOCK_WEIGHTS ? count - done : BLOCK_WEIGHTS;
        const int tag = next < size ? bytes[next] : 0;
        const size_t start = next + 1;
        next = start + (tag ? length : 2 * length);
        if (next > size)
            return FAIL(LOBECL_ERROR_FILE, "%s: is truncated", name);
        if (tag > LARGEST_TAG)
            return FAIL(LOBECL_ERROR_FILE, "%s: a block's scale is out of range", name);
        if (tag)
            expand_bytes(bytes + start, length, tag, halves + 2 * done);
        else
            memcpy(halves + 2 * done, bytes + start, 2 * length);
    }
    return next == size ? LOBECL_OK : FAIL(LOBECL_ERROR_FILE, "%s: is too long", name);
}

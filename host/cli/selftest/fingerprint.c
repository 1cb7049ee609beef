#include "fingerprint.h"

#include "sample.h"

enum { SUM_BITS = 5, SUMS = 1 << SUM_BITS };

cJSON *fingerprint_of(const float *samples, size_t count)
{
    double sums[SUMS] = {0};
    uint64_t random = 1;
    for (size_t i = 0; i < count; i++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        sums[(random >> (63 - SUM_BITS)) % SUMS] +=
            (random >> 63 ? 1 : -1) * sample_curve(samples[i]);
    }
    for (int i = 0; i < SUMS; i++)
        sums[i] = round(sums[i] * 1e5) / 1e5;
    return cJSON_CreateDoubleArray(sums, SUMS);
}

double fingerprint_psnr(const cJSON *a, const cJSON *b, size_t count)
{
    double sum = 1e-10; /* what the rounding can hide */
    for (int i = 0; i < SUMS; i++)
        sum += pow(cJSON_GetNumberValue(cJSON_GetArrayItem(a, i)) -
                       cJSON_GetNumberValue(cJSON_GetArrayItem(b, i)),
                   2);
    return -10 * log10(sum / (double)count);
}

/* No result is timed before it is known to be right. */
#include "bench.h"

#include <math.h>

/* NaN if either image holds one. */
static double psnr(const Sample *frame, const float *a, const float *b)
{
    const size_t count = (size_t)frame->width * frame->height * 3;
    double sum = 1e-30;
    for (size_t i = 0; i < count; i++) {
        const double difference = sample_curve(a[i]) - sample_curve(b[i]);
        sum += difference * difference;
    }
    return -10 * log10(sum / (double)count);
}

bool bench_agrees(const Sample *frame, const float *result, const float *expected)
{
    return psnr(frame, result, expected) >= AGREEMENT_DB;
}

bool bench_check(const Sample *frame, const float *result, const float *expected, cJSON *figures)
{
    const double gain =
        psnr(frame, result, frame->reference) - psnr(frame, frame->passes[0], frame->reference);
    if (!bench_agrees(frame, result, expected))
        return REFUSE("not timed: the tuned kernels match the plain ones to only %.1f dB",
                      psnr(frame, result, expected));
    if (frame->holds_whole_sample && !(gain > 0))
        return REFUSE("not timed: the result is no nearer to the reference than the input is");
    if (figures)
        cJSON_AddNumberToObject(figures, "gain_db", round(gain * 100) / 100);
    return true;
}

#include "job/mix.h"

#include "job/options.h"

#include <math.h>

float lcl_mix_share(const lobecl_job *job)
{
    return (float)lcl_option_number(job, "mix", 0);
}

/* The channels that both images have. A sample that the filter had to mend stays mended. */
static void mix(float share, const Image *noisy, const Image *clean)
{
    const int channels = MIN(noisy->channels, clean->channels);
    for (int y = 0; share > 0 && clean->data && y < clean->height; y++) {
        for (int x = 0; x < clean->width; x++) {
            for (int c = 0; c < channels; c++) {
                const float before = lcl_image_sample(noisy, x, y, c);
                const float after = lcl_image_sample(clean, x, y, c);
                /* Equal values, such as an alpha of 1, stay exact. */
                if (isfinite(before) && before != after)
                    lcl_image_store(clean, x, y, c, share * before + (1 - share) * after);
            }
        }
    }
}

void lcl_mix_beauty(const lobecl_job *job, const Beauty *beauty)
{
    const lobecl_frame *frame = beauty->frame;
    const float share = lcl_mix_share(job);
    mix(share, &frame->passes[ROLE_COLOR].image, &beauty->result);
    mix(share, &frame->straight.image, &beauty->hidden);
    for (size_t i = 0; i < frame->light_count; i++)
        mix(share, &frame->lights[i]->product.image, &beauty->light_results[i]);
}

lobecl_status lobecl_job_mix(const lobecl_job *job, const void *noisy,
                             const lobecl_layout *noisy_layout, void *clean,
                             const lobecl_layout *clean_layout)
{
    Image from, to;
    TRY(lcl_image_view("the noisy image", noisy, noisy_layout, &from));
    TRY(lcl_image_view("the clean image", clean, clean_layout, &to));
    TRY(lcl_check_same_size("the noisy image", &from, "the clean image", &to));
    if (from.channels < MIN(to.channels, 3) || !lcl_image_is_writable(&to))
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_job_mix: the noisy image has too few channels, "
                                           "or the clean image's samples overlap");
    mix(lcl_mix_share(job), &from, &to);
    return LOBECL_OK;
}

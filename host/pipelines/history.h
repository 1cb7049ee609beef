/* Drawing on neighbouring frames. Each frame is stored. A network finds where frames agree, their
 * noisy passes are averaged there, and the filter then runs on the averages. The frames lie on the
 * device if a whole window of them fits, and else on the host.
 */
#ifndef LOBECL_PIPELINES_HISTORY_H
#define LOBECL_PIPELINES_HISTORY_H

#include "pipelines/filtering.h"

/* Stores the request's inputs as the frame of the denoiser's number. */
lobecl_status lcl_history_remember(const Filtering *filtering);
/* Remembers the frame unless it is waiting for its run already. Then it puts the averages in the
 * place of the request's inputs, and takes its share of the progress. */
lobecl_status lcl_history_merge(Filtering *filtering);

/* Forgets the frames if they lay on a device that has been left. */
void lcl_history_follow_device(Denoiser *denoiser);
/* NULL is allowed. */
uint64_t lcl_history_device_bytes(const struct History *history);
void lcl_history_release(Denoiser *denoiser);

#endif

/* The option "mix": a result keeps a share of the noisy picture. The blend is linear, so layers
 * that added up before it still do. */
#ifndef LOBECL_JOB_MIX_H
#define LOBECL_JOB_MIX_H

#include "job/beauty.h"

/* 0 to 1; 0 without the option. */
float lcl_mix_share(const lobecl_job *job);
/* After filtering, while the beauty still has its inputs. */
void lcl_mix_beauty(const lobecl_job *job, const Beauty *beauty);

#endif

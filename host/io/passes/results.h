/* Writing filtered colours with their lights, alone or among the input's other passes. */
#ifndef LOBECL_IO_RESULTS_H
#define LOBECL_IO_RESULTS_H

#include "io/codecs/output.h"
#include "io/passes/frame.h"

/* For a frame whose passes will be kept. Decodes the parts that its results will go into and holds
 * them in memory, so that loading and writing need only that one decoding. */
lobecl_status lcl_frame_hold_result_parts(lobecl_frame *frame);

/* As lobecl_results_write. When passes are kept, a result without a colour leaves the input's. */
lobecl_status lcl_results_write(const char *path, const lobecl_result *results, size_t count,
                                bool keeps_passes, Storage storage, const lobecl_image_file *others,
                                size_t other_count);

#endif

/* One frame through a filter, on the device in use: in tiles if need be, and layer by layer. */
#ifndef LOBECL_API_PIPELINE_H
#define LOBECL_API_PIPELINE_H

#include "api/handles.h"

typedef struct Passage {
    Request request;
    Analysis analysis;
    const LightLayer *layers;
    size_t layer_count;
    size_t layers_done;   /* in place, by a device that then failed */
    uint64_t spent_bytes; /* of the device's memory, by other things of the filter */
    double start, end;    /* of its share of the progress */
} Passage;

/* Surveys the request's images, wherever they lie. */
lobecl_status lcl_filter_analyse(lobecl_filter *filter, const Request *request, Analysis *analysis);
/* Whether it needs no tiles. Fails, naming the cause, if even the smallest do not fit. */
lobecl_status lcl_passage_is_whole(lobecl_filter *filter, const Passage *passage, bool *is_whole);
bool lcl_passage_overlaps_input(const Passage *passage, const Image *output);
/* Builds and allocates for its first tile. */
lobecl_status lcl_passage_prepare(lobecl_filter *filter, Passage *passage);
/* The same for a frame that was found to be whole, whatever memory is left by now. */
lobecl_status lcl_passage_prepare_whole(lobecl_filter *filter, Passage *passage);
/* Adds its figures to the filter's `run`. */
lobecl_status lcl_passage_run(lobecl_filter *filter, Passage *passage);

/* stream.c: the same in two halves. */
lobecl_status lcl_flight_start(lobecl_filter *filter, Passage *passage);
lobecl_status lcl_flight_finish(lobecl_filter *filter);
void lcl_flight_release(lobecl_filter *filter);

#endif

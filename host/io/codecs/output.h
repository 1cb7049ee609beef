/* What an encoder is given to write. */
#ifndef LOBECL_IO_OUTPUT_H
#define LOBECL_IO_OUTPUT_H

#include "base/image.h"
#include "io/codecs/image_file.h"
#include "io/codecs/view_transform.h"

typedef struct OutputChannel {
    char *name;       /* in a new file; NULL to leave the channel out */
    int replaces;     /* the input's channel that it replaces when passes are kept, or NO_CHANNEL */
    bool needs_float; /* it holds no light, and a half would be too coarse for it */
} OutputChannel;

/* Channels whose samples are computed a row at a time, as they are written. */
typedef struct ChannelSet {
    Window data;
    const char *eye; /* NULL unless a new file holds several */
    int like_part;   /* with an eye, the part of the Output's `like` that holds that eye */
    OutputChannel *channels;
    int count;
    /* Writes `count` floats for each pixel of row `y`, which counts from the top of `data`. Several
     * threads call it at once. */
    void (*fill)(const struct ChannelSet *set, int y, float *row);
    const void *context;
} ChannelSet;

/* The channel is called `layer`.`name`, or `name` alone if `layer` is NULL. If the set has that
 * name already, the channel is left out of new files. */
OutputChannel *lcl_channel_set_add(ChannelSet *set, const char *layer, const char *name,
                                   int replaces);
void lcl_channel_set_free(ChannelSet *set);

/* In the order of OpenEXR's own numbers for them. */
#define EXR_COMPRESSIONS "none|rle|zips|zip|piz|pxr24|b44|b44a|dwaa|dwab"

/* The user's choices for an OpenEXR file. All zero gives the defaults. */
typedef struct Storage {
    const char *sample_type; /* "half" or "float" */
    const char *compression; /* one of EXR_COMPRESSIONS */
    int threads;             /* 0 for one on each processor */
} Storage;

typedef struct Output {
    const char *path; /* for messages */
    FILE *stream;
    Image image; /* 1, 3 or 4 channels; OpenEXR takes `sets` instead */
    float gain;
    const ChannelSet *sets;
    size_t set_count; /* 1 unless passes are kept, or there are several eyes */
    ImageFile *kept;  /* the input to copy, with the sets in place of some of its channels */
    bool has_guides;
    Storage storage;
    const ImageFile *like; /* whose metadata to keep: NULL unless it has the same format */
    int like_part;
    const ColorSpace *space;   /* gives the image's primaries; NULL for sRGB's, and for grey */
    bool keeps_curve;          /* the colour was decoded as `space` says, and is to be stored so */
    const ViewTransform *view; /* for PNG, in place of the last two; may be NULL */
    Window data, display;
    bool straight_alpha; /* wanted, where the format has a choice */
    bool deep;           /* 16 bits wanted in place of 8 */
} Output;

/* Row `y` of the image, interleaved, with the gain applied. */
void lcl_output_row(const Output *output, int y, bool straight_alpha, float *row);
/* Reports an encoder's failure: as the stream's error if it has one, else as `detail`. */
lobecl_status lcl_output_fail(const Output *output, const char *detail);
lobecl_status lcl_fail_to_write(const char *path, const char *cause);

#endif

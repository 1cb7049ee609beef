/* An image file of any format, as parts that hold named channels. */
#ifndef LOBECL_IO_IMAGE_FILE_H
#define LOBECL_IO_IMAGE_FILE_H

#include "io/codecs/color_space.h"
#include "io/codecs/samples.h"
#include "io/codecs/source.h"

#include <lobecl/lobecl_io.h>

/* Far past any render; they bound the work that a damaged header can cause. */
enum { MAX_PARTS = 1024, MAX_CHANNELS = 4096, MAX_EYES = 256 };

enum { NO_CHANNEL = -1 };

typedef lobecl_window Window;

/* An OpenEXR part, a TIFF page, or the one image of another format. */
typedef struct Part {
    char *name;       /* "" in a file of one part */
    char *plain_name; /* without the name of its eye */
    Window data, display;
    int first_channel, channel_count;
    int integer_bits;    /* 0 for floats; integers are fractions of their range */
    bool straight_alpha; /* colour is not premultiplied */
    ColorSpace space;
    int block_rows;      /* that can only be decoded together */
    size_t row_bytes;    /* of all its channels, once decoded */
    unsigned char *held; /* its decoded samples, while lcl_part_hold keeps them; else NULL */
} Part;

typedef struct Channel {
    char *name;
    char *plain_name;  /* without the name of its eye */
    char type[24];     /* as stored, for people */
    SampleType sample; /* once decoded */
    size_t offset;     /* of its samples in a decoded row of its part, in bytes */
    int part;
    int eye; /* an index of the file's eyes; 0 if it names none */
} Channel;

/* From the header: a text, a number, a 4x4 matrix in stored order, or a mere name. */
typedef struct Attribute {
    char *name;
    char *text; /* may be NULL */
    int part;
    int count;
    double numbers[16];
} Attribute;

typedef struct ImageFile {
    Source source;
    const struct Format *format;
    void *decoder; /* the format's own state */
    Part *parts;
    Channel *channels;
    Attribute *attributes;
    char **eyes; /* what OpenEXR calls views, such as "left" and "right"; there may be none */
    int part_count, channel_count, attribute_count, eye_count;
} ImageFile;

/* Refuses a size past the limits, and a corner further out than OpenEXR allows. */
lobecl_status lcl_check_window(const char *what, Window window);

/* All but the decoder, which belongs to the format. */
void lcl_image_file_free(ImageFile *file);

/* The part's own attribute of this exact name, or else the file's first; NULL if there is none. */
const Attribute *lcl_part_attribute(const ImageFile *file, int part, const char *name);
/* The same for the first part. */
const Attribute *lcl_image_file_attribute(const ImageFile *file, const char *name);
/* The number that the header gives the frame; NaN if it gives none. */
double lcl_image_file_frame_number(const ImageFile *file);

/* For decoders. Channels and attributes join the latest part, and strings are copied. */
lobecl_status lcl_image_file_add_part(ImageFile *file, const char *name, Part part);
lobecl_status lcl_image_file_add_channel(ImageFile *file, const char *name, const char *type);
lobecl_status lcl_image_file_add_attribute(ImageFile *file, const char *name, const char *text,
                                           const double *numbers, int count);
/* Y or R, G, B for 1 or 3 `colors`, then A. */
lobecl_status lcl_image_file_add_colors(ImageFile *file, int colors, bool alpha, const char *type);

#endif

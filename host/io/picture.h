/* An image file of any format, as parts that hold named channels. */
#ifndef LOBECL_IO_PICTURE_H
#define LOBECL_IO_PICTURE_H

#include "io/color_space.h"
#include "io/source.h"

#include <lobecl/lobecl_io.h>

/* Far past any render; they bound the work that a damaged header can cause. */
enum { MAX_PARTS = 1024, MAX_CHANNELS = 4096, MAX_EYES = 256 };

typedef lobecl_window Window;

/* An OpenEXR part, a TIFF page, or the one image of another format. */
typedef struct Part {
    char *name;       /* "" in a file of one part */
    char *plain_name; /* without the name of its eye */
    Window data, display;
    int first_channel, channel_count;
    int integer_bits;    /* 0 for floats; integers are fractions of their range */
    bool straight_alpha; /* colour is not premultiplied */
} Part;

typedef struct Channel {
    char *name;
    char *plain_name; /* without the name of its eye */
    char type[24];    /* for people */
    int part;
    int eye; /* an index of the picture's eyes; 0 if it names none */
} Channel;

/* From the header: a text, a number, a 4x4 matrix in stored order, or a mere name. */
typedef struct Attribute {
    char *name;
    char *text; /* may be NULL */
    int count;
    double numbers[16];
} Attribute;

typedef struct Picture {
    Source source;
    const struct Format *format;
    void *decoder; /* the format's own state */
    ColorSpace space;
    Part *parts;
    Channel *channels;
    Attribute *attributes;
    char **eyes; /* what OpenEXR calls views, such as "left" and "right"; there may be none */
    int part_count, channel_count, attribute_count, eye_count;
} Picture;

/* Refuses a size past the limits, and a corner further out than OpenEXR allows. */
lobecl_status lcl_check_window(const char *what, Window window);

/* Reads the header, as lcl_source_open takes it. The picture must not move until it is closed,
 * which is needed even if this fails. */
lobecl_status lcl_picture_open(const char *name, const void *bytes, size_t size, Picture *picture);
void lcl_picture_close(Picture *picture);

/* Reads `area`, counted from the corner of the part's data window; outside that, samples are 0.
 * `planes` has an entry for each of the part's channels: room for the area, or NULL to skip it. */
lobecl_status lcl_picture_read(Picture *picture, int part, Window area, float *const *planes);

/* By its exact name; NULL if absent. */
const Attribute *lcl_picture_attribute(const Picture *picture, const char *name);

/* For decoders. Channels join the latest part, and strings are copied. */
lobecl_status lcl_picture_add_part(Picture *picture, const char *name, Part part);
lobecl_status lcl_picture_add_channel(Picture *picture, const char *name, const char *type);
lobecl_status lcl_picture_add_attribute(Picture *picture, const char *name, const char *text,
                                        const double *numbers, int count);
/* Y or R, G, B for 1 or 3 `colors`, then A. */
lobecl_status lcl_picture_add_colors(Picture *picture, int colors, bool alpha, const char *type);

#endif

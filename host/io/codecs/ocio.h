/* The calls to OpenColorIO: a config with a chosen view, and processors that apply that view. */
#ifndef LOBECL_IO_OCIO_H
#define LOBECL_IO_OCIO_H

#include "base/error.h"

#include <stdbool.h>

/* Each but the config may be NULL, for the default. */
typedef struct ViewNames {
    const char *config, *color_space, *display, *view, *look;
} ViewNames;

/* Several threads may use one at once. */
typedef struct OcioView OcioView;
typedef struct OcioProcessor OcioProcessor;

/* The error for a view that is asked for with no config. It says what would help. */
lobecl_status lcl_ocio_fail_without_config(void);
/* Loads the config and the view's tables. An unknown name's error lists the known ones. */
lobecl_status lcl_ocio_open(const ViewNames *names, OcioView **out);
/* NULL is allowed. */
void lcl_ocio_close(OcioView *view);

/* With the display and the view filled in. */
const ViewNames *lcl_ocio_names(const OcioView *view);
/* Whether the view passes values on as they are, so that they are not the display's colours. */
bool lcl_ocio_shows_data(const OcioView *view);
/* By its name, an alias or a role. */
bool lcl_ocio_has_color_space(const OcioView *view, const char *name);

/* From that colour space to the display's values. The gain multiplies scene-linear light. */
lobecl_status lcl_ocio_processor(const OcioView *view, const char *color_space, double gain,
                                 OcioProcessor **out);
/* In place, on pixels of 3 or 4 floats. The fourth stays as it is. */
lobecl_status lcl_ocio_apply(const OcioProcessor *processor, float *pixels, int count,
                             int channels);
/* NULL is allowed. */
void lcl_ocio_processor_free(OcioProcessor *processor);

#endif

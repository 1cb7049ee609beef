/* In place of ocio.cpp, when LOBECL_OCIO is off. No view opens, so the rest is never reached. */
#include "io/codecs/ocio.h"

static lobecl_status refuse(void)
{
    return FAIL(LOBECL_ERROR_ARGUMENT,
                "this lobecl was built without OpenColorIO, so it has no view transforms");
}

lobecl_status lcl_ocio_fail_without_config(void)
{
    return refuse();
}

lobecl_status lcl_ocio_open(const ViewNames *names, OcioView **out)
{
    (void)names, (void)out;
    return refuse();
}

void lcl_ocio_close(OcioView *view)
{
    (void)view;
}

const ViewNames *lcl_ocio_names(const OcioView *view)
{
    (void)view;
    return NULL;
}

bool lcl_ocio_shows_data(const OcioView *view)
{
    (void)view;
    return false;
}

bool lcl_ocio_has_color_space(const OcioView *view, const char *name)
{
    (void)view, (void)name;
    return false;
}

lobecl_status lcl_ocio_processor(const OcioView *view, const char *color_space, double gain,
                                 OcioProcessor **out)
{
    (void)view, (void)color_space, (void)gain, (void)out;
    return refuse();
}

lobecl_status lcl_ocio_apply(const OcioProcessor *processor, float *pixels, int count, int channels)
{
    (void)processor, (void)pixels, (void)count, (void)channels;
    return refuse();
}

void lcl_ocio_processor_free(OcioProcessor *processor)
{
    (void)processor;
}

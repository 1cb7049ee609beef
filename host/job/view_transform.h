/* The OpenColorIO view that the options choose for a .png. $OCIO alone chooses none. */
#ifndef LOBECL_JOB_VIEW_TRANSFORM_H
#define LOBECL_JOB_VIEW_TRANSFORM_H

#include "job/state.h"

/* The key of an option that is set and asks for a view; NULL if there is none. */
const char *lcl_view_option(const lobecl_job *job);
/* Opens the view if this output takes one. Only the thread that called the library may do so. */
lobecl_status lcl_view_prepare(lobecl_job *job, const char *path);
/* The view that was prepared for this output; NULL if it takes none. */
const OcioView *lcl_view_of(const lobecl_job *job, const char *path);

#endif

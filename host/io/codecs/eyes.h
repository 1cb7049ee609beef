/* Which eye each channel of a stereo file belongs to, after "Storing Multi-View Images in OpenEXR
 * Files". OpenEXR's word is "view", which here already means a view layer and a camera's view. */
#ifndef LOBECL_IO_EYES_H
#define LOBECL_IO_EYES_H

#include "io/codecs/image_file.h"
#include "io/text.h"

/* Its index among the file's eyes, or -1. */
int lcl_eye_find(const ImageFile *file, Span name);
/* NULL unless the file has several. */
const char *lcl_eye_name(const ImageFile *file, int eye);

/* For decoders. A repeated name is ignored. */
lobecl_status lcl_eye_add(ImageFile *file, const char *name);
/* Gives the latest part's channels their eyes and plain names. `eye` is that of the whole part, or
 * -1 if each channel's name tells. */
void lcl_eyes_assign(ImageFile *file, int eye);

#endif

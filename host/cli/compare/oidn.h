/* Intel's Open Image Denoise as a filter to compare with. It is loaded only when it is asked for,
 * so the command does not depend on it. */
#ifndef LOBECL_CLI_OIDN_H
#define LOBECL_CLI_OIDN_H

#include "scoring.h"

typedef struct OidnMode OidnMode;
/* "oidn", "oidn-fast" or "oidn-best"; NULL for any other name. */
const OidnMode *oidn_mode(const char *name);

/* The library, and one device of it. */
typedef struct Oidn Oidn;
/* `file` is NULL for the system's library. The caller closes it, also after a failure. */
bool oidn_open(const char *file, bool wants_gpu, Oidn **oidn);
void oidn_close(Oidn *oidn);
/* Adds the library's version, the device and the mode's settings. */
void oidn_describe(const Oidn *oidn, const OidnMode *mode, cJSON *parameters);

/* Prepares to denoise the frame into RGB `pixels`, in place of any earlier frame. */
bool oidn_bind(Oidn *oidn, const OidnMode *mode, lobecl_frame *frame, float *pixels);
/* `device_ms` is the time of all its filters, without the copies to and from the device. */
bool oidn_run(const Oidn *oidn, double *device_ms);
/* Frees the frame's memory. */
void oidn_unbind(Oidn *oidn);

#endif

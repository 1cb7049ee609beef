/* What to install when a machine lacks OpenCL or a device. */
#ifndef LOBECL_CL_ADVICE_H
#define LOBECL_CL_ADVICE_H

#include <stdbool.h>

enum { ADVICE_BYTES = 1024 };

#define NVIDIA_ADVICE                                                                              \
    "NVIDIA's OpenCL driver is present but not registered; to use the GPU, run as root: "          \
    "mkdir -p /etc/OpenCL/vendors && echo libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd"

#define RUSTICL_ADVICE                                                                             \
    "Mesa's rusticl is installed but offers no GPU until its driver is named: set "                \
    "RUSTICL_ENABLE=radeonsi for AMD, or RUSTICL_ENABLE=iris for Intel"

/* Whether NVIDIA's library can be loaded, but no .icd file that the loader reads names it. */
bool lcl_nvidia_is_unregistered(void);

enum {
    ADVISE_LOADER = 1,
    ADVISE_CPU = 2,
    ADVISE_GPU = 4,
    ADVISE_POCL_CACHE = 8,
    ADVISE_RUSTICL = 16
};

/* One line on each of the `topics`, for this system and the GPUs in it. */
void lcl_advise_install(unsigned topics, char advice[ADVICE_BYTES]);

#endif

#include "cl/advice.h"

#include <stdio.h>

#if defined(_WIN32) || defined(__APPLE__)

bool lcl_nvidia_is_unregistered(void)
{
    return false;
}

void lcl_advise_install(unsigned topics, char advice[ADVICE_BYTES])
{
#ifdef _WIN32
    const char *gpu = "install the graphics driver from NVIDIA, AMD or Intel, which has OpenCL";
    const char *cpu = "for the CPU, install Intel's CPU Runtime for OpenCL Applications";
#else
    const char *gpu = "macOS supplies OpenCL for its GPUs, but not inside a virtual machine";
    const char *cpu = "Apple silicon has no OpenCL device for the CPU";
#endif
    snprintf(advice, ADVICE_BYTES, "%s%s%s", topics & ADVISE_GPU ? gpu : "",
             topics & ADVISE_GPU && topics & ADVISE_CPU ? "; " : "",
             topics & ADVISE_CPU ? cpu : "");
}

#else

#include "base/error.h"
#include "base/system.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

typedef struct Distribution {
    const char *family; /* a word of ID or ID_LIKE in os-release */
    const char *install, *loader, *cpu;
    const char *gpu[3]; /* as in VENDORS */
} Distribution;

static const struct {
    const char *name, *pci_id;
} VENDORS[] = {{"NVIDIA", "0x10de"}, {"AMD", "0x1002"}, {"Intel", "0x8086"}};

/* clang-format off */
static const Distribution DISTRIBUTIONS[] = {
    {"ubuntu", "apt install", "ocl-icd-libopencl1", "pocl-opencl-icd",
     {"the driver that ubuntu-drivers recommends", "mesa-opencl-icd or ROCm", "intel-opencl-icd"}},
    {"debian", "apt install", "ocl-icd-libopencl1", "pocl-opencl-icd",
     {"nvidia-opencl-icd", "mesa-opencl-icd or ROCm", "intel-opencl-icd"}},
    {"fedora", "dnf install", "ocl-icd", "pocl",
     {"NVIDIA's own driver", "rocm-opencl", "intel-compute-runtime"}},
    {"arch", "pacman -S", "ocl-icd", "pocl",
     {"opencl-nvidia", "rocm-opencl-runtime", "intel-compute-runtime"}},
    {NULL, "install", "an OpenCL ICD loader (ocl-icd)", "PoCL",
     {"NVIDIA's own driver", "ROCm or Mesa's rusticl", "Intel's compute runtime"}},
};
/* clang-format on */

static bool has_line(const char *path, const char *start, const char *word)
{
    FILE *file = fopen(path, "r");
    char line[512];
    bool found = false;
    while (file && !found && fgets(line, sizeof line, file))
        found = strncmp(line, start, strlen(start)) == 0 && strstr(line, word);
    if (file)
        fclose(file);
    return found;
}

static bool any_file_has(const char *pattern, const char *word)
{
    glob_t paths = {0};
    bool found = false;
    if (glob(pattern, 0, NULL, &paths) == 0)
        for (size_t i = 0; i < paths.gl_pathc && !found; i++)
            found = has_line(paths.gl_pathv[i], "", word);
    globfree(&paths);
    return found;
}

bool lcl_nvidia_is_unregistered(void)
{
    const char *folder = getenv("OCL_ICD_VENDORS");
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/*.icd", folder ? folder : "/etc/OpenCL/vendors");
    return !any_file_has(pattern, "libnvidia-opencl") && lcl_library_open("libnvidia-opencl.so.1");
}

static void append(char advice[ADVICE_BYTES], const char *a, const char *b, const char *c,
                   const char *d)
{
    const size_t used = strlen(advice);
    snprintf(advice + used, ADVICE_BYTES - used, "%s%s%s%s%s", used ? "; " : "", a, b, c, d);
}

void lcl_advise_install(unsigned topics, char advice[ADVICE_BYTES])
{
    const Distribution *system = DISTRIBUTIONS;
    while (system->family && !has_line("/etc/os-release", "ID", system->family))
        system++;
    advice[0] = '\0';
    if (topics & ADVISE_LOADER)
        append(advice, "for the loader, ", system->install, " ", system->loader);
    if (topics & ADVISE_CPU)
        append(advice, "for the CPU, ", system->install, " ", system->cpu);
    if (topics & ADVISE_POCL_CACHE)
        append(advice,
               "PoCL is installed but offers no device, as when it cannot write its cache: ",
               "set POCL_CACHE_DIR to a writable folder", "", "");
    if (topics & ADVISE_RUSTICL)
        append(advice, RUSTICL_ADVICE, "", "", "");
    if (!(topics & ADVISE_GPU))
        return;
    if (lcl_nvidia_is_unregistered()) {
        append(advice, NVIDIA_ADVICE, "", "", "");
        return;
    }
    /* Where no GPU shows, as in a container, every vendor is named. */
    bool seen[COUNT_OF(VENDORS)], any_seen = false;
    for (size_t i = 0; i < COUNT_OF(VENDORS); i++) {
        seen[i] = any_file_has("/sys/class/drm/card*/device/vendor", VENDORS[i].pci_id);
        any_seen |= seen[i];
    }
    for (size_t i = 0; i < COUNT_OF(VENDORS); i++)
        if (seen[i] || !any_seen)
            append(advice, "for an ", VENDORS[i].name, " GPU, install ", system->gpu[i]);
}

#endif

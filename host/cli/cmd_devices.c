#include "commands.h"

#include <stdio.h>

static bool run(const Arguments *arguments)
{
    (void)arguments;
    lobecl_context *context;
    if (!succeeded(lobecl_context_create(NULL, console_log, NULL, &context)))
        return false;
    static const char *const TYPES[] = {"gpu", "cpu", "other"};
    const lobecl_device_info *device;
    for (size_t i = 0; (device = lobecl_context_device_at(context, i)); i++)
        printf("%u  %-5s %s%s\n         %u compute units, %.1f GiB, %s, driver %s\n         "
               "network: %s\n",
               device->index, TYPES[device->type], device->name, i == 0 ? " (default)" : "",
               device->compute_units, (double)device->memory_bytes / 0x1p30, device->platform,
               device->driver, device->network);
    lobecl_context_destroy(context);
    return true;
}

const Command DEVICES_COMMAND = {
    .name = "devices",
    .usage = "",
    .summary = "list the OpenCL devices, best first",
    .run = run,
};

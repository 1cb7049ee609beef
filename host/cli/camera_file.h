/* Cameras in JSON; docs/command.md gives the format. */
#ifndef LOBECL_CLI_CAMERA_FILE_H
#define LOBECL_CLI_CAMERA_FILE_H

#include "console.h"

/* `name` is for messages. */
bool camera_parse(const char *name, const char *json, lobecl_camera *camera);
bool camera_read(const char *path, lobecl_camera *camera);

#endif

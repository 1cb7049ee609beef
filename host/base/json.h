/* The small JSON files that users give: cameras, presets and descriptions of scenes. This needs
 * cJSON and GLib, so it is part of the file library and of the command, but not of the core. */
#ifndef LOBECL_BASE_JSON_H
#define LOBECL_BASE_JSON_H

#include <cjson/cJSON.h>
#include <lobecl/lobecl.h>

enum { JSON_PROBLEM_BYTES = 256 };

/* NULL after a failure, which `problem` then describes. `kind` is such as "a preset". */
cJSON *lcl_json_read(const char *path, const char *kind, char problem[JSON_PROBLEM_BYTES]);

/* NULL unless the object has that key, and it holds text. */
const char *lcl_json_text(const cJSON *object, const char *key);

/* In the form that docs/command.md gives. The result is NULL, or says what is wrong. */
const char *lcl_json_camera(const cJSON *root, lobecl_camera *camera);

#endif

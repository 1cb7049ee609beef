/* The small JSON files that users give: cameras, presets and scenes' descriptions. */
#ifndef LOBECL_CLI_JSON_FILE_H
#define LOBECL_CLI_JSON_FILE_H

#include <cjson/cJSON.h>

/* Both give NULL after printing an error, which holds `name` or `kind`, such as "a preset". */
cJSON *json_parse(const char *name, const char *text);
cJSON *json_read(const char *path, const char *kind);

/* NULL unless the object has that key, and it holds text. */
const char *json_text(const cJSON *object, const char *key);
/* Bytes that are not UTF-8, as a file's name may hold, are replaced. NULL adds null. */
void json_add_text(cJSON *object, const char *key, const char *text);

#endif

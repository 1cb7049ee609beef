/* Pages and figures are passed on, so they must not tell how their maker's disk is laid out. */
#ifndef LOBECL_CLI_FOLDER_NAMES_H
#define LOBECL_CLI_FOLDER_NAMES_H

#include <cjson/cJSON.h>
#include <glib.h>

/* In every text within `item`, this replaces the folder of each absolute path by folder1, folder2
 * and so on, or the current folder by a dot. `folders` collects the folders that have a number, so
 * that names stay equal or distinct from call to call. */
void folder_names_hide(GPtrArray *folders, cJSON *item);

#endif

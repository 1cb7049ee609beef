/* Amounts of memory, as users write them. */
#ifndef LOBECL_BASE_SIZE_H
#define LOBECL_BASE_SIZE_H

#include <stdbool.h>

/* K, M, G and T are powers of 1024, with or without B or iB. Gives false for other text. */
bool lcl_parse_size(const char *text, double *bytes);

#endif

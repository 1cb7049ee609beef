/* OpenCL C from a user's file, which is compiled after one of our kernels. */
#ifndef LOBECL_BASE_USER_CODE_H
#define LOBECL_BASE_USER_CODE_H

#include "base/text.h"

/* The name that #line marks give the user's file, and so the name in a compiler's messages. */
#define USER_CODE_MARK "users_weight_file"

typedef struct UserCode {
    Text path;
    Text source; /* its first #include names a kernel header, which the build puts in its place */
    /* The line that keeps the code from being compiled for vectors of pixels, or 0, and the cure.
     */
    int scalar_line;
    const char *scalar_cure;
    bool has_warned; /* about that line */
} UserCode;

#endif

/* Rewrites a weight file, which is written for one pixel, so that it computes a vector of pixels.
 * Operators become calls of the functions in kernels/lib/weights/lanes.h, among whose overloads the
 * compiler chooses, so no types are worked out here. Both branches of an `if` run, and their
 * assignments and returns are masked. What has no overload fails to compile, and is then compiled
 * as it was written. */
#ifndef LOBECL_SPEC_VECTORISE_H
#define LOBECL_SPEC_VECTORISE_H

#include "base/user_code.h"
#include "spec/tokens.h"

/* A call of `name` becomes a call of this prefix and `name`. */
#define VECTOR_CALL_PREFIX "simd_"

/* Appends the new text to `out`. If the file cannot be rewritten, it sets the code's scalar line
 * and cure instead, and what it appended means nothing. */
void lcl_vectorise(const char *text, UserCode *code, Text *out);

/* ---- What vectorise.c and vectorise_expression.c share ---- */

typedef struct Rewriter {
    Token token; /* the next one; once the rewriter has given up, the end of the text */
    UserCode *code;
    Text *out;
    int nesting;
    int branches;       /* of the `if` statements around the present one */
    const char *result; /* the conversion to the function's type; NULL if it cannot be masked */
} Rewriter;

/* Gives up at the present token. `cure` tells the user what to write, and must last. */
void lcl_rewriter_stop(Rewriter *rewriter, const char *cure);
/* Counts a level of nesting, which the caller takes off again. False if it has given up. */
bool lcl_rewriter_enter(Rewriter *rewriter);
/* Passes the token if it is `text`. The second gives up if it is not. */
bool lcl_rewriter_accept(Rewriter *rewriter, const char *text);
void lcl_rewriter_expect(Rewriter *rewriter, const char *text);
/* Passes the token, and writes it. */
void lcl_rewriter_copy(Rewriter *rewriter);
/* Writes text before what has been written since `start`. */
void lcl_rewriter_insert(Rewriter *rewriter, size_t start, const char *text);

/* The function that converts to the vector form of this type; NULL for a type that has none. */
const char *lcl_vector_conversion(Token type);
/* Expressions have no side effects. An operand has no operator but unary ones. */
void lcl_rewrite_expression(Rewriter *rewriter);
void lcl_rewrite_operand(Rewriter *rewriter);

#endif

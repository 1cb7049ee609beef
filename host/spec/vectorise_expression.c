#include "spec/vectorise.h"

#include "base/error.h"

#include <string.h>

/* Compilers take 256 levels of brackets. */
enum { DEEPEST = 200 };

/* An operator without a function stays as it is. */
typedef struct Operator {
    const char *symbol;
    int precedence;
    const char *function;
} Operator;

static const Operator OPERATORS[] = {{"||", 1, "lanes_or("},
                                     {"&&", 2, "lanes_and("},
                                     {"|", 3, NULL},
                                     {"^", 4, NULL},
                                     {"&", 5, NULL},
                                     {"==", 6, "lanes_equal("},
                                     {"!=", 6, "lanes_unequal("},
                                     {"<", 7, "lanes_less("},
                                     {">", 7, "lanes_greater("},
                                     {"<=", 7, "lanes_at_most("},
                                     {">=", 7, "lanes_at_least("},
                                     {"<<", 8, NULL},
                                     {">>", 8, NULL},
                                     {"+", 9, "lanes_add("},
                                     {"-", 9, "lanes_subtract("},
                                     {"*", 10, "lanes_multiply("},
                                     {"/", 10, "lanes_divide("},
                                     {"%", 10, "lanes_remainder("}};

void lcl_rewriter_stop(Rewriter *rewriter, const char *cure)
{
    if (rewriter->code->scalar_line)
        return;
    rewriter->code->scalar_line = rewriter->token.line;
    rewriter->code->scalar_cure = cure;
    rewriter->token = lcl_token_first("");
}

bool lcl_rewriter_enter(Rewriter *rewriter)
{
    if (++rewriter->nesting > DEEPEST)
        lcl_rewriter_stop(rewriter, "split this statement into shorter ones");
    return !rewriter->code->scalar_line;
}

bool lcl_rewriter_accept(Rewriter *rewriter, const char *text)
{
    const bool is_next = lcl_token_is(rewriter->token, text);
    if (is_next)
        rewriter->token = lcl_token_next(rewriter->token);
    return is_next;
}

void lcl_rewriter_expect(Rewriter *rewriter, const char *text)
{
    if (!lcl_rewriter_accept(rewriter, text))
        lcl_rewriter_stop(rewriter, "use no pointers, and give each assignment its own statement");
}

void lcl_rewriter_copy(Rewriter *rewriter)
{
    lcl_text_add(rewriter->out, "%.*s ", rewriter->token.length, rewriter->token.start);
    rewriter->token = lcl_token_next(rewriter->token);
}

void lcl_rewriter_insert(Rewriter *rewriter, size_t start, const char *text)
{
    Text *out = rewriter->out;
    const size_t moved = out->length - start, length = strlen(text);
    lcl_text_add(out, "%s", text);
    if (out->failed)
        return;
    memmove(out->characters + start + length, out->characters + start, moved);
    for (size_t i = 0; i < length; i++)
        out->characters[start + i] = text[i];
}

const char *lcl_vector_conversion(Token type)
{
    return lcl_token_is(type, "float")    ? "lanes_float"
           : lcl_token_is(type, "float3") ? "lanes_float3"
           : lcl_token_is(type, "bool")   ? "lanes_bool"
                                          : NULL;
}

/* NOLINTBEGIN(misc-no-recursion): lcl_rewriter_enter bounds it */

/* From after the opening parenthesis. */
static void rewrite_arguments(Rewriter *rewriter)
{
    lcl_text_add(rewriter->out, "(");
    if (!lcl_token_is(rewriter->token, ")"))
        lcl_rewrite_expression(rewriter);
    while (lcl_rewriter_accept(rewriter, ",")) {
        lcl_text_add(rewriter->out, ", ");
        lcl_rewrite_expression(rewriter);
    }
    lcl_rewriter_expect(rewriter, ")");
    lcl_text_add(rewriter->out, ")");
}

static void rewrite_inside(Rewriter *rewriter, const char *opening, const char *closing)
{
    lcl_text_add(rewriter->out, "%s", opening);
    lcl_rewrite_expression(rewriter);
    lcl_rewriter_expect(rewriter, closing);
    lcl_text_add(rewriter->out, "%s", closing);
}

/* A name, number, call or bracket, with the fields and indices that follow it. */
static void rewrite_term(Rewriter *rewriter)
{
    const Token first = rewriter->token;
    if (lcl_rewriter_accept(rewriter, "(")) {
        rewrite_inside(rewriter, "(", ")");
    } else if (lcl_token_is_name(first) && lcl_token_is(lcl_token_next(first), "(")) {
        lcl_text_add(rewriter->out, VECTOR_CALL_PREFIX);
        lcl_rewriter_copy(rewriter);
        lcl_rewriter_expect(rewriter, "(");
        rewrite_arguments(rewriter);
    } else if (lcl_token_is_name(first) || lcl_token_is_number(first)) {
        lcl_rewriter_copy(rewriter);
    } else {
        lcl_rewriter_expect(rewriter, "(");
    }
    for (;;) {
        if (lcl_rewriter_accept(rewriter, "[")) {
            rewrite_inside(rewriter, "[", "]");
        } else if (lcl_token_is(rewriter->token, ".")) {
            lcl_rewriter_copy(rewriter);
            lcl_rewriter_copy(rewriter);
        } else {
            return;
        }
    }
}

static void rewrite_wrapped_operand(Rewriter *rewriter, const char *function, const char *before)
{
    lcl_text_add(rewriter->out, "%s(%s", function, before);
    lcl_rewrite_operand(rewriter);
    lcl_text_add(rewriter->out, ")");
}

static void rewrite_cast(Rewriter *rewriter, Token type)
{
    const char *conversion = lcl_vector_conversion(type);
    rewriter->token = lcl_token_next(type);
    lcl_rewriter_expect(rewriter, ")");
    if (lcl_token_is(type, "float3") && lcl_rewriter_accept(rewriter, "(")) {
        lcl_text_add(rewriter->out, "%s", conversion);
        rewrite_arguments(rewriter);
    } else {
        rewrite_wrapped_operand(rewriter,
                                conversion                  ? conversion
                                : lcl_token_is(type, "int") ? "(int)"
                                                            : "(void)",
                                "");
    }
}

void lcl_rewrite_operand(Rewriter *rewriter)
{
    if (!lcl_rewriter_enter(rewriter))
        return;
    const Token next = lcl_token_next(rewriter->token);
    if (lcl_rewriter_accept(rewriter, "-"))
        rewrite_wrapped_operand(rewriter, "lanes_multiply", "-1, ");
    else if (lcl_rewriter_accept(rewriter, "!"))
        rewrite_wrapped_operand(rewriter, "lanes_equal", "0, ");
    else if (lcl_rewriter_accept(rewriter, "+"))
        lcl_rewrite_operand(rewriter);
    else if (lcl_token_is(rewriter->token, "(") &&
             (lcl_vector_conversion(next) || lcl_token_is(next, "int") ||
              lcl_token_is(next, "void")))
        rewrite_cast(rewriter, next);
    else
        rewrite_term(rewriter);
    rewriter->nesting--;
}

static const Operator *operator_at(Token token, int least_precedence)
{
    for (size_t i = 0; i < COUNT_OF(OPERATORS); i++)
        if (lcl_token_is(token, OPERATORS[i].symbol) && OPERATORS[i].precedence >= least_precedence)
            return &OPERATORS[i];
    return NULL;
}

static void rewrite_binary(Rewriter *rewriter, int least_precedence)
{
    const size_t start = rewriter->out->length;
    const int nesting = rewriter->nesting;
    lcl_rewrite_operand(rewriter);
    for (const Operator *found; (found = operator_at(rewriter->token, least_precedence)) &&
                                lcl_rewriter_enter(rewriter);) {
        lcl_rewriter_accept(rewriter, found->symbol);
        lcl_rewriter_insert(rewriter, start, found->function ? found->function : "(");
        lcl_text_add(rewriter->out, "%s ", found->function ? "," : found->symbol);
        rewrite_binary(rewriter, found->precedence + 1);
        lcl_text_add(rewriter->out, ")");
    }
    rewriter->nesting = nesting;
}

void lcl_rewrite_expression(Rewriter *rewriter)
{
    const size_t start = rewriter->out->length;
    rewrite_binary(rewriter, 1);
    if (!lcl_rewriter_accept(rewriter, "?") || !lcl_rewriter_enter(rewriter))
        return;
    lcl_rewriter_insert(rewriter, start, "lanes_choose(lanes_mask(");
    lcl_text_add(rewriter->out, "), ");
    lcl_rewrite_expression(rewriter);
    lcl_rewriter_expect(rewriter, ":");
    lcl_text_add(rewriter->out, ", ");
    lcl_rewrite_expression(rewriter);
    lcl_text_add(rewriter->out, ")");
    rewriter->nesting--;
}

/* NOLINTEND(misc-no-recursion) */

/* Declarations and statements. Within N branches, the mask lanes_onN holds the lanes that take them
 * all, and lanes_done holds those that have returned. */
#include "spec/vectorise.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

#define LOOP_FORM "write this loop as for (int i = 0; i < 3; i++), with if in place of a break"

static bool is_word(Token token, const char *words)
{
    for (const char *word = words; *word; word += strspn(word, " ")) {
        const size_t length = strcspn(word, " ");
        if (length == (size_t)token.length && memcmp(word, token.start, length) == 0)
            return true;
        word += length;
    }
    return false;
}

/* OpenCL's other vectors could be mistaken for vectors of pixels. */
static bool is_other_vector(Token token)
{
    Token scalar = token;
    while (scalar.length && strchr("123468", scalar.start[scalar.length - 1]))
        scalar.length--;
    return scalar.length < token.length && !lcl_token_is(token, "float3") &&
           is_word(scalar, "float double half int uint long ulong short ushort char uchar");
}

static void mark_line(Rewriter *rewriter)
{
    lcl_text_add(rewriter->out, "\n#line %d \"" USER_CODE_MARK "\"\n", rewriter->token.line);
}

static void copy_with_vector_type(Rewriter *rewriter)
{
    if (lcl_rewriter_accept(rewriter, "float"))
        lcl_text_add(rewriter->out, "vf ");
    else if (lcl_rewriter_accept(rewriter, "float3"))
        lcl_text_add(rewriter->out, "vf3 ");
    else if (lcl_rewriter_accept(rewriter, "bool"))
        lcl_text_add(rewriter->out, "vi ");
    else
        lcl_rewriter_copy(rewriter);
}

/* Copies the words before a declaration's first name, and gives the conversion to their type. */
static const char *rewrite_type(Rewriter *rewriter)
{
    const char *conversion = NULL;
    while (lcl_token_is_name(rewriter->token) &&
           lcl_token_is_name(lcl_token_next(rewriter->token))) {
        conversion = conversion ? conversion : lcl_vector_conversion(rewriter->token);
        copy_with_vector_type(rewriter);
    }
    return conversion;
}

static void rewrite_converted(Rewriter *rewriter, const char *conversion)
{
    lcl_text_add(rewriter->out, "%s(", conversion ? conversion : "");
    lcl_rewrite_expression(rewriter);
    lcl_text_add(rewriter->out, ")");
}

/* A macro's body must be one operand, since operators no longer have a precedence. Other
 * directives stay as they are. */
static void rewrite_directive(Rewriter *rewriter)
{
    const Token word = lcl_token_next(rewriter->token), name = lcl_token_next(word);
    const char *start = rewriter->token.start, *end;
    Token body = lcl_token_next(name), after = rewriter->token;
    do {
        end = after.start + after.length;
        after = lcl_token_next(after);
    } while (after.in_directive && !after.starts_directive && after.length);
    if (lcl_token_is(word, "define") && lcl_token_is(body, "(") &&
        body.start == name.start + name.length) {
        while (body.start < end && !lcl_token_is(body, ")"))
            body = lcl_token_next(body);
        body = lcl_token_next(body);
    }
    const bool has_body = lcl_token_is(word, "define") && body.start < end;
    lcl_text_add(rewriter->out, "%.*s", (int)((has_body ? body.start : end) - start), start);
    if (has_body) {
        rewriter->token = body;
        lcl_rewrite_operand(rewriter);
        if (rewriter->token.start != after.start)
            lcl_rewriter_stop(rewriter, "put this macro's body in parentheses, or use a function");
    } else {
        rewriter->token = after;
    }
    lcl_text_add(rewriter->out, "\n");
}

static void rewrite_initialiser(Rewriter *rewriter, const char *conversion)
{
    if (!lcl_rewriter_accept(rewriter, "{")) {
        rewrite_converted(rewriter, conversion);
        return;
    }
    /* Numbers in a list would otherwise fill the lanes of one vector. */
    lcl_text_add(rewriter->out, "{");
    do {
        rewrite_converted(rewriter, "lanes_member");
        lcl_text_add(rewriter->out, ", ");
    } while (lcl_rewriter_accept(rewriter, ",") && !lcl_token_is(rewriter->token, "}"));
    lcl_rewriter_expect(rewriter, "}");
    lcl_text_add(rewriter->out, "}");
}

static void rewrite_variables(Rewriter *rewriter)
{
    const char *conversion = rewrite_type(rewriter);
    for (;;) {
        lcl_rewrite_operand(rewriter);
        if (lcl_rewriter_accept(rewriter, "=")) {
            lcl_text_add(rewriter->out, "= ");
            rewrite_initialiser(rewriter, conversion);
        }
        if (!lcl_token_is(rewriter->token, ","))
            return;
        lcl_rewriter_copy(rewriter);
    }
}

/* An assignment, an increment, or an expression by itself. */
static void rewrite_assignment(Rewriter *rewriter, int branches)
{
    Text *out = rewriter->out, target = {0};
    Token sign = rewriter->token;
    const bool is_prefixed =
        lcl_rewriter_accept(rewriter, "++") || lcl_rewriter_accept(rewriter, "--");
    rewriter->out = &target;
    lcl_rewrite_operand(rewriter);
    rewriter->out = out;
    sign = is_prefixed ? sign : rewriter->token;
    const char *name = target.characters && !target.failed ? target.characters : "";
    if (is_word(sign, "= += -= *= /= ++ --")) {
        rewriter->token = is_prefixed ? rewriter->token : lcl_token_next(sign);
        if (branches)
            lcl_text_add(out, "lanes_store(&%s, lanes_on%d, lanes_like(&%s, ", name, branches,
                         name);
        else
            lcl_text_add(out, "(%s = lanes_like(&%s, ", name, name);
        if (*sign.start != '=')
            lcl_text_add(out, "lanes_%s(%s, ",
                         *sign.start == '+'   ? "add"
                         : *sign.start == '-' ? "subtract"
                         : *sign.start == '*' ? "multiply"
                                              : "divide",
                         name);
        if (is_word(sign, "++ --"))
            lcl_text_add(out, "1");
        else
            lcl_rewrite_expression(rewriter);
        lcl_text_add(out, *sign.start == '=' ? "))" : ")))");
    } else {
        lcl_text_add(out, "%s", name);
    }
    out->failed |= target.failed;
    free(target.characters);
}

static void rewrite_return(Rewriter *rewriter)
{
    Text *out = rewriter->out;
    if (!rewriter->result) {
        if (rewriter->branches)
            lcl_rewriter_stop(rewriter, "return a float, float3 or bool from this function");
        lcl_text_add(out, "return ");
        lcl_rewrite_expression(rewriter);
        return;
    }
    lcl_text_add(out, "lanes_store(&lanes_result, lanes_on%d & ~lanes_done, ", rewriter->branches);
    rewrite_converted(rewriter, rewriter->result);
    lcl_text_add(out, "); lanes_done |= lanes_on%d", rewriter->branches);
}

/* NOLINTBEGIN(misc-no-recursion): lcl_rewriter_enter bounds it */

/* These give whether every path through the statement returns. */
static bool rewrite_statement(Rewriter *rewriter);

static bool rewrite_block(Rewriter *rewriter)
{
    bool returns = false;
    lcl_text_add(rewriter->out, "{");
    while (rewriter->token.length && !lcl_token_is(rewriter->token, "}")) {
        mark_line(rewriter);
        if (rewriter->token.starts_directive)
            rewrite_directive(rewriter);
        else
            returns |= rewrite_statement(rewriter);
    }
    lcl_rewriter_expect(rewriter, "}");
    lcl_text_add(rewriter->out, "}");
    return returns;
}

static bool rewrite_branch(Rewriter *rewriter, const char *negation)
{
    const int level = ++rewriter->branches;
    lcl_text_add(rewriter->out, "{ const vi lanes_on%d = lanes_on%d & %slanes_if%d; ", level,
                 level - 1, negation, level);
    const bool returns = rewrite_statement(rewriter);
    lcl_text_add(rewriter->out, "}");
    rewriter->branches--;
    return returns;
}

static bool rewrite_if(Rewriter *rewriter)
{
    lcl_text_add(rewriter->out, "{ const vi lanes_if%d = ", rewriter->branches + 1);
    lcl_rewriter_expect(rewriter, "(");
    rewrite_converted(rewriter, "lanes_mask");
    lcl_rewriter_expect(rewriter, ")");
    lcl_text_add(rewriter->out, "; ");
    const bool first_returns = rewrite_branch(rewriter, "");
    const bool second_returns =
        lcl_rewriter_accept(rewriter, "else") && rewrite_branch(rewriter, "~");
    lcl_text_add(rewriter->out, "}");
    return first_returns && second_returns;
}

/* All lanes take the same turns. The counter is the loop's own, so its step needs no mask. */
static void rewrite_for(Rewriter *rewriter)
{
    lcl_rewriter_expect(rewriter, "(");
    const Token counter = lcl_token_next(rewriter->token);
    if (!lcl_token_is(rewriter->token, "int"))
        lcl_rewriter_stop(rewriter, LOOP_FORM);
    lcl_text_add(rewriter->out, "for (");
    rewrite_variables(rewriter);
    lcl_rewriter_expect(rewriter, ";");
    lcl_text_add(rewriter->out, "; ");
    rewrite_converted(rewriter, "(int)");
    lcl_rewriter_expect(rewriter, ";");
    lcl_text_add(rewriter->out, "; ");
    const Token stepped =
        is_word(rewriter->token, "++ --") ? lcl_token_next(rewriter->token) : rewriter->token;
    if (!lcl_tokens_are_same(stepped, counter))
        lcl_rewriter_stop(rewriter, LOOP_FORM);
    rewrite_assignment(rewriter, 0);
    lcl_rewriter_expect(rewriter, ")");
    lcl_text_add(rewriter->out, ") {");
    rewrite_statement(rewriter);
    lcl_text_add(rewriter->out, "}");
}

static bool rewrite_simple_statement(Rewriter *rewriter)
{
    const Token first = rewriter->token;
    if (is_word(first, "while do break continue"))
        lcl_rewriter_stop(rewriter, LOOP_FORM);
    else if (is_word(first, "switch goto"))
        lcl_rewriter_stop(rewriter, "write this with if and else");
    else if (lcl_rewriter_accept(rewriter, "return"))
        rewrite_return(rewriter);
    else if (lcl_token_is_name(first) && lcl_token_is_name(lcl_token_next(first)))
        rewrite_variables(rewriter);
    else if (!lcl_token_is(first, ";"))
        rewrite_assignment(rewriter, rewriter->branches);
    lcl_rewriter_expect(rewriter, ";");
    lcl_text_add(rewriter->out, ";");
    return lcl_token_is(first, "return");
}

static bool rewrite_statement(Rewriter *rewriter)
{
    bool returns = false;
    if (!lcl_rewriter_enter(rewriter))
        return false;
    if (lcl_rewriter_accept(rewriter, "{"))
        returns = rewrite_block(rewriter);
    else if (lcl_rewriter_accept(rewriter, "if"))
        returns = rewrite_if(rewriter);
    else if (lcl_rewriter_accept(rewriter, "for"))
        rewrite_for(rewriter);
    else
        returns = rewrite_simple_statement(rewriter);
    rewriter->nesting--;
    return returns;
}

/* NOLINTEND(misc-no-recursion) */

static void rewrite_function(Rewriter *rewriter)
{
    Text *out = rewriter->out;
    const char *result = rewriter->result = rewrite_type(rewriter);
    lcl_rewriter_copy(rewriter);
    /* Through a pointer, a function could change lanes that its caller has masked. */
    while (rewriter->token.length && !is_word(rewriter->token, ") * ["))
        copy_with_vector_type(rewriter);
    lcl_rewriter_expect(rewriter, ")");
    if (lcl_rewriter_accept(rewriter, ";")) {
        lcl_text_add(out, ");");
        return;
    }
    lcl_rewriter_expect(rewriter, "{");
    lcl_text_add(out, ") { const vi lanes_on0 = -1; vi lanes_done = 0; ");
    if (result)
        lcl_text_add(out, "__typeof__(%s(0)) lanes_result = %s(0); ", result, result);
    if (!rewrite_block(rewriter))
        lcl_rewriter_stop(rewriter, "end the function before this line with a return");
    lcl_text_add(out, result ? "return lanes_result; }" : "}");
}

/* A type's members become vectors. A constant stays as it is, since it is the same in all lanes. */
static void rewrite_global(Rewriter *rewriter)
{
    const bool is_type = is_word(rewriter->token, "typedef struct");
    while (is_word(rewriter->token, "static const constant __constant"))
        lcl_rewriter_copy(rewriter);
    if (!is_type && !is_word(rewriter->token, "float float3 int enum ;"))
        lcl_rewriter_stop(rewriter, "make this constant a float, float3 or int");
    while (rewriter->token.length &&
           (rewriter->token.depth || !lcl_token_is(rewriter->token, ";"))) {
        const Token next = lcl_token_next(rewriter->token);
        if (rewriter->token.in_directive || (is_type && is_word(rewriter->token, "* = union"))) {
            lcl_rewriter_expect(rewriter, ";");
        } else if (lcl_token_is(rewriter->token, "(") && lcl_token_is(next, "float3")) {
            lcl_text_add(rewriter->out, "LANES_CONSTANT3");
            rewriter->token = lcl_token_next(lcl_token_next(next));
        } else if (is_type || lcl_token_is(rewriter->token, "float3")) {
            copy_with_vector_type(rewriter);
        } else {
            lcl_rewriter_copy(rewriter);
        }
    }
    lcl_rewriter_copy(rewriter);
}

static bool starts_function(Token token)
{
    while (lcl_token_is_name(token))
        token = lcl_token_next(token);
    return lcl_token_is(token, "(");
}

void lcl_vectorise(const char *text, UserCode *code, Text *out)
{
    Rewriter rewriter = {lcl_token_first(text), .code = code, .out = out};
    while (rewriter.token.length && !is_other_vector(rewriter.token))
        rewriter.token = lcl_token_next(rewriter.token);
    if (rewriter.token.length)
        lcl_rewriter_stop(&rewriter, "use float or float3 in place of this type of vector");
    else
        rewriter.token = lcl_token_first(text);
    while (rewriter.token.length) {
        mark_line(&rewriter);
        if (rewriter.token.starts_directive)
            rewrite_directive(&rewriter);
        else if (lcl_token_is(rewriter.token, "PARAMETER"))
            while (rewriter.token.length && !lcl_rewriter_accept(&rewriter, ")"))
                rewriter.token = lcl_token_next(rewriter.token);
        else if (starts_function(rewriter.token))
            rewrite_function(&rewriter);
        else
            rewrite_global(&rewriter);
    }
}

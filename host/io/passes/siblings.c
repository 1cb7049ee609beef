/* Passes in files of their own, told by how their names differ from the main file's. */
#include "base/paths.h"
#include "io/codecs/format.h"
#include "io/passes/assign.h"

#include <stdlib.h>
#include <string.h>

#define SEPARATORS "._- "
#define DIGITS "0123456789"

/* What stands for the colour in a file's name. */
static const char BEAUTY_WORDS[] =
    "beauty|color|colour|RGB|RGBA|image|combined|noisy|noisy image|C|Ci|FinalImage|hdr|ldr|"
    "PathTracer|CShading_Beauty|RGB_color";

typedef struct Sibling {
    const char *path;
    Span pass;     /* the part of its name that the main file's lacks */
    int closeness; /* 2 for an addition to the main file's name, and 1 for the same extension */
} Sibling;

static bool is_among(char letter, const char *set)
{
    return letter && strchr(set, letter);
}

static bool is_between_words(Span name, size_t at)
{
    if (at == 0 || at == name.length)
        return true;
    const char before = name.start[at - 1], after = name.start[at];
    return is_among(before, SEPARATORS) || is_among(after, SEPARATORS) ||
           is_among(before, DIGITS) != is_among(after, DIGITS);
}

static Span trimmed(Span text, const char *set)
{
    while (text.length && is_among(text.start[0], set))
        text = (Span){text.start + 1, text.length - 1};
    while (text.length && is_among(text.start[text.length - 1], set))
        text.length--;
    return text;
}

/* A count of samples, as in "spp4", is one too. Other digits are a frame's number. */
static bool is_beauty_word(Span word)
{
    const Span letters = trimmed(word, DIGITS);
    return lcl_name_in(word, BEAUTY_WORDS) || lcl_name_in(letters, "spp");
}

/* Whether `other` is `own` with something else in place of its letters from `start` to `end`. */
static bool replaces(Span own, size_t start, size_t end, Span other, Span *pass)
{
    const size_t tail = own.length - end;
    if (other.length <= start + tail || memcmp(other.start, own.start, start) != 0 ||
        memcmp(other.start + other.length - tail, own.start + end, tail) != 0 ||
        !is_between_words(other, start) || !is_between_words(other, other.length - tail))
        return false;
    *pass = trimmed((Span){other.start + start, other.length - tail - start}, SEPARATORS);
    return true;
}

/* A pass's name ends the main file's, before or after any frame number, or replaces its word for
 * the colour. */
static bool find_pass_name(Span own, Span other, Sibling *sibling)
{
    for (size_t start = 0; start <= own.length; start++) {
        if (start && (start > other.length || own.start[start - 1] != other.start[start - 1]))
            break;
        if (!is_between_words(own, start))
            continue;
        const Span rest = {own.start + start, own.length - start};
        if (start && !trimmed(rest, SEPARATORS DIGITS).length &&
            replaces(own, start, start, other, &sibling->pass) && lcl_is_pass_name(sibling->pass)) {
            sibling->closeness += 2;
            return true;
        }
        for (size_t end = start + 1; end <= own.length; end++)
            if (is_between_words(own, end) && replaces(own, start, end, other, &sibling->pass) &&
                is_beauty_word((Span){rest.start, end - start}) && lcl_is_pass_name(sibling->pass))
                return true;
    }
    return false;
}

static bool is_sibling(const char *main_path, const char *path, Sibling *sibling)
{
    const Span own = lcl_span(lcl_path_name(main_path)), other = lcl_span(lcl_path_name(path));
    *sibling = (Sibling){.path = path,
                         .closeness = lcl_same_name(lcl_span_tail(own), lcl_span_tail(other))};
    return lcl_is_image_extension(lcl_span_tail(other)) &&
           find_pass_name(lcl_span_head(own), lcl_span_head(other), sibling);
}

/* The order must not depend on that of the folder's listing. */
static int by_closeness(const void *a, const void *b)
{
    const Sibling *left = a, *right = b;
    return left->closeness != right->closeness ? right->closeness - left->closeness
                                               : strcmp(left->path, right->path);
}

static void take_role(lobecl_frame *frame, Renderer renderer, Role role, const Sibling *siblings,
                      size_t count)
{
    const Sibling *best = NULL;
    PassName best_name = {0};
    for (const Sibling *sibling = siblings; sibling < siblings + count; sibling++) {
        PassName name;
        if (lcl_pass_name_find(renderer, role, sibling->pass, &name) &&
            (!best ||
             (sibling->closeness / 2 == best->closeness / 2 && name.rank < best_name.rank))) {
            best = sibling;
            best_name = name;
        }
    }
    if (best && lcl_frame_take(frame, role, best->path, NULL, best_name.encoding) != LOBECL_OK)
        lcl_log(&frame->log, LOBECL_LOG_WARNING, "not using the %s found beside the input: %s",
                lcl_role_name(role), lobecl_last_error());
}

lobecl_status lobecl_frame_find_passes(lobecl_frame *frame, const char *const *paths, size_t count)
{
    if (!frame || (count && !paths))
        return FAIL(LOBECL_ERROR_ARGUMENT, "lobecl_frame_find_passes: frame or paths is NULL");
    Sibling *siblings = calloc(count + 1, sizeof *siblings);
    if (!siblings)
        return FAIL_MEMORY();
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found +=
            paths[i] && is_sibling(frame->inputs->file->source.name, paths[i], &siblings[found]);
    qsort(siblings, found, sizeof *siblings, by_closeness);

    Renderer renderer = frame->inputs->found.renderer;
    for (size_t i = 0; i < found && renderer == RENDERER_ANY; i++)
        renderer = lcl_renderer_of_layer(siblings[i].pass);
    for (Role role = ROLE_COLOR + 1; role < ROLE_COUNT; role++)
        if (lcl_frame_is_open_to(frame, role))
            take_role(frame, renderer, role, siblings, found);
    free(siblings);
    return LOBECL_OK;
}

#include "check/testing.h"

#include <stdio.h>

typedef struct Resource {
    struct Resource *earlier;
    void (*release)(void *);
    void *resource;
} Resource;

static Resource *latest;
static char description[512];
static unsigned long seed;
static uint64_t random_state;

void describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(description, sizeof description, format, arguments);
    va_end(arguments);
}

void fail_at(const char *file, int line, const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_error("LOBECL_SEED=%lu, %s\n%s\n", seed, description, message);
    _fail(file, line);
    abort();
}

void check_range(const char *file, int line, const char *what, double value, double least,
                 double most)
{
    if (!(value >= least && value <= most))
        fail_at(file, line, "%s is %.7g; expected %.7g to %.7g", what, value, least, most);
}

/* SplitMix64 (Steele, Lea and Flood, 2014). */
double random_between(double least, double most)
{
    uint64_t bits = random_state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return least + (most - least) * (double)((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
}

double random_gaussian(void)
{
    const double radius = sqrt(-2 * log1p(-random_between(0, 1)));
    return radius * cos(random_between(0, 2 * PI));
}

static void *allocate(size_t bytes)
{
    void *memory = calloc(bytes ? bytes : 1, 1);
    if (!memory)
        FAIL_TEST("no memory for %zu bytes", bytes);
    return memory;
}

void release_later(void (*release)(void *), void *resource)
{
    Resource *entry = allocate(sizeof *entry);
    *entry = (Resource){latest, release, resource};
    latest = entry;
}

void *test_memory(size_t bytes)
{
    void *memory = allocate(bytes);
    release_later(free, memory);
    return memory;
}

void release_everything(void)
{
    while (latest) {
        Resource *entry = latest;
        latest = entry->earlier;
        entry->release(entry->resource);
        free(entry);
    }
}

int begin_test(void **state)
{
    (void)state;
    const char *chosen = getenv("LOBECL_SEED");
    random_state = seed = chosen ? strtoul(chosen, NULL, 10) : 1;
    description[0] = '\0';
    return 0;
}

int end_test(void **state)
{
    (void)state;
    release_everything();
    return 0;
}

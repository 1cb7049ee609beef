#include "oidn/contexts.h"

#include "oidn/errors.h"
#include "oidn/threads.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Monitor monitor = MONITOR_INITIALIZER;
static Context *idle;

int verbosity_or(int wanted)
{
    const char *text = getenv("OIDN_VERBOSE");
    return text && *text ? (int)strtol(text, NULL, 10) : wanted;
}

static void print(void *user, int32_t level, const char *message)
{
    const Context *context = user;
    if (context->verbosity >= VERBOSE_WARNINGS + level)
        fprintf(stderr, "lobecl: %s%s\n", level == LOBECL_LOG_WARNING ? "warning: " : "", message);
}

static Context *take_idle(const char *choice)
{
    monitor_lock(&monitor);
    Context **link = &idle;
    while (*link && strcmp((*link)->choice, choice) != 0)
        link = &(*link)->next_idle;
    Context *found = *link;
    if (found)
        *link = found->next_idle;
    monitor_unlock(&monitor);
    return found;
}

OidnError context_take(const char *choice, Context **out)
{
    if ((*out = take_idle(choice)))
        return OIDN_OK;
    const size_t choice_size = strlen(choice) + 1;
    Context *context = calloc(1, sizeof *context + choice_size);
    if (!context)
        return error_from(FAIL_MEMORY());
    memcpy(context->choice, choice, choice_size);
    context->log = (Log){print, context};
    context->verbosity = verbosity_or(0);
    const OidnError code =
        error_from(lobecl_context_create(choice, print, context, &context->lobecl));
    if (code)
        free(context);
    else
        *out = context;
    return code;
}

void context_put_back(Context *context)
{
    context->verbosity = verbosity_or(0);
    monitor_lock(&monitor);
    context->next_idle = idle;
    idle = context;
    monitor_unlock(&monitor);
}

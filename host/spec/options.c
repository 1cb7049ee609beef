#include "spec/options.h"

#include "base/error.h"
#include "base/system.h"

#include <lobecl/lobecl_upsample.h>
#include <string.h>

#define ONLY(filter) (1U << FILTER_##filter)
#define HAND_SET (ONLY(GEOMETRY) | ONLY(DISTRIBUTION) | ONLY(LOBE))
#define EVERY_FILTER (~0U)

static const struct {
    lobecl_option_info info;
    unsigned filters;
} OPTIONS[OPTION_COUNT] = {
#define NUMBER(id, key, filters, initial, least, most, help)                                       \
    {{key, help, initial, NULL, LOBECL_OPTION_NUMBER, least, most}, filters},
#define INTEGER(id, key, filters, initial, least, most, help)                                      \
    {{key, help, initial, NULL, LOBECL_OPTION_INTEGER, least, most}, filters},
#define CHOICE(id, key, filters, initial, choices, help)                                           \
    {{key, help, initial, choices, LOBECL_OPTION_CHOICE, 0, 0}, filters},
#define PATH(id, key, filters, help) {{key, help, "auto", NULL, LOBECL_OPTION_PATH, 0, 0}, filters},
#include "spec/options.def"
};

static bool applies(Option option, FilterKind filter)
{
    return OPTIONS[option].filters >> filter & 1;
}

static const lobecl_option_info *option_of(unsigned filters, size_t index)
{
    for (Option option = 0; option < OPTION_COUNT; option++)
        if (OPTIONS[option].filters & filters && index-- == 0)
            return &OPTIONS[option].info;
    return NULL;
}

const lobecl_option_info *lobecl_option_at(const char *filter, size_t index)
{
    FilterKind kind;
    if (lcl_filter_find(filter, &kind) != LOBECL_OK)
        return NULL;
    return option_of(filter ? 1U << kind : ~ONLY(UPSAMPLER), index);
}

const lobecl_option_info *lobecl_upsampler_option_at(size_t index)
{
    return option_of(ONLY(UPSAMPLER), index);
}

static lobecl_status find(const Settings *settings, const char *key, Option *option)
{
    for (*option = 0; key && *option < OPTION_COUNT; ++*option) {
        if (strcmp(key, OPTIONS[*option].info.key) != 0)
            continue;
        if (applies(*option, settings->filter))
            return LOBECL_OK;
        FilterKind owner = 0;
        while (!applies(*option, owner))
            owner++;
        if (owner == FILTER_UPSAMPLER || settings->filter == FILTER_UPSAMPLER)
            return FAIL(LOBECL_ERROR_ARGUMENT, "%s has no option '%s'",
                        owner == FILTER_UPSAMPLER ? "a filter" : "an upsampler", key);
        return FAIL(LOBECL_ERROR_ARGUMENT, "the %s filter has no option '%s'; the %s filter has",
                    lobecl_filter_at(settings->filter)->name, key, lobecl_filter_at(owner)->name);
    }
    return FAIL(LOBECL_ERROR_ARGUMENT, "unknown option '%s'", key ? key : "");
}

static bool allows(const lobecl_option_info *info, double value)
{
    return value >= info->minimum && value <= info->maximum &&
           (info->type == LOBECL_OPTION_NUMBER ||
            (info->type == LOBECL_OPTION_INTEGER && value == floor(value)));
}

typedef struct Digits {
    char text[32];
} Digits;

/* As lcl_settings_set would take it, also where the locale has a decimal comma. */
static Digits digits_of(double value)
{
    Digits digits;
    snprintf(digits.text, sizeof digits.text, "%.15g", value);
    char *comma = strchr(digits.text, ',');
    if (comma)
        *comma = '.';
    return digits;
}

static lobecl_status refuse(const lobecl_option_info *info, const char *text)
{
    if (info->type == LOBECL_OPTION_CHOICE)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: expected %s, not '%s'", info->key, info->choices,
                    text);
    if (info->type == LOBECL_OPTION_PATH)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: expected a file's name, not '%s'", info->key, text);
    return FAIL(LOBECL_ERROR_ARGUMENT, "%s: expected a %s from %s to %s, not '%s'", info->key,
                info->type == LOBECL_OPTION_INTEGER ? "whole number" : "number",
                digits_of(info->minimum).text, digits_of(info->maximum).text, text);
}

static bool parse(const lobecl_option_info *info, const char *text, double *value)
{
    if (info->type == LOBECL_OPTION_CHOICE) {
        *value = 0;
        for (const char *choice = info->choices; *choice; ++*value) {
            const size_t length = strcspn(choice, "|");
            if (strlen(text) == length && memcmp(choice, text, length) == 0)
                return true;
            choice += length + (choice[length] == '|');
        }
        return false;
    }
    if (strcmp(text, "auto") == 0) {
        *value = NAN;
        return strcmp(info->default_value, "auto") == 0;
    }
    if (info->type == LOBECL_OPTION_PATH) {
        *value = 1;
        return text[0] != '\0';
    }
    return lcl_parse_number(text, value) && allows(info, *value);
}

Settings lcl_settings_default(FilterKind filter)
{
    Settings settings = {.filter = filter};
    for (Option option = 0; option < OPTION_COUNT; option++)
        parse(&OPTIONS[option].info, OPTIONS[option].info.default_value, &settings.values[option]);
    return settings;
}

lobecl_status lcl_settings_set(Settings *settings, const char *key, const char *text)
{
    Option option;
    TRY(find(settings, key, &option));
    double value;
    if (!text || !parse(&OPTIONS[option].info, text, &value))
        return refuse(&OPTIONS[option].info, text ? text : "");
    settings->values[option] = value;
    return LOBECL_OK;
}

lobecl_status lcl_settings_set_number(Settings *settings, const char *key, double value)
{
    Option option;
    TRY(find(settings, key, &option));
    if (!allows(&OPTIONS[option].info, value))
        return refuse(&OPTIONS[option].info, digits_of(value).text);
    settings->values[option] = value;
    return LOBECL_OK;
}

#include "spec/options.h"

#include "base/error.h"
#include "base/size.h"
#include "base/system.h"

#include <float.h>
#include <lobecl/lobecl_upsample.h>
#include <string.h>

static const lobecl_option_info OPTIONS[OPTION_COUNT] = {
#define NUMBER(id, key, initial, least, most, help)                                                \
    {key, help, initial, NULL, LOBECL_OPTION_NUMBER, least, most},
#define INTEGER(id, key, initial, least, most, help)                                               \
    {key, help, initial, NULL, LOBECL_OPTION_INTEGER, least, most},
#define CHOICE(id, key, initial, choices, help)                                                    \
    {key, help, initial, choices, LOBECL_OPTION_CHOICE, 0, 0},
#define PATH(id, key, help) {key, help, "auto", NULL, LOBECL_OPTION_PATH, 0, 0},
#define SIZE(id, key, help) {key, help, "auto", NULL, LOBECL_OPTION_SIZE, 0x1p20, 0x1p50},
#include "spec/options.def"
};

/* The first filter that takes it; FILTER_UPSAMPLER if none does. */
static FilterKind owner_of(Option option)
{
    FilterKind owner = 0;
    while (owner < FILTER_UPSAMPLER && !lcl_filter_takes(owner, option))
        owner++;
    return owner;
}

/* A NULL `filter` stands for all filters. */
static const lobecl_option_info *option_of(const FilterKind *filter, size_t index)
{
    for (Option option = 0; option < OPTION_COUNT; option++)
        if ((filter ? lcl_filter_takes(*filter, option) : owner_of(option) != FILTER_UPSAMPLER) &&
            index-- == 0)
            return &OPTIONS[option];
    return NULL;
}

const lobecl_option_info *lobecl_option_at(const char *filter, size_t index)
{
    FilterKind kind;
    return lcl_filter_find(filter, &kind) == LOBECL_OK ? option_of(filter ? &kind : NULL, index)
                                                       : NULL;
}

const lobecl_option_info *lobecl_upsampler_option_at(size_t index)
{
    return option_of(&(FilterKind){FILTER_UPSAMPLER}, index);
}

static lobecl_status find(const Settings *settings, const char *key, Option *option)
{
    const WeightFile *file = settings->weight_file;
    for (*option = 0; key && *option < OPTION_COUNT; ++*option) {
        if (strcmp(key, OPTIONS[*option].key) != 0)
            continue;
        if (lcl_filter_takes(settings->filter, *option))
            return LOBECL_OK;
        if (file)
            break;
        const FilterKind owner = owner_of(*option);
        if (owner == FILTER_UPSAMPLER || settings->filter == FILTER_UPSAMPLER)
            return FAIL(LOBECL_ERROR_ARGUMENT, "%s has no option '%s'",
                        owner == FILTER_UPSAMPLER ? "a filter" : "an upsampler", key);
        return FAIL(LOBECL_ERROR_ARGUMENT, "the %s filter has no option '%s'; the %s filter has",
                    lcl_filter_name(settings->filter), key, lcl_filter_name(owner));
    }
    if (file)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s has no parameter '%s'", file->code.path.characters,
                    key ? key : "");
    return FAIL(LOBECL_ERROR_ARGUMENT, "unknown option '%s'", key ? key : "");
}

static bool allows(const lobecl_option_info *info, double value)
{
    return value >= info->minimum && value <= info->maximum &&
           (info->type == LOBECL_OPTION_NUMBER || info->type == LOBECL_OPTION_SIZE ||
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
    if (info->type == LOBECL_OPTION_SIZE)
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "%s: expected a size of 1M or more, such as 512M or 1.5G, not '%s'", info->key,
                    text);
    if (info->maximum >= FLT_MAX)
        return FAIL(LOBECL_ERROR_ARGUMENT, "%s: expected a number, not '%s'", info->key, text);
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
    return (info->type == LOBECL_OPTION_SIZE ? lcl_parse_size(text, value)
                                             : lcl_parse_number(text, value)) &&
           allows(info, *value);
}

Settings lcl_settings_default(FilterKind filter)
{
    Settings settings = {.filter = filter};
    for (Option option = 0; option < OPTION_COUNT; option++)
        parse(&OPTIONS[option], OPTIONS[option].default_value, &settings.values[option]);
    return settings;
}

void lcl_settings_release(Settings *settings)
{
    lcl_weight_file_free(settings->weight_file);
    settings->weight_file = NULL;
}

const lobecl_option_info *lcl_parameter_at(const Settings *settings, size_t index)
{
    const WeightFile *file = settings->weight_file;
    return file && index < (size_t)file->parameter_count ? &file->parameters[index].info : NULL;
}

/* A parameter may take the name of an option that only the built-in weights have. */
static lobecl_status check_parameter_names(const WeightFile *file)
{
    for (Option option = 0; file && option < OPTION_COUNT; option++) {
        const int index = lcl_parameter_find(file, OPTIONS[option].key);
        if (index >= 0 &&
            (lcl_filter_takes(FILTER_CUSTOM, option) || lcl_filter_takes(FILTER_AUTO, option) ||
             owner_of(option) == FILTER_UPSAMPLER))
            return FAIL(LOBECL_ERROR_FILE, "%s:%d: %s is an option already: choose another name",
                        file->code.path.characters, file->parameters[index].line,
                        OPTIONS[option].key);
    }
    return LOBECL_OK;
}

/* A NULL `path` removes the file. */
static lobecl_status replace_weight_file(Settings *settings, const char *path)
{
    WeightFile *file = NULL;
    if (path)
        TRY(lcl_weight_file_read(path, &file));
    const lobecl_status status = check_parameter_names(file);
    lcl_weight_file_free(status == LOBECL_OK ? settings->weight_file : file);
    if (status == LOBECL_OK)
        settings->weight_file = file;
    return status;
}

/* Sets an option or a parameter to `text`, or if that is NULL, to `value`. */
static lobecl_status set(Settings *settings, const char *key, const char *text, double value)
{
    const int parameter = lcl_parameter_find(settings->weight_file, key);
    Option option = OPTION_COUNT;
    if (parameter < 0)
        TRY(find(settings, key, &option));
    const lobecl_option_info *info =
        parameter < 0 ? &OPTIONS[option] : lcl_parameter_at(settings, (size_t)parameter);
    if (text ? !parse(info, text, &value) : !allows(info, value))
        return refuse(info, text ? text : digits_of(value).text);
    if (option == OPTION_WEIGHT_FILE)
        TRY(replace_weight_file(settings, isnan(value) ? NULL : text));
    if (parameter < 0)
        settings->values[option] = value;
    else
        settings->weight_file->values.at[parameter] = (float)value;
    return LOBECL_OK;
}

lobecl_status lcl_settings_set(Settings *settings, const char *key, const char *text)
{
    return set(settings, key, text ? text : "", 0);
}

lobecl_status lcl_settings_set_number(Settings *settings, const char *key, double value)
{
    return set(settings, key, NULL, value);
}

lobecl_status lcl_settings_check(const Settings *settings)
{
    static const Option OF_SMOOTHERS[] = {OPTION_SIGMA_COLOR, OPTION_ITERATIONS,
                                          OPTION_PATCH_RADIUS, OPTION_STRENGTH};
    const bool has_smoother = lcl_choice(settings, OPTION_SMOOTHER) != SMOOTHER_NONE;
    for (size_t i = 0; settings->filter == FILTER_DISTRIBUTION && i < COUNT_OF(OF_SMOOTHERS); i++) {
        const Option option = OF_SMOOTHERS[i];
        const bool is_given = option == OPTION_STRENGTH ? settings->values[option] != 1
                                                        : lcl_is_set(settings, option);
        if (is_given && !(has_smoother && lcl_filter_takes(lcl_smoother_of(settings), option)))
            return FAIL(LOBECL_ERROR_ARGUMENT, "%s is an option of a smoother, but %s%s%s",
                        OPTIONS[option].key, has_smoother ? "not of " : "",
                        has_smoother ? lcl_filter_name(lcl_smoother_of(settings)) : "",
                        has_smoother ? "" : "none is chosen (--smoother NAME)");
    }
    return LOBECL_OK;
}

#include "checks.h"
#include "commands.h"
#include "crash.h"
#include "fingerprint.h"
#include "report.h"
#include "setup.h"
#include "subprocesses.h"

#include <glib.h>
#include <math.h>
#include <selftest_answers.h>
#include <stdio.h>
#include <string.h>

/* Odd, and past the edges of a tile and of the widest vector. */
enum { WIDTH = 71, HEIGHT = 43, SAMPLES = WIDTH * HEIGHT * 3 };

static const Flag SELFTEST_FLAGS[] = {
    {"device", 'd', NULL, NULL},
    {"answers", 0, NULL, "print this device's answers as JSON, in place of checking them"},
    {0},
};

/* NULL after an error. */
static cJSON *answer(lobecl_context *context, const Check *check)
{
    /* Naming the tuning keeps the plain kernels from standing in for ones that fail. */
    if (!succeeded(lobecl_context_set_tuning(context, lobecl_context_tuning(context))))
        return NULL;
    Sample frame = {0};
    float result[SAMPLES] = {0};
    const CheckRun check_run = {check, context, &frame, result};
    const bool done = sample_make(WIDTH, HEIGHT, CHECK_STEP, &frame) && check->run(&check_run);
    sample_release(&frame);
    return done ? fingerprint_of(result, SAMPLES) : NULL;
}

static bool print_answers(lobecl_context *context)
{
    cJSON *answers = cJSON_CreateObject();
    bool done = true;
    for (const Check *check = CHECKS; check->name && done; check++)
        done = cJSON_AddItemToObject(answers, check->name, answer(context, check));
    done = done && report_print_json(answers);
    cJSON_Delete(answers);
    return done;
}

static bool refuse_unknown(const char *name)
{
    GString *names = g_string_new(CHECKS[0].name);
    for (const Check *check = CHECKS + 1; check->name; check++)
        g_string_append_printf(names, "|%s", check->name);
    console_error("unknown check '%s': expected %s", name, names->str);
    g_string_free(names, true);
    return false;
}

static bool run_check(lobecl_context *context, const char *name)
{
    const Check *check = CHECKS;
    while (check->name && strcmp(check->name, name) != 0)
        check++;
    if (!check->name)
        return refuse_unknown(name);
    const char *expected = g_getenv(EXPECTED_DEVICE), *found = lobecl_context_device(context)->name;
    if (expected && strcmp(expected, found) != 0)
        return REFUSE("the process for %s found %s in place of %s", name, found, expected);
    cJSON *fingerprint = answer(context, check);
    if (!fingerprint)
        return false;
    cJSON *known = cJSON_Parse((const char *)selftest_answers[0].bytes);
    const double psnr = fingerprint_psnr(fingerprint, cJSON_GetObjectItem(known, name), SAMPLES);
    cJSON_Delete(known);
    cJSON_Delete(fingerprint);
    if (isnan(psnr))
        return REFUSE("%s gives NaN, or this build has no answer for it", name);
    if (psnr < AGREEMENT_DB)
        return REFUSE("%s matches the known picture to %.0f dB, and needs %d", name, psnr,
                      AGREEMENT_DB);
    printf("%3.0f dB\n", psnr);
    return true;
}

/* Gives the count of failures. */
static int report_on(const Arguments *arguments, char **environment, const lobecl_context *context)
{
    const lobecl_device_info *device = lobecl_context_device(context);
    char *system = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    char *tuning = tuning_in_force(arguments, context);
    printf("lobecl   %s\nsystem   %s\ndevice   %s (%s), %u compute units, %.1f GiB\n"
           "driver   %s, %s\nnetwork  %s\ntuning   %s\n\n",
           lobecl_version(), system ? system : "unknown", device->name, device->vendor,
           device->compute_units, (double)device->memory_bytes / 0x1p30, device->platform,
           device->driver, device->network, tuning[0] ? tuning : "built in");
    fflush(stdout);
    g_free(system);
    g_free(tuning);
    const int failures =
        run_checks_in_subprocesses(device, environment, argument(arguments, "verbose"));
    putchar('\n');
    return failures;
}

static bool selftest(const Arguments *arguments, char **environment, lobecl_context **context)
{
    const char *check = operand(arguments, 0);
    const bool answers = argument(arguments, "answers"),
               on_all = g_strcmp0(argument(arguments, "device"), "all") == 0;
    if (answers && check)
        return REFUSE("--answers is for all checks: leave out '%s'", check);
    if (on_all && (answers || check))
        return REFUSE("--device all is for the whole report: give one device");
    /* The report names the signal that ended a check. */
    crash_leave_alone();
    if (!open_context(arguments, context))
        return false;
    uint32_t index = lobecl_context_device(*context)->index;
    if (!open_only_device(index, context))
        return false;
    /* The known answers are the verdict. Warnings would be about the tiny picture, not the device.
     */
    if (!argument(arguments, "verbose"))
        console_set_level(LOBECL_LOG_ERROR);
    if (answers)
        return print_answers(*context);
    if (check)
        return run_check(*context, check);
    int failures = report_on(arguments, environment, *context);
    while (on_all && lobecl_context_device_at(*context, ++index)) {
        if (!open_only_device(index, context))
            return false;
        failures += report_on(arguments, environment, *context);
    }
    if (failures)
        return REFUSE("%d of the checks failed; --verbose adds the compiler's logs", failures);
    printf("All checks passed: each picture matches the known one to %d dB.\n", AGREEMENT_DB);
    return true;
}

static bool run(const Arguments *arguments)
{
    if (!argument(arguments, "verbose") && !argument(arguments, "quiet"))
        console_set_level(LOBECL_LOG_WARNING);
    lobecl_context *context = NULL;
    /* Taken first, since a loader may cut its list of drivers apart in place as it reads it. */
    char **environment = g_get_environ();
    const bool done = selftest(arguments, environment, &context);
    g_strfreev(environment);
    lobecl_context_destroy(context);
    return done;
}

const Command SELFTEST_COMMAND = {
    .name = "selftest",
    .usage = "[CHECK]",
    .summary = "check every kernel on a device, and print a report for a bug ticket",
    .most_operands = 1,
    .groups = {{"Self-test:", SELFTEST_FLAGS}},
    .run = run,
};

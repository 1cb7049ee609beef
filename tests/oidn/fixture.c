#include "fixture.h"

#include <math.h>
#include <string.h>

Scene clean, noisy;
OidnDevice *device;

/* From -1 to 1. */
static float next_random(void)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (float)(state >> 8) * 0x1p-23F - 1;
}

static void make_scenes(void)
{
    for (int i = 0; i < COUNT; i++) {
        const int channel = i % 3, x = i / 3 % WIDTH, y = i / 3 / WIDTH;
        const int tile = x / 24 + y / 32 * 4;
        const float angle = 0.8F * (float)tile;
        const float normal[] = {0.6F * cosf(angle), 0.6F * sinf(angle), -0.6F};
        const float albedo = 0.2F + 0.15F * (float)((tile + channel * (tile / 2)) % 4);
        clean.albedo.values[i] = albedo;
        clean.normal.values[i] = normal[channel];
        clean.color.values[i] = albedo * (0.5F + 0.5F * (float)x / WIDTH);
        noisy.albedo.values[i] = albedo * (1 + 0.2F * next_random());
        noisy.normal.values[i] = normal[channel] + 0.2F * next_random();
        noisy.color.values[i] = clean.color.values[i] * (1 + 0.5F * next_random());
    }
}

int open_device(void **state)
{
    (void)state;
    make_scenes();
    device = oidnNewDevice(OIDN_ANY_DEVICE);
    oidnCommitDevice(device);
    return oidnGetDeviceError(device, NULL);
}

int close_device(void **state)
{
    (void)state;
    const OidnError code = oidnGetDeviceError(device, NULL);
    oidnReleaseDevice(device);
    return code;
}

void expect_at(OidnDevice *on, OidnError code, const char *words, const char *file, int line)
{
    const char *message;
    const OidnError found = oidnGetDeviceError(on, &message);
    if (found != code || (words ? !message || !strstr(message, words) : message != NULL))
        fail_msg("%s:%d: expected error %d with '%s', not %d with '%s'", file, line, code,
                 words ? words : "", found, message ? message : "");
}

void set_picture(OidnFilter *filter, const char *key, Picture *picture)
{
    oidnSetSharedFilterImage(filter, key, picture, FLOAT3, WIDTH, HEIGHT, 0, 0, 0);
}

OidnFilter *new_filter(const char *type, const char *key, Picture *input, Picture *output)
{
    OidnFilter *filter = oidnNewFilter(device, type);
    set_picture(filter, key, input);
    set_picture(filter, "output", output);
    oidnSetFilterInt(filter, "quality", OIDN_FAST);
    return filter;
}

OidnFilter *new_guided_filter(Picture *output)
{
    OidnFilter *filter = new_filter("RT", "color", &noisy.color, output);
    set_picture(filter, "albedo", &noisy.albedo);
    set_picture(filter, "normal", &noisy.normal);
    oidnSetFilterBool(filter, "hdr", true);
    return filter;
}

void finish(OidnFilter *filter)
{
    oidnCommitFilter(filter);
    oidnExecuteFilter(filter);
    oidnReleaseFilter(filter);
    EXPECT_OK();
}

double distance(const Picture *a, const Picture *b)
{
    double sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += pow(a->values[i] - b->values[i], 2);
    return sqrt(sum / COUNT);
}

/* What the tests of the drop-in library share: a device, and a noisy picture with a known truth. */
#ifndef LOBECL_TESTS_OIDN_FIXTURE_H
#define LOBECL_TESTS_OIDN_FIXTURE_H

#include "oidn/api.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

enum { WIDTH = 96, HEIGHT = 64, PIXELS = WIDTH * HEIGHT, COUNT = PIXELS * 3 };
enum { FLOAT3 = OIDN_FLOATS + 3, HALF3 = OIDN_HALVES + 3 };

typedef struct Picture {
    float values[COUNT];
} Picture;

/* Coloured tiles under a gradient of light. All but the normals lie from 0 to 1, noisy or not. */
typedef struct Scene {
    Picture color, albedo, normal;
} Scene;

extern Scene clean, noisy;
extern OidnDevice *device; /* committed */

/* For cmocka's groups. Closing fails if an error was left unread. */
int open_device(void **state);
int close_device(void **state);

/* The oldest unread error of `on`, which may be NULL, has this code and these words. */
#define EXPECT(on, code, words) expect_at(on, code, words, __FILE__, __LINE__)
void expect_at(OidnDevice *on, OidnError code, const char *words, const char *file, int line);
#define EXPECT_OK() EXPECT(device, OIDN_OK, NULL)

void set_picture(OidnFilter *filter, const char *key, Picture *picture);
/* At the fast quality, so that most tests need the kernels of only one network. */
OidnFilter *new_filter(const char *type, const char *key, Picture *input, Picture *output);
/* RT on the noisy scene's colour, as HDR, and its guides. */
OidnFilter *new_guided_filter(Picture *output);
/* Commits and executes without an error, and releases the filter. */
void finish(OidnFilter *filter);

/* The root of the mean square. */
double distance(const Picture *a, const Picture *b);

#endif

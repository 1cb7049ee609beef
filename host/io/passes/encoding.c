#include "io/passes/encoding.h"

#include "base/image.h"
#include "io/text.h"

#include <math.h>

static const struct EncodingRow {
    Role role;
    Encoding encoding;
    const char *name;
} ENCODINGS[] = {
    {ROLE_DEPTH, AS_IS, "planar"},
    {ROLE_DEPTH, RAY_LENGTH, "ray"},
    {ROLE_DEPTH, INVERTED, "inverted"},
    {ROLE_DEPTH, NDC, "ndc"},
    {ROLE_DEPTH, REVERSED_NDC, "reversed-ndc"},
    {ROLE_ROUGHNESS, AS_IS, "perceptual"},
    {ROLE_ROUGHNESS, GLOSSINESS, "glossiness"},
    {ROLE_ROUGHNESS, GGX_ALPHA, "squared"},
    {ROLE_MOTION, AS_IS, "pixels"},
    {ROLE_MOTION, BLENDER_VECTOR, "blender"},
};

const char *lcl_encoding_name(Role role, Encoding encoding)
{
    for (const struct EncodingRow *row = ENCODINGS; row < ENCODINGS + COUNT_OF(ENCODINGS); row++)
        if (row->role == role && row->encoding == encoding)
            return row->name;
    return NULL;
}

lobecl_status lcl_encoding_find(Role role, const char *name, Encoding *encoding)
{
    char choices[128] = "";
    for (const struct EncodingRow *row = ENCODINGS; row < ENCODINGS + COUNT_OF(ENCODINGS); row++) {
        if (row->role != role)
            continue;
        *encoding = row->encoding;
        if (lcl_name_in(lcl_span(name), row->name))
            return LOBECL_OK;
        lcl_text_append(choices, sizeof choices, "%s%s", choices[0] ? ", " : "", row->name);
    }
    if (!choices[0])
        return FAIL(LOBECL_ERROR_ARGUMENT,
                    "%s has no choice of encoding: only depth, roughness and motion do",
                    lcl_role_name(role));
    return FAIL(LOBECL_ERROR_ARGUMENT, "unknown encoding '%s' of %s: expected one of %s", name,
                lcl_role_name(role), choices);
}

/* The far plane is the background, which 0 marks. Depth has no unit, so a depth buffer needs no
 * near plane; its far plane is taken to be much further. */
static float decoded(Encoding encoding, float value, int channel)
{
    const float nearest = 1e-6F; /* keeps what touches the near plane from being background */
    switch (encoding) {
    case GLOSSINESS:
        return 1 - value;
    case GGX_ALPHA:
        return value < 0 ? 0 : sqrtf(value);
    case BLENDER_VECTOR:
        return channel == 1 || channel == 2 ? -value : value;
    case INVERTED:
        return value > 0 ? fmaxf(1 - value, nearest) : 0;
    case NDC:
        return value < 1 && value != 0 ? 1 / (1 - value) : 0;
    case REVERSED_NDC:
        return value > 0 ? 1 / value : 0;
    default:
        return value;
    }
}

static void flatten_rays(const Encoded *pass)
{
    const double half_degree = 3.14159265358979323846 / 360;
    const Window window = pass->window, view = pass->view;
    double pitch_x = 2 * tan(pass->camera->fov_x * half_degree) / view.width;
    double pitch_y = 2 * tan(pass->camera->fov_y * half_degree) / view.height;
    pitch_x = pitch_x > 0 ? pitch_x : pitch_y;
    pitch_y = pitch_y > 0 ? pitch_y : pitch_x;
    /* Where the axis meets the picture. */
    const double axis_x = view.x + view.width * (0.5 - pass->camera->shift_x);
    const double axis_y = view.y + view.height * (0.5 + pass->camera->shift_y);
    float *depth = pass->pixels;
    for (int y = 0; y < window.height; y++) {
        const double down = pitch_y * (y + 0.5 + window.y - axis_y);
        for (int x = 0; x < window.width; x++, depth++) {
            const double across = pitch_x * (x + 0.5 + window.x - axis_x);
            if (lcl_unmarked(*depth) != 0)
                *depth /= (float)sqrt(1 + across * across + down * down);
        }
    }
}

void lcl_decode(const Encoded *pass)
{
    if (pass->encoding == RAY_LENGTH && pass->camera)
        flatten_rays(pass);
    if (pass->encoding == AS_IS || pass->encoding == PER_SAMPLE || pass->encoding == RAY_LENGTH)
        return;
    float *value = pass->pixels;
    for (size_t i = (size_t)pass->window.width * (size_t)pass->window.height; i > 0; i--)
        for (int c = 0; c < pass->channels; c++, value++)
            *value = decoded(pass->encoding, *value, c);
}

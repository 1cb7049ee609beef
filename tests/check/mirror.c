/* The memory functions of ref/twin.h. */
#include "check/mirror.h"

#include "check/testing.h"

#include <string.h>

double decode_sample(const unsigned char *bytes, SampleType type)
{
    union {
        float number;
        uint16_t half;
        int32_t counter;
    } sample;
    if (type == SAMPLE_HALF) {
        memcpy(&sample, bytes, sizeof sample.half);
        return lcl_half_to_float(sample.half);
    }
    memcpy(&sample, bytes, sizeof sample);
    return type == SAMPLE_FLOAT ? (double)sample.number : (double)sample.counter;
}

int define_of(const Call *call, const char *name)
{
    for (const Define *define = call->step->defines; define->name; define++)
        if (strcmp(define->name, name) == 0)
            return define->value;
    FAIL_TEST("step '%s' does not define %s", call->step->name, name);
}

static size_t size_of(SampleType type)
{
    return type == SAMPLE_HALF ? 2 : 4;
}

static Expectation locate(const Call *call, int argument, int plane, Pixel pixel, size_t index,
                          SampleType type)
{

    const size_t offset = index * size_of(type);
    if (offset + size_of(type) > call->mirror->buffers[argument].size)
        FAIL_TEST("step '%s': argument %d has no plane %d at (%d, %d)", call->step->name, argument,
                  plane, pixel.x, pixel.y);
    return (Expectation){argument, offset, type, {0, 0}, argument, plane, pixel};
}

bool is_in_fours(const Call *call, int argument)
{
    return call->mirror->buffers[argument].element == ELEMENT_FLOAT_BLOCK;
}

static Expectation in_plane(const Call *call, int argument, int plane, Pixel pixel)
{
    const Grid *grid = &call->grid;
    const ElementType element = call->mirror->buffers[argument].element;
    const size_t together = element == ELEMENT_HALF_BLOCK    ? 8
                            : element == ELEMENT_FLOAT_BLOCK ? 4
                                                             : 1;
    const bool is_float = element == ELEMENT_FLOAT32 || element == ELEMENT_FLOAT_BLOCK;
    const size_t index = (size_t)grid->origin + (size_t)plane / together * (size_t)grid->plane +
                         (size_t)pixel.y * (size_t)grid->pitch + (size_t)pixel.x;
    return locate(call, argument, plane, pixel, index * together + (size_t)plane % together,
                  is_float ? SAMPLE_FLOAT : SAMPLE_HALF);
}

static Expectation in_image(const Call *call, int argument, Format format, Pixel pixel, int channel)
{
    const size_t index = (size_t)pixel.y * (size_t)call->grid.width + (size_t)pixel.x;
    return locate(call, argument, channel, pixel, index * (size_t)format.channels + (size_t)channel,
                  format.is_half ? SAMPLE_HALF : SAMPLE_FLOAT);
}

static unsigned char *marks_of(const Call *call, const Expectation *place)
{
    return call->mirror->buffers[place->buffer].marks + place->offset;
}

static void mark(unsigned char *marks, size_t count, int flag)
{
    for (size_t i = 0; i < count; i++)
        marks[i] |= flag;
}

static double read_before(const Call *call, Expectation place)
{
    unsigned char *marks = marks_of(call, &place);
    if (!(*marks & MARK_DEFINED))
        FAIL_TEST("step '%s' reads plane %d of argument %d, which no step has written",
                  call->step->name, place.plane, place.argument);
    if (!(*marks & MARK_READ))
        mark(marks, size_of(place.type), MARK_READ);
    return decode_sample(call->mirror->buffers[place.buffer].before + place.offset, place.type);
}

double plane_at(const Call *call, int argument, int plane, Pixel pixel)
{
    return read_before(call, in_plane(call, argument, plane, pixel));
}

double sample_at(const Call *call, int argument, Format format, Pixel pixel, int channel)
{
    return read_before(call, in_image(call, argument, format, pixel, channel));
}

static void expect(const Call *call, Expectation place, Estimate expected)
{
    Mirror *mirror = call->mirror;
    if (mirror->count == mirror->capacity) {
        mirror->capacity = 2 * mirror->capacity + 4096;
        Expectation *grown = realloc(mirror->expectations, mirror->capacity * sizeof *grown);
        assert_that(grown);
        mirror->expectations = grown;
    }
    place.expected = expected;
    mirror->expectations[mirror->count++] = place;
    mark(marks_of(call, &place), size_of(place.type), MARK_EXPECTED);
}

void expect_plane(const Call *call, int argument, int plane, Pixel pixel, Estimate expected)
{
    const Expectation place = in_plane(call, argument, plane, pixel);
    expect(call, place, expected);
    if (pixel.x == call->grid.width - 1 && !is_in_fours(call, argument) &&
        call->mirror->buffers[place.buffer].has_padding)
        mark(marks_of(call, &place) + sizeof(float),
             (size_t)(call->grid.pitch - call->grid.width) * sizeof(float), MARK_PADDING);
}

void expect_bordered(const Call *call, int argument, int plane, Pixel pixel, Estimate expected)
{
    const Expectation place = in_plane(call, argument, plane, pixel);
    if (place.type == SAMPLE_HALF) {
        expected.value = clamped(expected.value, -65504, 65504);
        expected.doubt += fmax(0x1p-11 * (fabs(expected.value) + expected.doubt), 0x1p-25);
    }
    expect(call, place, expected);
}

void expect_sample(const Call *call, int argument, Format format, Pixel pixel, int channel,
                   Estimate expected)
{
    if (format.is_half)
        expected.doubt += fmax(0x1p-11 * fabs(expected.value), 0x1p-25);
    expect(call, in_image(call, argument, format, pixel, channel), expected);
}

void expect_increment(const Call *call, int argument, int index)
{
    const Expectation place =
        locate(call, argument, index, (Pixel){0, 0}, (size_t)index, SAMPLE_COUNTER);
    if (!(*marks_of(call, &place) & MARK_EXPECTED))
        expect(call, place, exactly(read_before(call, place)));
    Expectation *counter = &call->mirror->expectations[call->mirror->count - 1];
    while (counter->buffer != place.buffer || counter->offset != place.offset)
        counter--;
    counter->expected.value++;
}

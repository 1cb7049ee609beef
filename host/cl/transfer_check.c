/* A pattern goes up to the device, is turned over there, and comes down. */
#include "cl/transfer.h"

#include <string.h>

enum { WIDTH = 19, HEIGHT = 5, CHANNELS = 3, ROOM = 2 * WIDTH * HEIGHT * CHANNELS };

/* Each takes another of the driver's ways to copy. */
typedef enum Spacing { PACKED, SPACED_ROWS, SPACED_PIXELS, SPACING_COUNT } Spacing;

static Image host_image(float *room, Spacing spacing, bool half)
{
    const Image shape = {.width = WIDTH, .height = HEIGHT, .channels = CHANNELS, .half = half};
    Image image = lcl_image_packed_like(&shape, room);
    image.row_stride *= spacing == PACKED ? 1 : 2;
    image.pixel_stride *= spacing == SPACED_PIXELS ? 2 : 1;
    return image;
}

static Image upside_down(Image image)
{
    const ptrdiff_t last_row = (image.height - 1) * image.row_stride;
    if (image.memory)
        image.offset += last_row;
    else
        image.data += last_row;
    image.row_stride = -image.row_stride;
    return image;
}

static lobecl_status round_trip(const Queue *queue, const Image *from, const Image *to,
                                Buffer buffers[2])
{
    for (int i = 0; i < 2; i++)
        TRY(lcl_buffer_create(queue, lcl_image_packed_bytes(from), &buffers[i]));
    TRY(lcl_transfer_in(queue, from, &buffers[0]));
    const Image first = lcl_buffer_image(&buffers[0], from),
                second = upside_down(lcl_buffer_image(&buffers[1], from));
    TRY(lcl_transfer_within(queue, &first, &second, NULL));
    return lcl_transfer_out(queue, &buffers[1], from, (Area){0, 0, WIDTH, HEIGHT}, to);
}

static lobecl_status check(const Queue *queue, Spacing spacing, bool half)
{
    float sent[ROOM], expected[ROOM] = {0}, received[ROOM] = {0};
    for (int i = 0; i < ROOM; i++)
        sent[i] = 1.0F / (float)(i + 3);
    const Image from = host_image(sent, spacing, half), to = host_image(received, spacing, half),
                right = upside_down(host_image(expected, spacing, half));
    lcl_image_copy(&from, &right);
    Buffer buffers[2] = {{0}};
    const lobecl_status status = round_trip(queue, &from, &to, buffers);
    for (int i = 0; i < 2; i++)
        lcl_buffer_release(queue->runtime->cl, &buffers[i]);
    TRY(status);
    static const char *const NAMES[] = {"packed", "in spaced rows", "in spaced pixels"};
    return memcmp((const void *)received, (const void *)expected, sizeof expected) == 0
               ? LOBECL_OK
               : FAIL(LOBECL_ERROR_DEVICE, "%s %s came back changed", half ? "halves" : "floats",
                      NAMES[spacing]);
}

lobecl_status lcl_check_transfers(Runtime *runtime)
{
    TRY(lcl_runtime_open(runtime));
    const Queue queue = lcl_shared_queue(runtime);
    for (Spacing spacing = 0; spacing < SPACING_COUNT; spacing++) {
        TRY(check(&queue, spacing, false));
        TRY(check(&queue, spacing, true));
    }
    return LOBECL_OK;
}

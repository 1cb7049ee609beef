/* Joins the colour of two renders of one size into one picture. */
#include <lobecl/lobecl_io.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GAP_PIXELS = 4, RGB = 3 };

typedef struct Side {
    lobecl_frame *frame;
    const float *pixels;
    lobecl_layout layout;
} Side;

static bool read_side(const char *path, Side *side)
{
    return lobecl_frame_open(path, NULL, NULL, &side->frame) == LOBECL_OK &&
           lobecl_frame_read(side->frame, "color", &side->pixels, &side->layout) == LOBECL_OK;
}

static void paste(const Side *side, float *corner, size_t row_pixels)
{
    const float *next = side->pixels;
    for (size_t y = 0; y < side->layout.height; y++)
        for (size_t x = 0; x < side->layout.width; x++, next += side->layout.channels)
            memcpy(corner + (y * row_pixels + x) * RGB, next, RGB * sizeof(float));
}

/* Gives the cause of a failure, or NULL. */
static const char *join(const Side *left, const Side *right, const char *path)
{
    const uint32_t width = left->layout.width, height = left->layout.height;
    if (width != right->layout.width || height != right->layout.height)
        return "the two pictures differ in size";
    const lobecl_layout layout = lobecl_packed_layout(2 * width + GAP_PIXELS, height, RGB);
    float *joined = calloc((size_t)layout.width * height, RGB * sizeof(float));
    if (!joined)
        return "out of memory";
    paste(left, joined, layout.width);
    paste(right, joined + (size_t)(width + GAP_PIXELS) * RGB, layout.width);
    const lobecl_status status = lobecl_image_write(path, joined, &layout, NULL, 1);
    free(joined);
    return status == LOBECL_OK ? NULL : lobecl_last_error();
}

int main(int count, char **words)
{
    Side left = {0}, right = {0};
    const char *failure;
    if (count != 4)
        failure = "expected LEFT RIGHT OUTPUT";
    else if (!read_side(words[1], &left) || !read_side(words[2], &right))
        failure = lobecl_last_error();
    else
        failure = join(&left, &right, words[3]);
    if (failure)
        fprintf(stderr, "side-by-side: %s\n", failure);
    lobecl_frame_close(left.frame);
    lobecl_frame_close(right.frame);
    return failure ? EXIT_FAILURE : EXIT_SUCCESS;
}

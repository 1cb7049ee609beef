#include "analysis/subject.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

/* In pixels. Sparse noise fills a box of this side, so the black between its specks counts too. */
enum { BLOCK = 32 };

bool lcl_is_grainy(const double greys[4])
{
    return fabs(greys[0] - greys[1] - greys[2] + greys[3]) >
           FAINTEST_GRAIN * (greys[0] + greys[1] + greys[2] + greys[3]);
}

bool lcl_is_solid(Role role, double x, double y, double z)
{
    if (role == ROLE_DEPTH)
        return lcl_unmarked(x) != 0;
    /* Mid grey is the background of normals that are stored as (n + 1) / 2. */
    if (role == ROLE_NORMAL && fabs(x - 0.5) + fabs(y - 0.5) + fabs(z - 0.5) < 0.01)
        return false;
    return isfinite(x + y + z) && (x != 0 || y != 0 || z != 0);
}

static Area joined(Area a, Area b)
{
    if (!a.width)
        return b;
    const int left = a.x < b.x ? a.x : b.x, top = a.y < b.y ? a.y : b.y;
    const int right = a.x + a.width > b.x + b.width ? a.x + a.width : b.x + b.width;
    const int bottom = a.y + a.height > b.y + b.height ? a.y + a.height : b.y + b.height;
    return (Area){left, top, right - left, bottom - top};
}

typedef struct Scan {
    const Image *image;
    Role role;
    float *channels[3], *greys[2]; /* of a row; and of the latest even and odd rows */
    Area *blocks;
    int columns; /* of blocks */
} Scan;

static void mark(const Scan *scan, int x, int y)
{
    Area *box = &scan->blocks[y / BLOCK * scan->columns + x / BLOCK];
    *box = joined(*box, (Area){x, y, 1, 1});
}

static void read_row(const Scan *scan, int y)
{
    for (int channel = 0; channel < 3; channel++)
        lcl_image_row(scan->image, y, scan->image->channels >= 3 ? channel : 0,
                      scan->channels[channel]);
}

static void scan_guide(const Scan *scan)
{
    float *const *row = scan->channels;
    for (int y = 0; y < scan->image->height; y++) {
        float first[3];
        lcl_image_triple(scan->image, 0, y, first);
        if (!lcl_is_solid(scan->role, first[0], first[1], first[2]) &&
            lcl_image_row_is_uniform(scan->image, y))
            continue;
        read_row(scan, y);
        for (int x = 0; x < scan->image->width; x++)
            if (lcl_is_solid(scan->role, row[0][x], row[1][x], row[2][x]))
                mark(scan, x, y);
    }
}

/* NaN is passed through. */
static float positive(float value)
{
    return value < 0 ? 0 : value;
}

static void read_greys(const Scan *scan, int y)
{
    read_row(scan, y);
    const float *red = scan->channels[0], *green = scan->channels[1], *blue = scan->channels[2];
    float *greys = scan->greys[y % 2];
    for (int x = 0; x < scan->image->width; x++)
        greys[x] = positive(red[x]) + positive(green[x]) + positive(blue[x]);
}

static void scan_color(const Scan *scan)
{
    bool was_uniform = lcl_image_row_is_uniform(scan->image, 0);
    for (int y = 0, latest = -1; y + 1 < scan->image->height; y++) {
        const bool is_uniform = lcl_image_row_is_uniform(scan->image, y + 1);
        const bool is_plain = is_uniform && was_uniform;
        was_uniform = is_uniform;
        if (is_plain)
            continue;
        if (latest != y)
            read_greys(scan, y);
        read_greys(scan, latest = y + 1);
        const float *above = scan->greys[y % 2], *below = scan->greys[(y + 1) % 2];
        for (int x = 0; x + 1 < scan->image->width; x++)
            if (lcl_is_grainy((double[]){above[x], above[x + 1], below[x], below[x + 1]}))
                mark(scan, x, y);
    }
}

lobecl_status lcl_subject_find(const Image *image, Role role, Subject *subject)
{
    *subject = (Subject){0};
    /* One pixel that stands for all would cost the whole search. */
    if (!image->pixel_stride && !image->row_stride)
        return LOBECL_OK;
    const int columns = (image->width + BLOCK - 1) / BLOCK;
    const size_t block_count = (size_t)columns * (size_t)((image->height + BLOCK - 1) / BLOCK);
    const size_t width = (size_t)image->width;
    Area *blocks = subject->boxes = calloc(block_count, sizeof *blocks);
    float *rows = blocks ? calloc(5 * width, sizeof *rows) : NULL;
    if (!rows)
        return FAIL_MEMORY();
    const Scan scan = {image,
                       role,
                       {rows, rows + width, rows + 2 * width},
                       {rows + 3 * width, rows + 4 * width},
                       blocks,
                       columns};
    (role == ROLE_COLOR ? scan_color : scan_guide)(&scan);
    free(rows);
    for (size_t i = 0; i < block_count; i++) {
        if (!blocks[i].width)
            continue;
        subject->bounds = joined(subject->bounds, blocks[i]);
        subject->pixels += (int64_t)blocks[i].width * blocks[i].height;
        blocks[subject->box_count++] = blocks[i];
    }
    return LOBECL_OK;
}

#include "analysis/edges.h"

enum { BLOCKS = EDGE_WINDOW / 2, FEWEST_WINDOWS = 12 };

/* The step in a guide that makes an edge of strength 0.5. */
#define HALF_EDGE 0.1F

Windows lcl_windows(int width, int height, int most)
{
    const int columns = width / EDGE_WINDOW, rows = height / EDGE_WINDOW;
    const double share = fmin(sqrt(most / fmax((double)columns * rows, 1)), 1);
    return (Windows){width, height, (int)ceil(columns * share), (int)ceil(rows * share)};
}

static int place(int index, int count, int size)
{
    const int mirrored = count - 1 - index, nearer = index < mirrored ? index : mirrored;
    const int start = (int)((nearer + 0.5) * size / count) - EDGE_WINDOW / 2;
    return nearer == index ? start : size - EDGE_WINDOW - start;
}

Point lcl_window_corner(Windows windows, int index)
{
    return (Point){place(index % windows.columns, windows.columns, windows.width),
                   place(index / windows.columns, windows.rows, windows.height)};
}

static float bounded(float value, float largest)
{
    return value > largest ? largest : value >= -largest ? value : value < 0 ? -largest : 0;
}

static void read_blocks(const Image *window, float scale, float largest,
                        float blocks[BLOCKS][BLOCKS][3])
{
    for (int y = 0; y < BLOCKS; y++) {
        for (int channel = 0; channel < 3; channel++) {
            float rows[2][EDGE_WINDOW];
            for (int i = 0; i < 2; i++)
                lcl_image_row(window, 2 * y + i, window->channels >= 3 ? channel : 0, rows[i]);
            for (int x = 0; x < EDGE_WINDOW; x += 2)
                blocks[y][x / 2][channel] =
                    bounded(scale * (rows[0][x] + rows[0][x + 1] + rows[1][x] + rows[1][x + 1]) / 4,
                            largest);
        }
    }
}

static void step_between(const float from[3], const float to[3], bool is_relative, float step[3])
{
    float level = 1e-30F;
    for (int i = 0; i < 3; i++)
        level += fabsf(from[i]) + fabsf(to[i]);
    const float factor = is_relative ? 3 / level : 1;
    for (int i = 0; i < 3; i++)
        step[i] = factor * (to[i] - from[i]);
}

/* An edge's strength is the geometric mean of the steps in two neighbouring lines of blocks, and is
 * negative if they disagree. Their noise is independent, so it cancels on average. */
static void find_edges(float blocks[BLOCKS][BLOCKS][3], bool is_color, WindowEdges *edges)
{
    for (int direction = 0; direction < 2; direction++) {
        float steps[BLOCKS][EDGE_STEPS][3];
        for (int line = 0; line < BLOCKS; line++)
            for (int i = 0; i < EDGE_STEPS; i++)
                step_between(direction ? blocks[i][line] : blocks[line][i],
                             direction ? blocks[i + 1][line] : blocks[line][i + 1], is_color,
                             steps[line][i]);
        for (int line = 0; line < EDGE_STEPS; line++) {
            for (int i = 0; i < EDGE_STEPS; i++) {
                const float *a = steps[line][i], *b = steps[line + 1][i];
                const float product = (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) / 3;
                const float size = sqrtf(fabsf(product));
                edges->at[direction][line][i] = is_color      ? copysignf(size, product)
                                                : product > 0 ? size / (size + HALF_EDGE)
                                                              : 0;
            }
        }
    }
}

void lcl_color_edges(const Image *window, WindowEdges *edges)
{
    float blocks[BLOCKS][BLOCKS][3];
    read_blocks(window, 1, 1e30F, blocks);
    find_edges(blocks, true, edges);
}

void lcl_guide_edges(const Image *window, float scale, WindowEdges *edges)
{
    float blocks[BLOCKS][BLOCKS][3];
    read_blocks(window, scale, 1, blocks);
    find_edges(blocks, false, edges);
}

/* Sums of products of deviations from a line's mean. */
typedef struct Moments {
    double guide, both;
} Moments;

static void add_line(const float picture[EDGE_STEPS], const float guide[EDGE_STEPS],
                     bool is_reversed, int shift, Moments *moments)
{
    const int first = shift < 0 ? -shift : 0, end = shift > 0 ? EDGE_STEPS - shift : EDGE_STEPS;
    float picture_sum = 0, guide_sum = 0, squares = 0, products = 0;
    for (int i = first; i < end; i++) {
        const float edge = guide[is_reversed ? EDGE_STEPS - 1 - i - shift : i + shift];
        picture_sum += picture[i];
        guide_sum += edge;
        squares += edge * edge;
        products += edge * picture[i];
    }
    const float mean = guide_sum / (float)(end - first);
    moments->guide += squares - mean * guide_sum;
    moments->both += products - mean * picture_sum;
}

static Moments window_moments(const WindowEdges *picture, const WindowEdges *guide, Overlay overlay)
{
    const bool is_reversed[2] = {overlay.is_mirrored, overlay.is_upside_down};
    Moments moments = {0};
    for (int direction = 0; direction < 2; direction++)
        for (int line = 0; overlay.directions & (1 << direction) && line < EDGE_STEPS; line++)
            add_line(picture->at[direction][line],
                     guide->at[direction][is_reversed[!direction] ? EDGE_STEPS - 1 - line : line],
                     is_reversed[direction], overlay.shift, &moments);
    return moments;
}

/* The edges within a window are not independent, so the error comes from how the windows differ. */
Estimate lcl_edge_match(Windows windows, const WindowEdges *picture, const WindowEdges *guide,
                        Overlay overlay)
{
    double guides = 0, boths = 0, guide_squares = 0, both_squares = 0, products = 0;
    for (int row = 0; row < windows.rows; row++) {
        for (int column = 0; column < windows.columns; column++) {
            const int x = overlay.is_mirrored ? windows.columns - 1 - column : column;
            const int y = overlay.is_upside_down ? windows.rows - 1 - row : row;
            const Moments own = window_moments(&picture[row * windows.columns + column],
                                               &guide[y * windows.columns + x], overlay);
            guides += own.guide;
            boths += own.both;
            guide_squares += own.guide * own.guide;
            both_squares += own.both * own.both;
            products += own.guide * own.both;
        }
    }
    if (guides < FEWEST_WINDOWS || guides * guides < FEWEST_WINDOWS * guide_squares)
        return (Estimate){0, INFINITY};
    const double slope = boths / guides;
    const double residue = both_squares - 2 * slope * products + slope * slope * guide_squares;
    return (Estimate){slope, sqrt(fmax(residue, 0)) / guides};
}

double lcl_mean_edge(Windows windows, const WindowEdges *picture)
{
    const int count = windows.columns * windows.rows;
    double sum = 0;
    for (int window = 0; window < count; window++)
        for (int line = 0; line < 2 * EDGE_STEPS; line++)
            for (int i = 0; i < EDGE_STEPS; i++)
                sum += picture[window].at[line % 2][line / 2][i];
    return sum / (2.0 * EDGE_STEPS * EDGE_STEPS * fmax(count, 1));
}

/* Edges continue from a line to the next but one, with which it shares no pixel. */
bool lcl_has_edges(Windows windows, const WindowEdges *picture)
{
    double sum = 0, squares = 0;
    for (int window = 0; window < windows.columns * windows.rows; window++) {
        Moments own = {0};
        for (int direction = 0; direction < 2; direction++)
            for (int line = 0; line + 2 < EDGE_STEPS; line++)
                add_line(picture[window].at[direction][line],
                         picture[window].at[direction][line + 2], false, 0, &own);
        sum += own.both;
        squares += own.both * own.both;
    }
    return sum > 0.1 && sum > 3 * sqrt(squares);
}

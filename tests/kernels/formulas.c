/* The kernels' own functions, called on the device, against libm and numerical integration. */
#include "api/handles.h"
#include "check/denoise.h"
#include "cl/source.h"
#include "groups.h"

/* Each work-item takes one float from each row of the input. */
static const char PROBE[] =
    "#define ROW(i) in[(i) * get_global_size(0) + get_global_id(0)]\n"
    "#define ROWS3(i) make3(ROW(i), ROW(i + 1), ROW(i + 2))\n"
    "kernel void run(int formula, global const float *in, global float *out) {\n"
    "    const Lobe a = specular_lobe(ROWS3(0), ROWS3(3), ROW(6), formula == 4);\n"
    "    const Lobe b = specular_lobe(ROWS3(7), ROWS3(10), ROW(13), formula == 4);\n"
    "    const float smoothing = ROW(14);\n"
    "    const TangentLobe own = tangent_lobe(&a, smoothing);\n"
    "    const float results[] = {power_of_two(ROW(0)), binary_log(ROW(0)),\n"
    "        overlap_penalty(square(ROW(0)), ROW(1), ROW(2), ROW(3)),\n"
    "        overlap_penalty(squared_distance3(a.axis, b.axis), a.variance + smoothing,\n"
    "                        b.variance + smoothing, 2.0f),\n"
    "        anisotropic_penalty(&own, &b)};\n"
    "    out[get_global_id(0)] = results[formula];\n"
    "}\n";

typedef enum Formula { EXP2, LOG2, GAUSSIAN, ISOTROPIC, ANISOTROPIC } Formula;
enum { ROW_NORMAL = 0, ROW_RAY = 3, ROW_ROUGHNESS = 6, LOBE_ROWS, ROW_SMOOTHING = 14, ROW_COUNT };

static void release_buffer(void *buffer)
{
    lcl_buffer_release(&shared_context()->backend.cl, buffer);
}

static Buffer *buffer_holding(Raster raster)
{
    const Queue queue = lcl_shared_queue(&shared_context()->backend.runtime);
    Buffer *buffer = test_memory(sizeof *buffer);
    assert_ok(lcl_buffer_create(&queue, sample_count(raster) * sizeof(float), buffer));
    release_later(release_buffer, buffer);
    assert_ok(lcl_buffer_write(&queue, buffer, raster.values));
    return buffer;
}

/* One result for each column, by the polynomials whatever the device. */
static const float *evaluate(Formula formula, Raster rows)
{
    Runtime *runtime = &shared_context()->backend.runtime;
    assert_ok(lcl_runtime_open(runtime));
    const Queue queue = lcl_shared_queue(runtime);
    Text source = {0};
    lcl_text_add(&source, "#define LANES 1\n#define NATIVE_MATH 0\n");
    assert_ok(lcl_source_assemble("lib/weights/lobe.h", &source));
    lcl_text_add(&source, "%s", PROBE);
    release_later(free, source.characters);
    /* The probe is no kernel file, so it goes in as the preamble of one that holds only types. */
    const Program *program;
    assert_ok(lcl_program_get(runtime, "lib/params.h", source.characters, "", &program));

    const Raster results = filled_raster(rows.width, 1, 1, NAN);
    const Buffer *in = buffer_holding(rows), *out = buffer_holding(results);
    const cl_int choice = formula;
    const Argument arguments[] = {
        {&choice, sizeof choice}, {&in->memory, sizeof(cl_mem)}, {&out->memory, sizeof(cl_mem)}};
    const Range range = {{(size_t)rows.width, 1}, {1, 1}, 0};
    cl_event event;
    uint64_t times[2];
    assert_ok(lcl_launch(&queue, program, arguments, COUNT_OF(arguments), &range, &event));
    assert_ok(lcl_event_finish(runtime, event, times));
    assert_ok(lcl_buffer_read(&queue, out, results.values));
    return results.values;
}

static void power_of_two_matches_libm(void **state)
{
    (void)state;
    const Raster rows = filled_raster(20000, ROW_COUNT, 1, 0);
    for (int i = 0; i < rows.width; i++)
        rows.values[i] = (float)(i < 500 ? i / 2.0 - 125 : random_between(-125, 126));
    const float *found = evaluate(EXP2, rows);
    for (int i = 0; i < rows.width; i++) {
        describe("2^%.9g", rows.values[i]);
        assert_near(found[i] / exp2((double)rows.values[i]), 1, 1e-6);
    }
}

/* Taps outside the image, and across a silhouette, rely on it. */
static void power_of_two_reaches_zero(void **state)
{
    (void)state;
    static const float EXPONENTS[] = {-127, -128, -1e9F, -3e38F, -INFINITY};
    const Raster rows = filled_raster(COUNT_OF(EXPONENTS), ROW_COUNT, 1, 0);
    for (int i = 0; i < rows.width; i++)
        rows.values[i] = EXPONENTS[i];
    const float *found = evaluate(EXP2, rows);
    for (int i = 0; i < rows.width; i++)
        assert_near(found[i], 0, 0);
}

static void binary_log_matches_libm(void **state)
{
    (void)state;
    const Raster rows = filled_raster(20000, ROW_COUNT, 1, 0);
    for (int i = 0; i < rows.width; i++)
        rows.values[i] =
            (float)exp2(i < 500 ? i / 2.0 - 125 : random_between(-1, 1) * (i % 2 ? 1 : 125));
    const float *found = evaluate(LOG2, rows);
    for (int i = 0; i < rows.width; i++) {
        describe("log2 %.9g", rows.values[i]);
        const double expected = log2((double)rows.values[i]);
        assert_near(found[i], expected, 1e-6 + 1.2e-7 * fabs(expected));
    }
}

typedef struct Integrals {
    double both, first, second;
} Integrals;

static void integrate(Integrals *sums, double first, double second, double measure)
{
    sums->both += first * second * measure;
    sums->first += first * first * measure;
    sums->second += second * second * measure;
}

static double overlap_of(Integrals sums)
{
    return sums.both / sqrt(sums.first * sums.second);
}

static double overlap_on_line(double distance, double variance_a, double variance_b)
{
    Integrals sums = {0};
    for (int i = -2000; i <= 2000; i++) {
        const double x = i * 0.01;
        integrate(&sums, exp(-x * x / (2 * variance_a)),
                  exp(-pow(x - distance, 2) / (2 * variance_b)), 1);
    }
    return overlap_of(sums);
}

static void distribution_overlap_matches_its_integral(void **state)
{
    (void)state;
    const Raster rows = filled_raster(90, ROW_COUNT, 1, 0);
    double expected[90];
    for (int i = 0; i < rows.width; i++) {
        const double a = exp2(random_between(-7, 2)), b = exp2(random_between(-7, 2));
        const double distance = random_between(0, 3) * sqrt(a + b);
        const int dimensions = 1 + i % 3;
        const double values[] = {distance, a, b, dimensions};
        for (int row = 0; row < 4; row++)
            set_grey(rows, i, row, values[row]);
        expected[i] =
            overlap_on_line(distance, a, b) * pow(overlap_on_line(0, a, b), dimensions - 1);
    }
    const float *penalties = evaluate(GAUSSIAN, rows);
    for (int i = 0; i < rows.width; i++)
        assert_near(exp2f(-penalties[i]) / expected[i], 1, 1e-5);
}

typedef struct Surface {
    Vector normal, view;
    double roughness;
} Surface;

static Vector mirror_of(const Surface *surface)
{
    return moved(scaled(surface->view, -1), surface->normal,
                 2 * dot(surface->normal, surface->view));
}

/* The lobe, smoothed by one of sharpness kappa. */
static double lobe_at(const Surface *surface, Formula formula, double kappa, Vector direction)
{
    const Vector z = mirror_of(surface);
    const double alpha = pow(surface->roughness, 2), cosine = dot(surface->normal, surface->view);
    if (formula == ISOTROPIC) {
        const double lambda = 2 / (alpha * alpha) / (4 * cosine);
        return exp(lambda * kappa / (lambda + kappa) * (dot(z, direction) - 1));
    }
    const Vector x = unit(cross(surface->view, surface->normal)), y = cross(z, x);
    const double s = 1 / (alpha * alpha) - 1, a = s / (4 * cosine * cosine), b = s / 4;
    return fmax(dot(direction, z), 0) *
           exp(-a * kappa / (2 * a + kappa) * pow(dot(direction, x), 2) -
               b * kappa / (2 * b + kappa) * pow(dot(direction, y), 2));
}

static Vector random_direction(void)
{
    return unit((Vector){random_gaussian(), random_gaussian(), random_gaussian()});
}

/* In rings about the first axis, which crowd towards it. */
static double overlap_on_sphere(const Surface pair[2], Formula formula, double kappa)
{
    enum { RINGS = 120, SPOKES = 96 };
    const Vector z = mirror_of(&pair[0]), x = unit(cross(z, random_direction())), y = cross(z, x);
    Integrals sums = {0};
    for (int ring = 0; ring < RINGS; ring++) {
        const double u = (ring + 0.5) / RINGS, polar = PI * u * u;
        for (int spoke = 0; spoke < SPOKES; spoke++) {
            const double azimuth = 2 * PI * spoke / SPOKES;
            const Vector around = moved(scaled(x, cos(azimuth)), y, sin(azimuth));
            const Vector direction = moved(scaled(z, cos(polar)), around, sin(polar));
            integrate(&sums, lobe_at(&pair[0], formula, kappa, direction),
                      lobe_at(&pair[1], formula, kappa, direction), u * sin(polar));
        }
    }
    return overlap_of(sums);
}

static void set_column(Raster rows, int column, int first_row, Vector value)
{
    set_grey(rows, column, first_row, value.x);
    set_grey(rows, column, first_row + 1, value.y);
    set_grey(rows, column, first_row + 2, value.z);
}

/* The closed forms assume sharp lobes, so their error grows with the roughness. */
static void check_lobes(Formula formula, double roughest, double tolerance)
{
    enum { PAIRS = 80 };
    const Raster rows = filled_raster(PAIRS, ROW_COUNT, 1, 0);
    double expected[PAIRS], least = 1, most = 0;
    for (int i = 0; i < PAIRS; i++) {
        const Vector normal = random_direction(), aside = unit(cross(normal, random_direction()));
        const double incidence = random_between(0.01, 1.3), kappa = exp2(random_between(8, 14));
        const Vector view = moved(scaled(normal, cos(incidence)), aside, sin(incidence));
        Surface pair[2];
        for (int k = 0; k < 2; k++) {
            const double tilt = k * random_between(0, 2) * roughest * roughest;
            pair[k] = (Surface){unit(moved(normal, random_direction(), fmin(tilt, 0.15))),
                                unit(moved(view, random_direction(), k * 0.01)),
                                random_between(0.6, 1) * roughest};
            set_column(rows, i, k * LOBE_ROWS + ROW_NORMAL, pair[k].normal);
            set_column(rows, i, k * LOBE_ROWS + ROW_RAY, scaled(pair[k].view, -1));
            set_grey(rows, i, k * LOBE_ROWS + ROW_ROUGHNESS, pair[k].roughness);
        }
        set_grey(rows, i, ROW_SMOOTHING, 1 / kappa);
        expected[i] = overlap_on_sphere(pair, formula, kappa);
        least = fmin(least, expected[i]);
        most = fmax(most, expected[i]);
    }
    assert_at_least(most - least, 0.5);
    const float *penalties = evaluate(formula, rows);
    for (int i = 0; i < PAIRS; i++) {
        describe("roughness up to %g, pair %d", roughest, i);
        assert_near(exp2f(-penalties[i]), expected[i], tolerance);
    }
}

static void isotropic_overlap_matches_its_integral(void **state)
{
    (void)state;
    check_lobes(ISOTROPIC, 0.2, 0.002);
    check_lobes(ISOTROPIC, 0.4, 0.01);
}

static void anisotropic_overlap_matches_its_integral(void **state)
{
    (void)state;
    check_lobes(ANISOTROPIC, 0.2, 0.008);
    check_lobes(ANISOTROPIC, 0.3, 0.025);
}

int test_formulas(void)
{
    const struct CMUnitTest tests[] = {TEST(power_of_two_matches_libm),
                                       TEST(power_of_two_reaches_zero),
                                       TEST(binary_log_matches_libm),
                                       TEST(distribution_overlap_matches_its_integral),
                                       TEST(isotropic_overlap_matches_its_integral),
                                       TEST(anisotropic_overlap_matches_its_integral)};
    return cmocka_run_group_tests_name("formulas", tests, NULL, NULL);
}

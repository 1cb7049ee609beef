/* The index arithmetic of AMD's and Intel's matrix units, against emulations of their instructions.
 * One work-item plays every lane twice: first each records its operands, and then each gets its
 * share of the product. */
#include "api/handles.h"
#include "check/denoise.h"
#include "groups.h"
#include "net/matrix.h"

#include <net/params.h>
#include <stdio.h>

/* Gives multiply_add the emulation's state as a first parameter. */
static const char PRELUDE[] =
    "typedef struct { int lane, call; ushort a[4][32][16], b[4][32][16]; } State;\n"
    "#define multiply_add(runs, pixels, matrix) multiply_add(State *s, runs, pixels, matrix)\n"
    "#define EMULATED(x, y, z) ({ __typeof__(x) p = x; __typeof__(y) q = y; \\\n"
    "    emulate(s, (ushort *)&p, sizeof p / 2, (ushort *)&q, sizeof q / 2, z); })\n"
    "#define WMMA EMULATED\n"
    "#define MATRIX_MAD EMULATED\n"
    "float8 emulate(State *s, ushort *a, int a_size, ushort *b, int b_size, float8 c);\n";

/* From AMD's RDNA 3 and RDNA 4 instruction set manuals, for waves of 32, and from Intel's
 * specification of the extension. ROW is that of element i of a lane's result; A and B give the
 * lane and the element that hold a row's or a column's input k. On RDNA 3 both halves of the wave
 * must hold the operands, and each half uses its own. */
static const struct {
    Ability ability;
    const char *layout;
} UNITS[] = {{ABILITY_RDNA3, "#define ROW (2 * i + lane / 16)\n"
                             "#define A [lane / 16 * 16 + ROW][k]\n"
                             "#define B [lane][k]\n"},
             {ABILITY_RDNA4, "#define ROW (lane / 16 * 8 + i)\n"
                             "#define A [k / 4 % 2 * 16 + ROW][k / 8 * 4 + k % 4]\n"
                             "#define B [k / 4 % 2 * 16 + lane % 16][k / 8 * 4 + k % 4]\n"},
             {ABILITY_XMX8, "#define A [k / 2][2 * i + k % 2]\n#define B [lane][k]\n"},
             {ABILITY_XMX16, "#define A [k][i]\n#define B [lane][k]\n"}};

static const char KERNEL[] =
    "#undef multiply_add\n"
    "float8 emulate(State *s, ushort *a, int a_size, ushort *b, int b_size, float8 c) {\n"
    "    const int lane = s->lane, call = s->call++;\n"
    "    for (int i = 0; i < a_size; i++) s->a[call][lane][i] = a[i];\n"
    "    for (int i = 0; i < b_size; i++) s->b[call][lane][i] = b[i];\n"
    "    float d[8];\n"
    "    vstore8(c, 0, d);\n"
    "    for (int i = 0; i < 8; i++)\n"
    "        for (int k = 0; k < 16; k++)\n"
    "            d[i] += vload_half(0, (half *)&s->a[call] A) * vload_half(0, (half *)&s->b[call] "
    "B);\n"
    "    return vload8(0, d);\n"
    "}\n"
    "kernel void run(global const uint4 *halves, global float4 *sums) {\n"
    "    local uint4 copy[40];\n"
    "    for (int i = 0; i < 32; i++) copy[i / 16 * 21 + i % 16] = halves[i];\n"
    "    State s = {0};\n"
    "    for (int turn = 0; turn < 2 * UNIT_LANES; turn++) {\n"
    "        const int lane = s.lane = turn % UNIT_LANES;\n"
    "        s.call = 0;\n"
    "        float4 runs[RUNS];\n"
    "        for (int r = 0; r < RUNS; r++) runs[r] = output_of_run(lane, r) + (float4)(0, 1, 2, "
    "3);\n"
    "        multiply_add(&s, runs, load_pixels(copy, 21, lane), load_matrix(halves + 32, lane));\n"
    "        for (int r = 0; r < RUNS; r++)\n"
    "            sums[pixel_of_run(lane, r) * 4 + output_of_run(lane, r) / 4] = runs[r];\n"
    "    }\n"
    "}\n";

static void multiply(const Implementation *unit, const char *layout, const uint16_t halves[512],
                     float sums[256])
{
    Runtime *runtime = &shared_context()->backend.runtime;
    assert_ok(lcl_runtime_open(runtime));
    char before[1024], after[2048];
    snprintf(before, sizeof before,
             "#define LANES 1\n#define NATIVE_MATH 0\n#define ACTIVATIONS %d\n#define UNIT %d\n"
             "#define UNIT_LANES %d\n%s",
             HALF_BLOCKS, unit->unit, unit->unit_lanes, PRELUDE);
    snprintf(after, sizeof after, "%s%s", layout, KERNEL);
    const Program *program;
    assert_ok(lcl_program_get(runtime, "net/matrix/unit.h", before, after, &program));
    const Queue queue = lcl_shared_queue(runtime);
    Buffer in, out;
    assert_ok(lcl_buffer_create(&queue, 512 * sizeof *halves, &in));
    assert_ok(lcl_buffer_create(&queue, 256 * sizeof *sums, &out));
    assert_ok(lcl_buffer_write(&queue, &in, halves));
    const Argument arguments[] = {{&in.memory, sizeof(cl_mem)}, {&out.memory, sizeof(cl_mem)}};
    assert_ok(lcl_launch(&queue, program, arguments, 2, &(Range){{1, 1}, {1, 1}, 0}, NULL));
    assert_ok(lcl_buffer_read(&queue, &out, sums));
    lcl_buffer_release(runtime->cl, &in);
    lcl_buffer_release(runtime->cl, &out);
}

static void each_unit_multiplies_its_tiles(void **state)
{
    (void)state;
    for (size_t u = 0; u < COUNT_OF(UNITS); u++) {
        const Implementation *unit = lcl_implementation_for(UNITS[u].ability, NULL);
        describe("ability %#x", unit->needs);
        float pixels[16][16], weights[16][16], sums[256];
        uint16_t halves[512];
        for (int i = 0; i < 256; i++) {
            pixels[i / 16][i % 16] = (float)floor(random_between(-50, 50));
            weights[i / 16][i % 16] = (float)floor(random_between(-50, 50));
        }
        for (int i = 0; i < 256; i++) {
            const TileCell cell = lcl_matrix_cell(unit, i);
            halves[i] = lcl_float_to_half(pixels[i / 8 % 16][i / 128 * 8 + i % 8]);
            halves[256 + i] = lcl_float_to_half(weights[cell.output][cell.input]);
        }
        multiply(unit, UNITS[u].layout, halves, sums);
        for (int i = 0; i < 256; i++) {
            double expected = i % 16;
            for (int input = 0; input < 16; input++)
                expected += pixels[i / 16][input] * weights[i % 16][input];
            assert_near(sums[i], expected, 0);
        }
    }
}

int test_units(void)
{
    const struct CMUnitTest tests[] = {TEST(each_unit_multiplies_its_tiles)};
    return cmocka_run_group_tests_name("units", tests, NULL, NULL);
}

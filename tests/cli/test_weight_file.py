"""A user's own weight."""

import json

from command import DENOISE, ROOT, CommandCase, layer, small_render
from harness import close, main

EXAMPLE = ROOT / "data/examples/weight.cl"
GEOMETRY = """// PARAMETER(commented, 1)
PARAMETER(sigma_normal, 0.5f)
PARAMETER(depth, 1e-1)
float weight(Pixel a, Pixel b, Parameters p)
{
    %s
    return exp(-0.5 * (turn * turn + pow(b.off_plane / p.depth, 2)));
}
"""
VECTORS = "float turn = length(a.normal - b.normal) / p.sigma_normal;"
SCALARS = "float turn = length((float4)(a.normal - b.normal, 0)) / p.sigma_normal;"
HEAD = "float weight(Pixel a, Pixel b, Parameters p)"
# All that a CPU's vectors are meant to take. Each part changes the weight.
EVERYTHING = f"""PARAMETER(limit, 0.9);
#define SQUARE(x) ((x) * (x))
#define IS_NEAR(x) (fabs(x) < 5e-2f)
#define TAPS 3
constant float3 LUMA = (float3)(0.2f, 0.7f, 0.1f);
constant float STEPS[TAPS] = {{0.01f, 1.0f / 16, .3f}};
typedef struct Pair {{ float first, second; }} Pair;
static bool faces(float3 a, float3 b, float limit) {{ return dot(a, b) >= limit; }}
float3 dot3(float3 color)
{{
    if (color.x > color.z) return color / (1 + color);
    else if (!(color.y > 0.1f)) color.z += 0.5f;
    else {{ color *= 0.5f; return -color; }}
    return sqrt(max(color, 0.0f));
}}
float steps_below(float x)
{{
    for (int i = 0; i < TAPS; i++)
        if (x < STEPS[i]) return i;
    return 7 / 2;
}}
{HEAD}
{{
    if (b.dx > 2 && b.dy > 0 || b.dx < -6) return 0;
    const Pair pair = {{1, b.dx < 0 ? 2 : 1}};
    float w, bonus = ((a.depth < b.depth) + IS_NEAR(b.off_plane) + 1) / 2;
    const bool is_flat = faces(a.normal, b.normal, p.limit);
    if (is_flat) {{
        w = 1;
        if (length(cross(a.normal, b.normal)) > 0.1f) w /= 2; else ++bonus;
    }} else
        w = 0.2f - 0.1f - (float)(b.dy < 0) * 0.05f;
#ifdef TAPS
    float3 change = dot3(a.mean) - dot3(mix(b.mean, (float3)(1), 0.1f));
#else
    float3 change = 0;
#endif
    change = is_flat ? change : clamp(2 * change, -0.5f, 0.5f);
    w *= exp(-SQUARE(dot(fabs(change), LUMA))) * (pair.first + pair.second + bonus);
    return w / (1 + steps_below(distance(a.albedo, b.albedo)));
}}
"""


class WeightFile(CommandCase):
    def write(self, text, encoding="utf-8"):
        (self.folder / "my.cl").write_bytes(text.encode(encoding))
        return ["--weight-file", "my.cl"]

    def test_it_can_be_the_geometry_filter(self):
        expected = self.denoise("in.exr", "-f", "geometry", "--sigma-normal=.2", "--sigma-depth=.1")
        for line in VECTORS, SCALARS:
            done = self.succeeds(*DENOISE, *self.write(GEOMETRY % line), "--sigma-normal", 0.2)
            close(self.pixels("out.exr"), expected, 2e-3)
            if self.is_on_cpu():
                self.assertEqual("my.cl:6: " in done.stderr, line == SCALARS, done.stderr)

    def test_a_file_from_windows_is_the_same(self):
        expected = self.denoise("in.exr", *self.write(GEOMETRY % VECTORS))
        flags = self.write((GEOMETRY % VECTORS).replace("\n", "\r\n").rstrip(), "utf-8-sig")
        close(self.denoise("in.exr", *flags), expected)
        self.fails([*DENOISE, *self.write(GEOMETRY % VECTORS, "utf-16")], "my.cl", "UTF-16")

    def test_parameters_need_no_build(self):
        flags = ["--weight-file", EXAMPLE]
        usual = self.denoise("in.exr", *flags)
        done = self.succeeds(*DENOISE, *flags, "--param", "tolerance=1,sigma_depth=1", "-v")
        self.assertNotIn("building", done.stderr)
        self.differ(self.pixels("out.exr"), usual)
        self.fails([*DENOISE, *flags, "--param", "tolerence=1"], "no parameter 'tolerence'")
        self.fails([*DENOISE, *flags, "--param", "tolerance=wide"], "tolerance", "'wide'")
        self.fails([*DENOISE, *flags, "--param", "tolerance"], "NAME=VALUE")
        options = json.loads(self.succeeds("filters", *flags, "--json").stdout)["filters"][0][
            "options"
        ]
        self.assertEqual((options[-1]["name"], options[-1]["default"]), ("tolerance", 6))

    def test_it_upsamples(self):
        pixels, names = small_render()
        self.save("half.exr", pixels[::2, ::2], names)
        upsample = ["upsample", "half.exr", "-g", "in.exr", "-o", "out.exr", "--denoise=off"]
        pictures = []
        for value in 0.05, 5:
            done = self.succeeds(
                *upsample, "--weight-file", EXAMPLE, f"--param=sigma_normal={value}"
            )
            pictures.append(self.pixels("out.exr"))
        self.says(done, "the custom filter")
        self.differ(*pictures)
        self.fails([*upsample, "--weight-file", EXAMPLE, "-f", "lobe"], "takes the place")

    def test_weights_that_are_no_weights_count_as_0(self):
        flags = self.write(HEAD + " { return b.dx < 0 ? -a.depth : sqrt(-a.depth); }")
        close(self.denoise("in.exr", *flags), layer("Combined"), 1e-3)

    def is_on_cpu(self):
        return "cpu" in self.succeeds("devices").stdout.splitlines()[0]

    def test_vectors_do_not_change_the_meaning(self):
        flags = [*self.write(EVERYTHING), "--window=dense", "--radius=7", "--split=off"]
        self.assertNotIn("my.cl:", self.succeeds(*DENOISE, *flags).stderr)
        result = self.pixels("out.exr")
        self.differ(result, layer("Combined"))
        close(result, self.denoise("in.exr", *flags, "--schedule", "direct"), 2e-3)

    def test_what_vectors_cannot_take_is_named_with_its_cure(self):
        if not self.is_on_cpu():
            self.skipTest("only a CPU uses vectors")
        for line, cure in {
            "while (w > 0.5f) w /= 2;": "for (int i = 0;",
            "if (b.dx > 0) { const int n = b.dx; w = n; }": "in a float, float3 or bool",
            "#define SUM 1 + 2": "parentheses",
        }.items():
            flags = self.write(f"{HEAD} {{\nfloat w = a.depth;\n{line}\nreturn w; }}")
            done = self.succeeds(*DENOISE, *flags, "--window=dense", "--radius=1", "--split=off")
            self.says(done, "my.cl:3: ", cure)

    def test_any_names_and_any_constant_factor(self):
        flags = self.write(f"""PARAMETER(weight, 1) PARAMETER(roughness, 2)
            typedef struct Lobe {{ float depth; }} Lobe;
            float depth(Pixel pixel) {{ const Lobe lobe = {{pixel.depth}}; return lobe.depth; }}
            {HEAD} {{ return p.weight * exp(-p.roughness * fabs(depth(a) - depth(b))); }}""")
        expected = self.denoise("in.exr", *flags, "--roughness", "none")
        for factor in 1e-12, 1e12:
            close(self.denoise("in.exr", *flags, f"--param=weight={factor}"), expected, 2e-3)

    def test_a_result_that_is_never_set_is_an_error(self):
        for body in "float w = a.depth;", "float w; return w;":
            done = self.lobecl(*DENOISE, *self.write(f"{HEAD}\n{{ {body} }}"))
            self.assertRegex(done.stderr.splitlines()[-1], r"^lobecl: error: my.cl:2: ")

    def test_compilers_errors_name_the_line(self):
        self.write(f"/* One\n   two */\n{HEAD}\n{{\n    return a.shine;\n}}\n")
        done = self.lobecl(*DENOISE, "--weight-file", "my.cl")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr.splitlines()[-1], r"^lobecl: error: my.cl:5: .*shine")
        self.assertFalse((self.folder / "out.exr").exists())

    def test_other_faults_are_named(self):
        body = f"\n{HEAD} {{ return a.roughness; }}"
        for text, parts in {
            "float wait(void) { return 1; }": ["does not define", "weight"],
            "\nPARAMETER(beta)" + body: ["my.cl:2", "PARAMETER(name, number)"],
            "PARAMETER(a, 1)\nPARAMETER(a, 2)" + body: ["my.cl:2", "twice"],
            "PARAMETER(radius, 1)" + body: ["my.cl:1", "radius", "another name"],
            "".join(f"PARAMETER(p{i}, 1)" for i in range(17)) + body: ["at most 16"],
            " " * 300000 + body: ["256 KiB"],
        }.items():
            self.fails([*DENOISE, *self.write(text)], *parts)
        self.fails([*DENOISE, *self.write(body), "--roughness", "none"], "my.cl needs roughness")
        self.fails([*DENOISE, "--weight-file", "none.cl"], "none.cl")
        self.fails([*DENOISE, "-f", "custom"], "--weight-file")


if __name__ == "__main__":
    main()

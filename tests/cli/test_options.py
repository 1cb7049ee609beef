"""Every filter option reaches its filter."""

from command import DENOISE, CommandCase
from harness import close, main

# The flags of a first run, and the flag that changes its picture.
CHANGES = {
    "": ["--quality fast", "--quality high", "--split off", "--fireflies replace"],
    "-f geometry": [
        *("--radius 2", "--window dense", "--sigma-spatial 0.5", "--sigma-x 0.5", "--sigma-y=0.5"),
        *("--sigma-depth 1e-4", "--sigma-normal 0.01", "--texture 0", "--split off"),
        *("--fireflies replace", "--fireflies spread"),
    ],
    "-f geometry --fireflies replace": ["--firefly-threshold 0.5"],
    "-f distribution": ["--sigma-albedo 0.001", "--tau 10", "--beta 100"],
    "-f lobe": ["--beta 100", "--kappa 0.01", "--lobe asg", "--fixed-roughness 0.05"],
    "-f gaussian": ["--strength 2", "--sigma-spatial 4", "--radius 1"],
    "-f anisotropic": ["--strength 2", "--sigma-color 2", "--iterations 2"],
    "-f nlmeans": ["--patch-radius 0", "--radius 1"],
    "-f distribution --smoother tv": ["--strength 3", "--sigma-color 2", "--iterations 2"],
    "-f svgf": ["--phi-color 1", "--phi-normal 1", "--phi-depth 9", "--iterations 1", "--fade off"],
    "-f statmc": ["--critical-value 1", "--sigma-albedo 1", "--sigma-normal 1", "--radius 5"],
}


class Options(CommandCase):
    def test_each_changes_the_picture(self):
        for flags, changes in CHANGES.items():
            usual = self.denoise("in.exr", *flags.split())
            for change in changes:
                with self.subTest(f"{flags} {change}"):
                    self.differ(self.denoise("in.exr", *flags.split(), *change.split()), usual)

    def test_the_schedule_does_not(self):
        # The direct schedule also rules out half floats, which kernels.implementations compares.
        self.environment["LOBECL_TUNING"] = "portable=1"
        close(self.denoise("in.exr", "--schedule", "direct"), self.denoise("in.exr"), 2e-3)

    def test_fireflies_alone_means_spread(self):
        spread = self.denoise("in.exr", "--fireflies=spread")
        close(self.denoise("--fireflies", "in.exr"), spread)
        close(self.denoise("in.exr", "--fireflies"), spread)

    def test_a_preset_with_a_wrong_key_is_named_with_it(self):
        for keys, cause in (
            ('"option": {"radius": 2}', "unknown key 'option'"),
            ('"options": {}, "options": {"radius": 2}', "'options' is given twice"),
            ('"options": {"radios": 2}', "'radios'"),
            ('"options": {"sigma_x": -1}', "sigma-x"),
        ):
            text = f'{{"lobecl_preset": 1, "filter": "geometry", {keys}}}'
            (self.folder / "p.json").write_text(text)
            self.fails([*DENOISE, "--preset=p.json"], "p.json: ", cause)
        self.assertNotIn("p.json", self.fails([*DENOISE, "--preset=p.json", "--sigma-x=-2"]))

    def test_the_last_of_a_repeated_flag_counts(self):
        flags = ["in.exr", "-f", "geometry", "--radius", "2"]
        close(self.denoise(*flags, "--radius", "auto"), self.denoise(*flags[:3]))


if __name__ == "__main__":
    main()

"""--mix, which keeps a share of the original grain."""

import numpy as np
from command import DENOISE, USAGE, layer
from harness import close, main
from PIL import Image
from subframes import SubframeCase
from test_layers import FAST, LayersCase, blenders_sum, rgb


class Mix(LayersCase, SubframeCase):
    def test_the_result_lies_between_the_clean_and_the_noisy(self):
        clean, noisy = self.denoise("in.exr", *FAST), layer("Combined")
        self.differ(clean, noisy)
        for share, tolerance in (0, 0), (0.3, 1e-6), (1, 0):
            mixed = self.denoise("in.exr", *FAST, "--mix", share)
            close(mixed, share * noisy + (1 - share) * clean, tolerance)

    def test_mended_samples_stay_mended(self):
        noisy = self.noise(3)
        noisy[2, 3], noisy[5, 6] = np.nan, np.inf
        self.save("in.exr", noisy, sample="half")
        clean, mixed = (self.denoise("in.exr", "--mix", share) for share in (0, 0.5))
        close(mixed, np.where(np.isfinite(noisy), (noisy + clean) / 2, clean), 1e-3)

    def test_layers_still_add_up(self):
        noisy = self.blender()
        self.save("in.exr", np.dstack(list(noisy.values())), list(noisy))
        words = [*DENOISE, *FAST, "--layers=all", "--keep-passes"]
        self.succeeds(*words)
        clean = self.channels()
        self.succeeds(*words, "--mix=0.25")
        mixed = self.channels()
        close(blenders_sum(mixed), rgb(mixed, "View.Combined"), 1e-4)
        for name in "View.Combined", "View.Combined_fill":
            close(rgb(mixed, name), 0.25 * rgb(noisy, name) + 0.75 * rgb(clean, name))

    def test_colour_under_an_alpha_of_0(self):
        levels = np.uint8(255 * self.noise(4, 16, 16))
        levels[:, :8, 3] = 0
        Image.fromarray(levels).save(self.folder / "in.png")
        self.succeeds("denoise", "in.png", "-o", "out.png", "--filter=gaussian", "--mix=1")
        close(self.pixels("out.png"), levels / 255)

    def test_each_frame_of_a_sequence_keeps_its_own_grain(self):
        _, noisy = self.series(3, "in.{}.exr")
        for flags in [], ["--temporal"]:
            self.succeeds("denoise", "in.#.exr", "-o", "clean.#.exr", *flags)
            self.succeeds("denoise", "in.#.exr", "-o", "mixed.#.exr", *flags, "--mix=0.5")
            for i in range(3):
                close(self.pixels(f"mixed.{i}.exr"), (noisy[i] + self.pixels(f"clean.{i}.exr")) / 2)

    def test_accumulate_keeps_the_grain_of_the_mean(self):
        names, noisy = self.series(4)
        clean = self.accumulate(*names, "--denoise")[""]
        self.differ(clean, noisy.mean(axis=0))
        mixed = self.accumulate(*names, "--denoise", "--mix=0.25")[""]
        close(mixed, 0.25 * noisy.mean(axis=0) + 0.75 * clean)
        self.fails(["accumulate", *names, "-o", "out.exr", "--mix=0.25"], "--mix is for --denoise")

    def test_refusals(self):
        for value in "-0.1", "30", "nan":
            self.fails([*DENOISE, f"--mix={value}"], "mix", "from 0 to 1")
        self.fails(["upsample", "in.exr", "-g", "in.exr", "-o", "out.exr", "--mix=1"], status=USAGE)


if __name__ == "__main__":
    main()

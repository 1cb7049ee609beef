"""The lobe filter on glass, and in its paper's setting, where every filter's score is printed."""

import g_buffer
import numpy as np
from command import CommandCase, listed_in_help
from harness import main
from test_sample import psnr

LETTERS = {"albedo": "RGB", "normal": "XYZ", "position": "XYZ", "depth": "Z", "roughness": "Y"}


class Lobes(CommandCase):
    def save_passes(self, color, passes):
        names = [f"{role}.{letter}" for role in passes for letter in LETTERS.get(role, "RGB")]
        self.save("in.exr", np.float32(np.dstack([color, *passes.values()])), [*"RGB", *names])

    def test_one_sample_of_indirect_specular_light(self):
        passes = g_buffer.g_buffer()
        noisy, reference = (g_buffer.render(passes, strata, self.random) for strata in (1, 14))
        # A black diffuse pass says that all the light is specular.
        black = np.zeros_like(noisy)
        parts = {"diffuse": black, "diffuse-albedo": black, "specular-albedo": passes["albedo"]}
        self.save_passes(noisy, passes | parts)
        scores = {"input": psnr(noisy, reference)}
        for name in *listed_in_help("Filters"), "lobe --lobe asg":
            clean = self.denoise("in.exr", "--filter", *name.split())
            scores[name] = psnr(clean, reference)
            print(f"{name}: {scores[name]:.2f} dB, energy {clean.mean() / reference.mean():.3f}")
            self.assertGreater(scores[name], scores["input"] + 3, name)
        print(f"input: {scores['input']:.2f} dB")
        for name in "lobe", "lobe --lobe asg":
            self.assertGreater(scores[name], scores["geometry"] + 0.5)

    def wall(self, left, right, *flags):
        """How far the light of a wall's left half spreads. Each half has passes of its own."""
        is_left = np.indices((16, 32, 1))[1] < 16
        usual = {"normal": (0, 0, 1), "roughness": (0.2,), "transmission-albedo": (0, 0, 0)}
        halves = usual | left, usual | right
        passes = {role: np.where(is_left, *(half[role] for half in halves)) for role in usual}
        self.save_passes(is_left.repeat(3, 2), passes)
        fixed = "--sigma-spatial=3", "--sigma-normal=100", "--beta=8", "--kappa=1e4", "--fov=1"
        return self.denoise("in.exr", "-f", "lobe", *fixed, *flags)[8, 16, 0]

    def test_refracted_light_stays_apart_from_reflected_light(self):
        glass = {"transmission-albedo": (0.9, 0.9, 0.9)}
        for flags in [], ["--lobe=asg"]:
            self.assertGreater(self.wall(glass, glass, *flags), 0.35)
            self.assertLess(self.wall(glass, {}, *flags), 0.01)
        self.assertGreater(self.wall(glass, {}, "--transmission-albedo=none"), 0.35)

    def test_a_bend_turns_a_refracted_lobe_less_than_a_reflected_one(self):
        glass, bent = {"transmission-albedo": (0.9, 0.9, 0.9)}, {"normal": (0.03, 0, 0.99955)}
        self.assertGreater(self.wall(glass, glass | bent), 1.5 * self.wall({}, bent))

    def test_the_spread_of_normals_widens_a_lobe(self):
        def across_a_bend(length):
            # Whole normals in the outer rows show that the others are short, and not scaled.
            lengths = np.where(abs(np.indices((16, 1, 1))[0] - 8) < 5, length, 1)
            return self.wall({"normal": lengths * (0, 0, 1)}, {"normal": lengths * (0.1, 0, 0.995)})

        self.assertLess(across_a_bend(1), 0.01)
        self.assertGreater(across_a_bend(0.7), 0.05)


if __name__ == "__main__":
    main()

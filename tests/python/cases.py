"""The installed package, as its users call it. The argument is the command, to compare with."""

import ctypes
import importlib.util
import json
import logging
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import lobecl
import numpy as np
from lobecl import _structs
from numpy.testing import assert_allclose, assert_array_equal

COMMAND = sys.argv.pop(1)
ROOT = Path(__file__).resolve().parents[2]
HEIGHT, WIDTH = 36, 52


def wall(height=HEIGHT, width=WIDTH, seed=0):
    """Noisy light, the clean one, and guides."""
    albedo = np.full((height, width, 3), [0.8, 0.5, 0.2], np.float32)
    albedo[:, width // 2 :] = 0.1, 0.3, 0.6
    normal = np.full_like(albedo, [0, 0.6, 0.8])
    noise = np.random.default_rng(seed).exponential(size=albedo.shape).astype(np.float32)
    return 0.5 * albedo * noise, 0.5 * albedo, {"albedo": albedo, "normal": normal}


NOISY, CLEAN, GUIDES = wall()


def error(image, clean=CLEAN):
    return np.sqrt(np.mean((image - clean) ** 2))


def geometry(color=NOISY, **keywords):
    return lobecl.denoise(color, filter="geometry", **GUIDES | keywords)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        warnings.simplefilter("ignore", lobecl.ResultWarning)

    def command(self, *words):
        return subprocess.check_output([COMMAND, *map(str, words), "-q"], cwd=self.folder)

    def save(self, name, image):
        header = b"PF\n%d %d\n-1.0\n" % image.shape[1::-1]
        (self.folder / name).write_bytes(header + image[::-1].tobytes())
        return name


class Denoising(Case):
    def test_it_gives_what_the_command_does(self):
        passes = [f"--{role}={self.save(f'{role}.pfm', image)}" for role, image in GUIDES.items()]
        flags = "-f", "lobe", "--beta=4", "--fixed-roughness=0.3", "--fov=40"
        self.command("denoise", self.save("in.pfm", NOISY), *passes, *flags, "-o", "out.pfm")
        options = {"beta": 4, "fixed_roughness": np.float32(0.3), "camera": lobecl.Camera(40)}
        result = lobecl.denoise(NOISY, **GUIDES, filter="lobe", **options)
        stored = np.frombuffer((self.folder / "out.pfm").read_bytes()[-result.nbytes :], "<f4")
        assert_allclose(result, stored.reshape(result.shape)[::-1], rtol=1e-5)
        self.assertLess(error(result), error(NOISY) / 3)

    def test_any_strides_and_floats(self):
        expected = geometry()
        wide = np.zeros((2 * HEIGHT, 3 * WIDTH, 7), np.float32)
        wide[::2, ::3, 1::2] = NOISY
        unaligned = np.frombuffer(b"\0" + NOISY.tobytes(), np.float32, offset=1)
        for color in (
            wide[::2, ::3, 1::2],
            np.asfortranarray(NOISY),
            NOISY.transpose(2, 0, 1).copy().transpose(1, 2, 0),
            np.flip(np.flip(NOISY).copy()),
            unaligned.reshape(NOISY.shape),
            NOISY.astype(">f4"),
            NOISY.astype(float),
            NOISY.tolist(),
        ):
            assert_array_equal(geometry(color), expected)
        repeated = np.broadcast_to(GUIDES["normal"][0, 0], NOISY.shape)
        assert_array_equal(geometry(normal=repeated, depth=None), expected)
        half = geometry(NOISY.astype(np.float16))
        self.assertEqual(half.dtype, np.float16)
        assert_allclose(half, expected, rtol=0.01)

    def test_the_result_has_the_colours_shape(self):
        for color in NOISY[..., 0], NOISY[..., :1], np.dstack([NOISY, np.ones((HEIGHT, WIDTH))]):
            self.assertEqual(geometry(color).shape, color.shape)
        assert_allclose(lobecl.denoise([[0.25]], filter="geometry"), [[0.25]], rtol=1e-5)

    def test_in_place(self):
        color = np.asfortranarray(NOISY)
        self.assertIs(geometry(color, out=color), color)
        assert_array_equal(color, geometry())

    def test_faults_raise_the_librarys_message(self):
        fixed = np.frombuffer(NOISY.tobytes(), np.float32).reshape(NOISY.shape)
        for keywords, kind, text in (
            ({"beta": 4}, ValueError, "no option 'beta'"),
            ({"radius": 999}, ValueError, "radius: expected a whole number"),
            ({"radius": "2\0"}, ValueError, "NUL"),
            ({"albedo": CLEAN[1:]}, ValueError, f"{WIDTH}x{HEIGHT - 1}"),
            ({"albdeo": CLEAN}, ValueError, "albdeo"),
            ({"albedo": CLEAN.transpose(2, 0, 1)}, ValueError, "albedo: has shape"),
            ({"albedo": CLEAN[:0]}, ValueError, "albedo"),
            ({"albedo": CLEAN.astype(np.uint8)}, TypeError, "albedo: holds uint8"),
            ({"out": fixed}, ValueError, "writable"),
            ({"camera": lobecl.Camera(200)}, ValueError, "field of view"),
            ({"camera": 40}, TypeError, "camera: is int"),
            ({"device": 99}, lobecl.DeviceError, "no device 99"),
        ):
            with self.subTest(text), self.assertRaisesRegex(kind, text):
                geometry(**keywords)
        with self.assertRaisesRegex(OSError, "missing.cl"):
            lobecl.denoise(NOISY, weight_file=self.folder / "missing.cl")

    def test_a_device_may_be_one_of_the_list_or_none(self):
        for device in lobecl.devices()[0], None:
            assert_array_equal(geometry(device=device), geometry())

    def test_a_denoiser_says_where_a_keyword_belongs(self):
        with self.assertRaisesRegex(ValueError, "albedo, camera: not an option"):
            lobecl.Denoiser(albedo=CLEAN, camera=lobecl.Camera(40))
        with self.assertRaisesRegex(ValueError, "radius: not a pass"):
            lobecl.Denoiser("geometry")(NOISY, radius=2)

    def test_warnings_and_decisions(self):
        color = NOISY.copy()
        color[3, 4] = np.nan
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            self.assertTrue(np.isfinite(geometry(color)).all())
        places = [each.filename for each in caught if "held NaN" in str(each.message)]
        self.assertEqual(places, [__file__])
        with self.assertLogs("lobecl", logging.INFO) as said:
            geometry(normal=GUIDES["normal"] / 2 + 0.5)
        self.assertIn("normal", "".join(said.output))

    def test_a_weight_file_and_its_parameters(self):
        keywords = {"weight_file": ROOT / "data/examples/weight.cl", **GUIDES}
        strict = lobecl.denoise(NOISY, tolerance=1e-3, sigma_normal=0.2, **keywords)
        self.assertGreater(error(strict), 2 * error(lobecl.denoise(NOISY, **keywords)))

    def test_a_denoiser_keeps_no_pass_but_draws_on_frames(self):
        with lobecl.Denoiser("geometry") as denoiser:
            assert_array_equal(denoiser(NOISY, **GUIDES), geometry())
            assert_array_equal(denoiser(NOISY), geometry(albedo=None, normal=None))
            for frame in 1, 2, 3:
                denoiser.remember(wall(seed=frame)[0], frame=frame, **GUIDES)
            self.assertLess(error(denoiser(NOISY, frame=0, **GUIDES)), 0.8 * error(geometry()))
            denoiser.forget()
            assert_array_equal(denoiser(NOISY, frame=0, **GUIDES), geometry())
            self.assertRaisesRegex(ValueError, "range", denoiser, NOISY, frame=2**32)
        self.assertRaisesRegex(ValueError, "closed", denoiser, NOISY)


def first(image):
    return np.moveaxis(image, -1, -3).copy()


class Exported:
    """An array that offers nothing but DLPack."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **keywords):
        return self.array.__dlpack__(**keywords)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class Standard(Exported):
    """One that also names its library, as the array API standard has it."""

    from_dlpack = staticmethod(lambda array: Standard(array))

    def __array_namespace__(self):
        return Standard


class Shapes(Case):
    colors = np.array([wall(seed=seed)[0] for seed in range(3)])
    guides = {role: np.array([image] * 3) for role, image in GUIDES.items()}

    def test_channels_first_and_batches(self):
        expected = np.array([geometry(color) for color in self.colors])
        assert_array_equal(geometry(self.colors, **self.guides), expected)
        colors, guides = first(self.colors), {k: first(v) for k, v in self.guides.items()}
        result = geometry(colors[1], **{role: image[1] for role, image in guides.items()})
        assert_array_equal(result, first(expected[1]))
        self.assertTrue(result.flags.c_contiguous)
        self.assertIs(lobecl.Denoiser("geometry")(colors, **guides, out=colors), colors)
        assert_array_equal(colors, first(expected))

    def test_an_output_may_overlap_a_batch_in_any_way(self):
        expected = geometry(self.colors, **self.guides)
        colors = self.colors.copy()
        assert_array_equal(geometry(colors, **self.guides, out=colors[::-1]), expected)
        for dtype in "f8", ">f4":
            colors = self.colors.astype(dtype)
            self.assertIs(geometry(colors, **self.guides, out=colors), colors)
            assert_array_equal(colors, expected)

    def test_a_doubtful_shape_is_never_guessed_in_silence(self):
        strip = NOISY[:3, :, :]
        warnings.filterwarnings("error", ".*first or last")
        last = lobecl.denoise(strip, channels_first=False)
        assert_array_equal(lobecl.denoise(first(strip), channels_first=True), first(last))
        self.assertFalse(np.array_equal(lobecl.denoise(strip, channels_first=True), last))
        with self.assertWarnsRegex(lobecl.ResultWarning, "first or last") as caught:
            assert_array_equal(lobecl.denoise(strip), last)
        self.assertEqual(caught.filename, __file__)
        self.assertRaisesRegex(ValueError, "give channels_first", lobecl.denoise, strip[None])

    def test_shapes_that_do_not_fit(self):
        for text, color, keywords in (
            (r"depth: .* expected \(3, height", self.colors, {"depth": self.colors[..., 0]}),
            (r"albedo: .* expected \(3, height", self.colors, {"albedo": self.colors[:2]}),
            ("albedo: has shape", NOISY, {"albedo": self.colors}),
            ("color: .* or .1 to 4, height", NOISY, {"channels_first": True}),
            ("color: has shape", np.ones((5, 8, 8)), {}),
            ("color: has shape", self.colors[None], {}),
            ("color: has shape", None, {}),
            ("frame: numbers one image", self.colors, {"frame": 1}),
        ):
            with self.subTest(text), self.assertRaisesRegex(lobecl.ArgumentError, text):
                lobecl.Denoiser("geometry")(color, **keywords)
        self.assertRaisesRegex(ValueError, "not a batch", lobecl.metrics, self.colors, self.colors)

    def test_dlpack_alone_is_enough(self):
        result = geometry(Exported(NOISY), albedo=Exported(GUIDES["albedo"]))
        self.assertIsInstance(result, np.ndarray)
        assert_array_equal(result, geometry())
        result = geometry(Standard(NOISY))
        self.assertIsInstance(result, Standard)
        assert_array_equal(np.from_dlpack(result), geometry())
        self.assertRaisesRegex(ValueError, "out: ", geometry, out=Exported(NOISY))


@unittest.skipUnless(importlib.util.find_spec("torch"), "PyTorch is not installed")
class Tensors(Case):
    def setUp(self):
        super().setUp()
        self.torch = importlib.import_module("torch")
        self.color = self.tensor(NOISY)
        self.guides = {role: self.tensor(image) for role, image in GUIDES.items()}

    def tensor(self, image):
        return self.torch.from_numpy(first(image))

    def check(self, result, expected):
        self.assertIsInstance(result, self.torch.Tensor)
        assert_array_equal(result.numpy(), expected)

    def test_denoise(self):
        expected = first(geometry())
        self.check(geometry(self.torch.nn.Parameter(self.color), **self.guides), expected)
        self.assertEqual(geometry(self.color.half(), **self.guides).dtype, self.torch.float16)
        for name in {"bfloat16", "float8_e5m2"} & set(dir(self.torch)):
            rounded = self.color.to(getattr(self.torch, name))
            self.check(geometry(rounded, **self.guides), geometry(rounded.float(), **self.guides))
        lazily_negated = self.torch.complex(self.color, -self.color).conj().imag
        self.check(geometry(lazily_negated, **self.guides), expected)
        batch = self.torch.stack([self.color, self.color])
        guides = {role: image.expand(2, -1, -1, -1) for role, image in self.guides.items()}
        self.assertIs(geometry(batch, **guides, out=batch), batch)
        self.check(batch, [expected, expected])
        with self.assertRaisesRegex(TypeError, "color: .* host memory"):
            geometry(self.color.to("meta"))

    def test_upsample(self):
        _, clean, guides = wall(2 * HEIGHT, 2 * WIDTH)
        guides["normal"][10:12, 20:22] = 0, -0.6, -0.8
        expected = lobecl.upsample(NOISY, guides, **GUIDES, reshade=lambda mask: clean * 9)
        result = lobecl.upsample(
            self.torch.stack([self.color] * 2),
            {role: self.tensor(np.array([image] * 2)) for role, image in guides.items()},
            **{role: self.torch.stack([image] * 2) for role, image in self.guides.items()},
            reshade=lambda mask: self.torch.where(mask, self.tensor(clean * 9), 0),
        )
        self.check(result, [first(expected)] * 2)

    def test_metrics_and_subframes(self):
        clean = self.tensor(CLEAN)
        self.assertEqual(lobecl.metrics(self.color, clean), lobecl.metrics(NOISY, CLEAN))
        self.check(lobecl.error_map(self.color, clean), lobecl.error_map(NOISY, CLEAN))
        with lobecl.Accumulator(1) as accumulator:
            accumulator.add(self.color)
            self.check(accumulator.read(), first(NOISY))


class Threads(Case):
    def test_other_threads_run_meanwhile(self):
        large, denoiser, ticks = wall(1000, 1000)[0], lobecl.Denoiser("geometry"), 0
        denoiser(large)
        # Python then changes threads only where one lets go of the GIL.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        worker = threading.Thread(target=denoiser, args=[large])
        worker.start()
        while worker.is_alive():
            frame = sys._current_frames().get(worker.ident)
            ticks += bool(frame) and frame.f_code.co_name == "run"
            time.sleep(1e-4)
        self.assertGreater(ticks, 0)

    def test_threads_may_share_a_denoiser_or_not(self):
        denoiser, colors = lobecl.Denoiser("geometry"), [wall(seed=seed)[0] for seed in range(8)]
        expected = [geometry(color) for color in colors]
        with ThreadPoolExecutor(4) as pool:
            assert_array_equal(list(pool.map(geometry, colors)), expected)
            assert_array_equal(list(pool.map(lambda c: denoiser(c, **GUIDES), colors)), expected)

    def test_a_forked_process_is_told_rather_than_hung(self):
        geometry()
        warnings.simplefilter("ignore", DeprecationWarning)
        if not (child := os.fork()):
            try:
                geometry()
            finally:
                os._exit(7 if "spawn" in str(sys.exc_info()[1]) else 0)
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), 7)


class Others(Case):
    def test_upsample(self):
        _, clean, guides = wall(2 * HEIGHT, 2 * WIDTH)
        result = lobecl.upsample(NOISY, guides, **GUIDES, filter="geometry")
        self.assertLess(error(result, clean), error(NOISY) / 3)
        guides["normal"][10:12, 20:22] = 0, -0.6, -0.8
        masks = []
        result = lobecl.upsample(
            NOISY, guides, **GUIDES, reshade=lambda mask: masks.append(mask) or clean * 0 + 9
        )
        self.assertTrue(masks[0][10:12, 20:22].all())
        assert_array_equal(result[..., 0] == 9, masks[0])
        self.assertRaisesRegex(ValueError, "guides", lobecl.upsample, NOISY, {})
        self.assertRaisesRegex(TypeError, "guides: is ndarray", lobecl.upsample, NOISY, clean)
        self.assertRaisesRegex(ValueError, "filter", lobecl.upsample, NOISY, guides, filter="")

    def test_accumulator(self):
        colors = np.array([wall(seed=seed)[0] for seed in range(4)])
        first, second = lobecl.Accumulator(2), lobecl.Accumulator(2)
        self.assertEqual(first.pending()[1], (1, 0.25, -0.25, 0.25, 1))
        self.assertRaisesRegex(ValueError, "no subframe", first.read)
        for color in colors[:2]:
            first.add(color, **GUIDES)
        second.add(colors[3], number=3, **GUIDES)
        first.save(self.folder / "first é.state")
        second.save(self.folder / "second.state")
        with lobecl.Accumulator.open(self.folder / "first é.state") as whole:
            whole.merge(self.folder / "second.state")
            self.assertEqual([subframe.number for subframe in whole.pending()], [2])
            whole.add(colors[2], number=2, **GUIDES)
            passes = whole.passes()
            whole.reset()
            self.assertEqual(len(whole), 0)
        self.assertEqual(set(passes), {"color", "albedo", "normal", "variance"})
        assert_allclose(passes["color"], colors.mean(0), rtol=1e-5)
        assert_allclose(passes["variance"], colors.var(0, ddof=1) / 4, rtol=1e-3, atol=1e-7)
        self.assertLess(error(lobecl.denoise(**passes)), error(passes["color"]) / 2)

    def test_moments(self):
        accumulator = lobecl.Accumulator(2, moments=True)
        for root in 1, 1, 1, 5:
            accumulator.add(np.full((5, 6, 3), root**2, np.float32))
        passes = accumulator.passes()
        found = [passes[role].mean() for role in ("moment1", "moment2", "moment3", "sample_count")]
        assert_allclose(found, [2, 3, 6, 4], rtol=1e-5)

    def test_shutters(self):
        for keywords, weights in (
            ({"shutter_open": 1}, [0, 0.25, 0.5, 0.75]),
            ({"shutter_curve": np.array([(0, 1), (1, 0)])}, [1, 0.75, 0.5, 0.25]),
        ):
            assert_allclose(
                [s.weight for s in lobecl.Accumulator(2, **keywords).pending()], weights
            )

    def test_metrics_are_the_commands(self):
        files = self.save("a.pfm", NOISY), self.save("b.pfm", CLEAN)
        expected = json.loads(self.command("metrics", *files, "--exposure=2", "--json"))
        figures = lobecl.metrics(NOISY, CLEAN, exposure=2)
        self.assertEqual(list(figures), ["psnr", "ssim", "relmse", "flip", "energy"])
        assert_allclose(list(figures.values()), [expected[name] for name in figures], rtol=1e-4)
        assert_allclose(lobecl.error_map(NOISY, CLEAN, exposure=2).mean(), figures["flip"], 1e-4)

    def test_flicker_is_the_commands(self):
        frames = np.stack([wall(seed=seed)[0] for seed in range(3)])
        for number, frame in enumerate(frames):
            last = self.save(f"a{number}.pfm", frame)
        files = Path(last).with_name("a#.pfm"), self.save("b.pfm", CLEAN)
        expected = json.loads(self.command("metrics", *files, "--exposure=2", "--json"))["flicker"]
        stills = [CLEAN] * 3
        assert_allclose(lobecl.flicker(frames, stills, exposure=2), expected, 1e-4)
        turned = (frame.transpose(2, 0, 1) for frame in frames)
        assert_allclose(lobecl.flicker(turned, stills, exposure=2), expected, 1e-4)
        self.assertEqual(lobecl.flicker(frames, frames), 0)
        for images, references, message in (
            (frames, stills[:2], "one for each"),
            (frames[:1], stills[:1], "two frames"),
            (frames, CLEAN, "a batch or a list"),
            ([NOISY, NOISY[1:]], stills[:2], "differ in shape"),
        ):
            self.assertRaisesRegex(ValueError, message, lobecl.flicker, images, references)

    def test_tables(self):
        self.assertIn(lobecl.devices()[0].name, self.command("devices").decode())
        self.assertEqual(next(iter(lobecl.filters())), "auto")
        self.assertEqual(lobecl.options()["quality"].choices, ("fast", "balanced", "high"))
        self.assertEqual(lobecl.options("lobe")["fixed_roughness"].limits, (0, 1))
        self.assertIn("reshade_budget", lobecl.upsample_options())
        self.assertRaisesRegex(ValueError, "unknown filter", lobecl.options, "none")

    def test_structs_lie_as_in_the_headers(self):
        lines = [f'#include "{header}"' for header in ROOT.glob("include/lobecl/*.h")]
        structs = {k: v for k, v in vars(_structs).items() if hasattr(v, "_fields_")}
        for name, struct in structs.items():
            for field, kind in struct._fields_:
                place = f"offsetof(lobecl_{name}, {field}) == {getattr(struct, field).offset}"
                size = f"sizeof(((lobecl_{name} *)0)->{field}) == {ctypes.sizeof(kind)}"
                lines.append(f'_Static_assert({place} && {size}, "");')
        self.assertGreater(len(re.findall("offsetof", "".join(lines))), 50)
        words = ["cc", "-fsyntax-only", "-DCL_TARGET_OPENCL_VERSION=120", "-xc", "-"]
        subprocess.run(words, input="\n".join(lines), text=True, check=True)


class Files(Case):
    def setUp(self):
        super().setUp()
        for number in range(40):
            self.save(f"in{number}.pfm", NOISY)
        self.frames = self.folder / "in#.pfm", self.folder / "out/#.pfm"

    def written(self):
        return sorted(path.name for path in self.folder.glob("out/*"))

    def test_keywords_are_flags_and_last_for_one_call(self):
        self.command("denoise", "in0.pfm", "-o", "a.pfm", "-f", "geometry", "--radius", 2)
        lobecl.denoise_file(*self.frames, frames=range(2), filter="geometry", radius=2)
        self.assertEqual(self.written(), ["0.pfm", "1.pfm"])
        self.assertEqual(*((self.folder / name).read_bytes() for name in ("a.pfm", "out/1.pfm")))
        inputs = [self.folder / "in2.pfm", self.folder / "in3.pfm"]
        with self.assertWarnsRegex(lobecl.ResultWarning, "without albedo"):
            lobecl.denoise_file(inputs, self.folder / "out", skip_existing=True, temporal=False)
        self.assertEqual(self.written()[2:], ["in2.pfm", "in3.pfm"])

    def test_errors(self):
        with self.assertRaisesRegex(lobecl.ArgumentError, "an option 'radios'"):
            lobecl.denoise_file(*self.frames, radios=2)
        with self.assertRaisesRegex(lobecl.ArgumentError, "'guide' is not for denoising"):
            lobecl.denoise_file(*self.frames, guide="in0.pfm")
        with (
            self.assertLogs("lobecl", logging.ERROR) as logs,
            self.assertRaisesRegex(lobecl.FileError, "1 of 2 frames were not written: 40"),
        ):
            lobecl.denoise_file(*self.frames, frames="39-40")
        self.assertIn("frame 40: ", logs.output[0])
        self.assertEqual(self.written(), ["39.pfm"])

    def test_progress_comes_on_the_callers_thread_and_can_cancel(self):
        def cancel(share):
            raise KeyboardInterrupt

        for names in self.frames, (self.folder / "in0.pfm", self.folder / "out/a.pfm"):
            with self.assertRaises(KeyboardInterrupt):
                lobecl.denoise_file(*names, progress=cancel)
            self.assertFalse((self.folder / "out").exists())
        calls = []
        lobecl.denoise_file(
            *self.frames, progress=lambda share: calls.append((share, threading.get_ident()))
        )
        self.assertEqual(calls, sorted(calls))
        self.assertEqual((calls[0][0], calls[-1][0]), (0, 1))
        self.assertEqual({thread for _, thread in calls}, {threading.get_ident()})

    def test_upsample_file(self):
        self.save("small.pfm", NOISY[::2, ::2])
        self.save("albedo.pfm", GUIDES["albedo"])
        small, albedo, large = (self.folder / f"{name}.pfm" for name in ("small", "albedo", "a"))
        with self.assertRaises(ZeroDivisionError):
            lobecl.upsample_file(
                small, large, guide=albedo, albedo=albedo, progress=lambda _: 1 / 0
            )
        self.assertFalse(large.exists())
        shares = []
        lobecl.upsample_file(small, large, guide=albedo, albedo=albedo, progress=shares.append)
        self.assertEqual((shares, shares[-1]), (sorted(shares), 1))
        self.command("upsample", small, "-g", albedo, "--albedo", albedo, "-o", "b.pfm")
        self.assertEqual(large.read_bytes(), (self.folder / "b.pfm").read_bytes())


if __name__ == "__main__":
    unittest.main()

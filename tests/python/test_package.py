"""The Python package, installed by pip outside the checkout."""

import re
import shutil
import sys
from pathlib import Path

from command import ROOT, SAMPLE
from harness import main
from outside import OutsideCase, make_repository, run

HERE = Path(__file__).resolve().parent


class Package(OutsideCase):
    @classmethod
    def make_venv(cls, name, *options):
        run(sys.executable, "-m", "venv", *options, cls.scratch / name)
        return cls.scratch / name / "bin/python"

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.url = make_repository(cls.source)
        cls.python = cls.make_venv("from wheel")
        pip = cls.python, "-m", "pip"
        # This makes a source distribution, and then the wheel from that alone.
        run(*pip, "install", "--no-compile", "build")
        run(cls.python, "-m", "build", "--outdir", cls.scratch, cls.source / "host/python")
        (wheel,) = cls.scratch.glob(f"lobecl-{cls.version}-py3-none-*.whl")
        run(*pip, "install", "--no-compile", wheel, "mitsuba", "mypy")
        shutil.rmtree(cls.source / "host")

    def denoises_files(self, python):
        """By the function and by the command that pip installed, as the built command does."""
        outputs = [python.with_name(f"{name}.pfm") for name in ("built", "command", "function")]
        for command, output in zip((sys.argv[1], python.with_name("lobecl")), outputs):
            run(command, "denoise", SAMPLE, "-o", output, "--quality", "fast")
        text = "import lobecl, sys; lobecl.denoise_file(*sys.argv[1:], quality='fast')"
        run(python, "-c", text, SAMPLE, outputs[2], cwd=self.scratch)
        self.assertEqual(outputs[1].read_bytes(), outputs[2].read_bytes())
        figures = run(sys.argv[1], "metrics", *outputs[:2])
        self.assertGreater(float(figures.split()[1]), 80)

    def test_from_a_wheel(self):
        self.denoises_files(self.python)
        run(self.python, "-B", HERE / "cases.py", sys.argv[1], cwd=self.scratch)

    def test_from_a_source_distribution(self):
        python = self.make_venv("from source", "--system-site-packages")
        run(python, "-m", "pip", "install", self.scratch / f"lobecl-{self.version}.tar.gz")
        self.denoises_files(python)

    def test_from_a_git_url_with_the_systems_numpy(self):
        python = self.make_venv("from git", "--system-site-packages")
        run(python, "-m", "pip", "install", f"git+{self.url}#subdirectory=host/python")
        self.denoises_files(python)
        run(python, "-B", HERE / "cases.py", sys.argv[1], cwd=self.scratch)

    def test_threads_may_make_the_first_calls(self):
        text = (
            "import lobecl, numpy\n"
            "from concurrent.futures import ThreadPoolExecutor\n"
            "images = numpy.random.default_rng(0).random((2, 32, 32, 3), numpy.float32)\n"
            "print(*[clean.std() for clean in ThreadPoolExecutor(2).map(lobecl.denoise, images)])"
        )
        for _ in range(5):
            first, second = map(float, run(self.python, "-c", text, cwd=self.scratch).split())
            self.assertLess(max(first, second), 0.2)

    def test_its_types_reach_a_users_checker(self):
        text = "import lobecl\nname: int = lobecl.devices()[0].name\n"
        with self.assertRaisesRegex(AssertionError, 'expression has type "str"'):
            run(self.python, "-m", "mypy", "-c", text, cwd=self.scratch)

    def test_the_mitsuba_example_gains(self):
        printed = run(self.python, ROOT / "data/examples/mitsuba_box.py", cwd=self.scratch)
        self.assertGreater(float(re.search(r"gain of (\S+) dB", printed)[1]), 10)

    def test_the_manuals_examples_run(self):
        blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
        shutil.copy(SAMPLE, self.scratch / "render.exr")
        printed = run(self.python, "-c", "\n".join(blocks), cwd=self.scratch)
        before, after = map(float, printed.split()[:2])
        self.assertGreater(after, before + 6)


if __name__ == "__main__":
    main()

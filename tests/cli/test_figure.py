"""The figure of lobecl compare, and what it and the page leave out."""

import base64
import json
import re
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

import numpy as np
from command import layer, linear_to_srgb
from comparing import COMPARE, CompareCase
from harness import main

NAME = r"[x] \input{a} 50% $b_c^d$ & #1 ~ <i>--|"
JUDGED = ["in.exr", "-r", "reference.exr", "--filters=gaussian"]
SVG = "{http://www.w3.org/2000/svg}"


class Figure(CompareCase):
    def texts(self, name):
        self.svg = ElementTree.parse(self.folder / name)
        return [element.text for element in self.svg.iter(f"{SVG}text")]

    def test_crops_their_scores_and_the_table(self):
        flags = ["--figure=paper/my fig.svg", "--crop=20,4,16", "--exposure=2"]
        results = self.compare(*JUDGED, *flags, "--also", f"{NAME}=in.exr")
        noisy, reference = (
            linear_to_srgb(2 * light[4:20, 20:36, :3])
            for light in (layer("Combined"), self.reference)
        )
        texts, latex = (
            self.texts("paper/my fig.svg"),
            (self.folder / "paper/my fig.tex").read_text(),
        )
        crop_psnr = -10 * np.log10(np.mean((noisy - reference) ** 2))
        for text in f"{crop_psnr:.2f} dB", f"{results['means'][1]['hdrflip']:.4f}":
            self.assertIn(text, texts)
            self.assertIn(text, latex)
        self.assertEqual(texts.count(NAME), 2)
        best, other = sorted((mean["psnr"] for mean in results["means"][1:]), reverse=True)
        self.assertIn(rf"\textbf{{{best:.2f}}}", latex)
        self.assertNotIn(rf"\textbf{{{other:.2f}}}", latex)
        self.assertNotIn(r"\input", latex)

        files = [f"paper/{name}.png" for name in re.findall(r"{(my-fig-crops/.*?)}", latex)]
        for file, expected in (files[1], noisy), (files[-1], reference):
            self.assertLess(np.abs(self.pixels(file)[4:-4:16, 4:-4:16] - expected).max(), 1 / 255)
        links = [list(image.attrib.values())[-1] for image in self.svg.iter(f"{SVG}image")]
        self.assertEqual(
            [base64.b64decode(link.split(",")[1]) for link in links],
            [(self.folder / file).read_bytes() for file in files],
        )

    @unittest.skipUnless(shutil.which("pdflatex") and shutil.which("pdftotext"), "LaTeX is missing")
    def test_latex_sets_the_names_as_they_are(self):
        others = [f"--also={name}=in.exr" for name in (NAME, "*a:b", "!`\"'é", *"1234")]
        self.compare(*JUDGED, *others, "--figure=fig.tex")
        paper = r"\documentclass{article}\usepackage{graphicx}\begin{document}"
        (self.folder / "paper.tex").write_text(paper + r"\input{fig}\end{document}")
        options = {"cwd": self.folder, "text": True, "errors": "replace"}
        log = subprocess.check_output(["pdflatex", "-interaction=nonstopmode", "paper"], **options)
        self.assertNotIn(r"Overfull \hbox", log)
        text = subprocess.check_output(["pdftotext", "-layout", "paper.pdf", "-"], **options)
        for part in "[x]", r"\input{a} 50%", "& #1", "<i>--|", "*a:b":
            self.assertIn(part, text)

    def test_no_absolute_paths(self):
        for name in "a b", "c", "here":
            (self.folder / name).mkdir()
            shutil.copy(self.folder / "in.exr", self.folder / name)
        preset = self.folder / "c/my.json"
        preset.write_text(json.dumps({"lobecl_preset": 1, "filter": "gaussian"}))
        inputs = [self.folder / name / "in.exr" for name in ("a b", "c", "here")]
        flags = [f"-r{self.folder}/reference.exr", f"--filters=gaussian,{preset}"]
        flags += [f"--albedo={self.folder}/reference.exr", f"--figure={self.folder}/here/fig.svg"]
        private, self.folder = self.folder.name, self.folder / "here"
        results = self.compare(*inputs, *flags)
        self.assertEqual(results["scenes"][0]["input"], str(inputs[0]))
        for name in "out/index.html", "fig.svg", "fig.tex":
            self.assertNotIn(private, (self.folder / name).read_text(encoding="utf-8"))
        names = [text for text in self.texts("fig.svg") if text.endswith("in.exr")]
        self.assertEqual(len(set(names)), 3)
        self.assertIn("./in.exr", names)

    def test_faults_lose_nothing(self):
        words = [*COMPARE, "--filters=gaussian"]
        (self.folder / "paper.tex").write_text("A year's work")
        self.fails([*words, "--figure=paper.svg"], "paper.tex", "would be lost")
        self.fails([*words, "--figure=fig.png"], ".svg or .tex")
        self.fails([*words, "--figure=fig.svg", "--crop=60,0,5"], "outside")
        self.fails([*words, "--figure=fig.svg", "--crop=1,2"], "X,Y,SIDE")
        self.fails([*words, "--crop=1,2,3"], "--figure")
        for _ in range(2):
            self.succeeds(*words, "--figure=fig.svg")


if __name__ == "__main__":
    main()

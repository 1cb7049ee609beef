"""Draws docs/benchmarks.svg, picture against time, from docs/benchmarks.json. Needs Matplotlib."""

import json
import statistics
from pathlib import Path

from matplotlib import pyplot, ticker

DOCS = Path(__file__).resolve().parents[2] / "docs"
STYLES = {"lobecl": ("#0b6e4f", "o"), "OIDN": ("#1f5fa8", "s"), "OptiX": ("#b4531a", "^")}


def draw(axes, results, device):
    for product, modes in results["products"].items():
        color, marker = STYLES[product]
        points = {
            mode: (own["ms"][device], statistics.mean(own["psnr"]))
            for mode, own in modes.items()
            if device in own["ms"]
        }
        if points:
            axes.plot(*zip(*points.values(), strict=True), color=color, marker=marker)
        for mode, point in points.items():
            axes.annotate(
                f"{product} {mode}", point, (6, -11), textcoords="offset points", color=color
            )
    axes.set(xscale="log", xlabel="Milliseconds for 1920×1080", title=results["devices"][device])
    axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 3)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(ticker.NullFormatter())
    left, right = axes.get_xlim()
    axes.set_xlim(left, 2.4 * right)  # room for the last label
    axes.margins(y=0.1)
    axes.grid(color="#dddddd")


results = json.loads((DOCS / "benchmarks.json").read_text(encoding="utf-8"))
pyplot.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "lobecl", "font.size": 9}
figure, panels = pyplot.subplots(1, 2, figsize=(10, 4), sharey=True, layout="constrained")
for axes, device in zip(panels, results["devices"], strict=True):
    draw(axes, results, device)
panels[0].set_ylabel(f"Mean PSNR of {len(results['jobs'])} jobs, in dB")
figure.savefig(DOCS / "benchmarks.svg", metadata={"Date": None, "Creator": None})

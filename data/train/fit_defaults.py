#!/usr/bin/env python3
"""Fits the hand-set filters' defaults to a folder of scenes from `lobecl-trace set`.

The folder may also hold renders, as NAME.exr beside NAME.reference.exr, exposed for display. Only
those can have a transmission albedo, without which the constants for refraction stay as they are.

Levenberg-Marquardt on random batches, with derivatives by finite differences through the real
kernels. It starts from the constants that the library was built with, and rewrites fitted.inc.
"""

from __future__ import annotations

import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from fitted_constants import FILTERS, NAMES, PARTS, TABLE_SHAPE, as_source, used_names
from library import Filter, Floats, Library
from numpy.typing import NDArray
from set_layout import planes_named

Doubles = NDArray[np.float64]
Index = tuple[int, int, int]

WHOLE_ROLES = ["color", "albedo", "normal", "depth", "roughness"]
SPLIT_ROLES = [*WHOLE_ROLES, "diffuse", "diffuse-albedo", "specular-albedo", "emission"]
LOBE_ROLES = ["position", "transmission-albedo"]
ERROR_FLOOR = 2e-5  # mean square; about the noise of the references
ENERGY_WEIGHT = 8.0  # losing 3% of the light costs as much as 0.03 dB
# A step in each kind of constant that changes a setting about equally.
UNITS = {
    "color_noise": 0.15,
    "frame_noise": 0.15,
    "normal_grain": 0.3,
    "albedo_grain": 0.3,
    "lobe_breadth": 0.5,
}


def interleaved(planes: Floats) -> Floats:
    return np.ascontiguousarray(planes.transpose(1, 2, 0), np.float32)


def display(linear: Floats, exposure: float) -> Floats:
    """Close to sRGB, and cheap."""
    shown: Floats = np.sqrt(np.clip(linear * exposure, 0, 1) + 0.002)
    return shown


@dataclass
class Example:
    filter: Filter
    target: Floats
    exposure: float

    def residuals(self) -> tuple[Floats, float]:
        """Each value's error, and the relative change in energy."""
        result = self.filter.run()
        gained = result.sum() / self.filter.inputs["color"].sum() - 1
        return (display(result, self.exposure) - self.target).ravel(), float(gained)

    def loss(self) -> float:
        error, gained = self.residuals()
        return float(np.log(error @ error / error.size + ERROR_FLOOR) + ENERGY_WEIGHT * gained**2)


def is_glossy(scene: Path) -> bool:
    """Nearly half of the reflected light that is seen is specular."""
    planes = np.load(scene.with_suffix(".npy"))[0].astype(np.float32)
    planes *= json.loads(scene.read_text())["exposure"]
    reflected = planes[planes_named("color")] - planes[planes_named("emission")]
    specular = reflected - planes[planes_named("diffuse")]
    return bool(specular.clip(0, 1).mean() > 0.45 * reflected.clip(0, 1).mean())


def position_of(depth: Floats, facts: dict[str, Any]) -> Floats:
    """It gives the view also in a crop, whose camera is that of the whole frame."""
    first, right, down = np.array(facts["rays"])
    y, x, _ = np.indices(depth.shape)
    eye = np.array(facts["camera"]["camera_to_world"])[:3, 3]
    return np.array((depth > 0) * (eye + depth * (first + x * right + y * down)), np.float32)


def draw_example(
    library: Library, scene: Path, filter_name: str, split: bool, random: np.random.Generator
) -> Example:
    roles = SPLIT_ROLES if split else WHOLE_ROLES
    if scene.suffix == ".exr":
        passes = library.read_frame(scene)
        kept = {role: passes[role] for role in (*roles, *LOBE_ROLES) if role in passes}
        target = library.read_frame(scene.with_suffix(".reference.exr"))["color"]
        return Example(Filter(library, filter_name, kept, None), display(target, 1), 1)
    facts = json.loads(scene.read_text())
    planes = random.choice(np.load(scene.with_suffix(".npy")))
    inputs = {role: interleaved(planes[planes_named(role.replace("-", "_"))]) for role in roles}
    if not split and filter_name != "lobe":
        # Files without the light's parts often lack other passes too.
        kind = random.random()
        if kind < 0.3:
            inputs["normal"] = interleaved(planes[planes_named("followed")])
        for role, dropped in (
            ("depth", kind < 0.15),
            ("normal", kind > 0.8),
            ("albedo", kind > 0.85),
        ):
            if dropped or (role == "depth" and kind > 0.8):
                del inputs[role]
    if filter_name == "lobe":
        inputs["position"] = position_of(inputs["depth"], facts)
    reference = interleaved(np.load(scene.with_suffix(".reference.npy"))[:3])
    return Example(
        Filter(library, filter_name, inputs, None),
        display(reference, facts["exposure"]),
        facts["exposure"],
    )


def linearise(
    table: Floats, free: list[Index], units: Doubles, example: Example
) -> tuple[Doubles, Doubles]:
    """Half of the loss's Gauss-Newton matrix and gradient, in `units`."""
    probe = 0.02
    error, gained = example.residuals()
    slopes = np.empty((len(free), error.size), np.float32)
    energy_slopes = np.empty(len(free))
    for row, index in enumerate(free):
        kept = table[index]
        table[index] += probe * units[row]
        moved_error, moved_gained = example.residuals()
        table[index] = kept
        slopes[row] = (moved_error - error) / probe
        energy_slopes[row] = (moved_gained - gained) / probe
    scale = 1 / (error @ error + ERROR_FLOOR * error.size)
    return (
        scale * (slopes @ slopes.T) + ENERGY_WEIGHT * np.outer(energy_slopes, energy_slopes),
        scale * (slopes @ error) + ENERGY_WEIGHT * energy_slopes * gained,
    )


def improve(table: Floats, free: list[Index], batch: list[Example], judges: list[Example]) -> float:
    """Takes the step from `batch` that the judges like best, or none. Gives their loss in dB."""
    units = np.array([UNITS.get(NAMES[index[2]].split(".")[-1], 1.0) for index in free])
    terms = [linearise(table, free, units, example) for example in batch]
    matrix, gradient = (np.mean(term, axis=0) for term in zip(*terms))
    start = table.copy()
    trials = []
    for damping, length in (1, 0), (3e-4, 1), (3e-4, 0.4), (3e-3, 2), (3e-3, 0.8), (3e-2, 1):
        step = np.linalg.solve(matrix + damping * np.eye(len(free)), -gradient)
        table[...] = start
        table[tuple(zip(*free))] += length * units * step
        trials.append((float(np.mean([judge.loss() for judge in judges])), table.copy()))
    loss, table[...] = min(trials, key=lambda trial: trial[0])
    return float(-10 * loss / np.log(10))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="build/lib/liblobecl_fit.so")
    parser.add_argument("scenes", type=Path)
    parser.add_argument("--filters", nargs="+", choices=FILTERS[1:], default=FILTERS[1:])
    parser.add_argument(
        "--light", nargs="+", choices=["whole", "split"], default=["whole", "split"]
    )
    parser.add_argument("--rounds", type=int, default=12)
    parser.add_argument("--batch", type=int, default=40, help="scenes for each round's derivatives")
    parser.add_argument("--seed", type=int, default=0)
    default_output = Path(__file__).parents[2] / "host/methods/classic/fitted.inc"
    parser.add_argument("--output", type=Path, default=default_output)
    arguments = parser.parse_args()

    library = Library(arguments.library, TABLE_SHAPE)
    every_scene = sorted(arguments.scenes.glob("*.json"))
    references = sorted(arguments.scenes.glob("*.reference.exr"))
    renders = [path.with_suffix("").with_suffix(".exr") for path in references]
    random = np.random.default_rng(arguments.seed)
    for name in arguments.filters:
        for split in (light == "split" for light in arguments.light):
            free = [
                (FILTERS.index(name), PARTS.index(part), NAMES.index(constant))
                for part in (PARTS[1:] if split else PARTS[:1])
                for constant in used_names(name, part)
            ]
            # The lobe filter's own constants act on specular light, of which most have little.
            scenes = [s for s in every_scene if name != "lobe" or not split or is_glossy(s)]
            scenes += renders
            judges = [draw_example(library, scene, name, split, random) for scene in scenes]
            for round_number in range(arguments.rounds):
                chosen = random.permutation(len(scenes))[: arguments.batch]
                batch = [draw_example(library, scenes[i], name, split, random) for i in chosen]
                score = improve(library.table, free, batch, judges)
                print(
                    f"{name}, {'split' if split else 'whole'}, {round_number}: {score:.3f} dB",
                    flush=True,
                )
                arguments.output.write_text(as_source(library.table))


if __name__ == "__main__":
    main()

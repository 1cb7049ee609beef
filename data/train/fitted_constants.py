"""The layout of host/methods/classic/fitted.h, and the writing of fitted.inc."""

from __future__ import annotations

from library import Floats

FILTERS = ["auto", "distribution", "geometry", "lobe"]
PARTS = ["whole", "diffuse", "specular"]
TRENDS = ["sigma_spatial", "sigma_depth", "sigma_normal", "sigma_albedo", "beta", "tau", "variance"]
TREND_FIELDS = [
    *("base", "color_noise", "normal_grain", "albedo_grain", "lobe_breadth", "refraction"),
    *("frame_noise", "pass", "no_normal", "no_albedo"),
]
SCALARS = [
    *("residual_sigma_normal", "residual_sigma_depth", "frame_variance", "frame_weight"),
    *("normal_floor", "albedo_floor", "texture_gain", "texture_prior", "own_share"),
    "spread_gain",
]
NAMES = [f"{trend}.{field}" for trend in TRENDS for field in TREND_FIELDS] + SCALARS
TABLE_SHAPE = (len(FILTERS), len(PARTS), len(NAMES))

OF_LOBES = {"lobe_breadth", "refraction", "spread_gain"}
UNUSED = {
    "distribution": {"variance.pass", *OF_LOBES},
    "geometry": {"sigma_albedo", "beta", "tau", "variance", "own_share", *OF_LOBES},
    "lobe": {"sigma_albedo", "variance", "own_share", "no_normal"},
}


def used_names(filter_name: str, part: str) -> list[str]:
    """The constants that one set can change. The lobe filter's diffuse light is geometry's."""
    if filter_name == "auto" or (filter_name, part) == ("lobe", "diffuse"):
        return []
    unused = UNUSED[filter_name] | (set() if part == "whole" else {"no_normal", "no_albedo"})
    return [name for name in NAMES if not unused & {name, *name.split(".")}]


def as_source(table: Floats) -> str:
    lines = ["/* Written by data/train/fit_defaults.py. */"]
    for filter_name, sets in zip(FILTERS, table):
        for part, values in zip(PARTS, sets):
            used = used_names(filter_name, part)
            text = {name: f"{values[NAMES.index(name)]:.4f}F" for name in used}
            rows = [
                f".{trend} = {{{', '.join(text.get(f'{trend}.{f}', '0') for f in TREND_FIELDS)}}},"
                for trend in TRENDS
                if f"{trend}.base" in text
            ] + [f".{name} = {text[name]}," for name in SCALARS if name in text]
            if rows:
                lines.append(f"[FILTER_{filter_name.upper()}][PART_{part.upper()}] = {{")
                lines += [f"    {row}" for row in rows] + ["},"]
    return "\n".join(lines) + "\n"

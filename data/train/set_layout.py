"""What the files of a set of scenes hold. docs/path-tracer.md describes them."""

PLANES = {
    **{"color": 3, "albedo": 3, "followed": 3, "normal": 3, "depth": 1, "roughness": 1},
    **{"variance": 3, "diffuse": 3, "diffuse_albedo": 3, "specular_albedo": 3, "emission": 3},
}
# In the order of the network's features. "lobe" stands for the view.
GUIDES = (
    *("albedo", "normal", "followed", "depth", "roughness"),
    *("lobe", "variance", "diffuse", "emission"),
)
# The others add under 0.05 dB, even in the scenes made for them: evaluate.py measures that.
USEFUL_GUIDES = ("albedo", "normal", "diffuse", "emission")


def planes_named(name: str) -> slice:
    first = sum(list(PLANES.values())[: list(PLANES).index(name)])
    return slice(first, first + PLANES[name])

"""Makes scenes into what an upsampler sees: small denoised light, and guides of both sizes."""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import NamedTuple

import torch
import torch.nn.functional as functional
from alterations import brighten_part, burn_in, cut_out, mislead_albedo, misplace_guides
from batches import blank_planes
from example import EXAMPLE_PLANES, Example, example_planes
from features import Frames, inputs_of
from mixing import occlude, paint, reflect
from scene_set import REFERENCE_GUIDES, REFERENCE_PLANES, Scene
from scoring import Denoiser
from set_layout import GUIDES
from torch import Tensor
from upsampler_network import descriptors_of
from upsampler_scenes import add_fog, make_flats, make_highlights
from variation import stops

# The small image's side as a share of the large one's, and how often each is drawn.
RATIOS = {1 / 2: 18, 3 / 4: 1, 2 / 3: 2, 0.58: 1, 0.41: 1, 1 / 3: 2, 1 / 4: 3, 1 / 6: 1, 1 / 8: 1}
DEPTH = example_planes("depth")
HALVED_SHARE = 0.55
GRAINY_SHARE = 0.15  # a denoiser leaves faint grain alone, and it must not be taken for detail
# Mean squares below which errors count little. The first is higher than the denoiser's, since most
# of the error in a plain picture is what denoising left. In fog and flats, faint ones show.
ERROR_FLOOR, FAINT_ERROR_FLOOR = 2e-4, 1.5e-5
GLOSSY_KINDS = "roughness", "plates"
GUIDE_PLANES = "albedo", "normal", "roughness", "emission", "diffuse_albedo", "specular_albedo"
SHARES = {"albedo": 0.9, "normal": 0.93, "depth": 0.6, "lobe": 0.7, "emission": 0.6}


def unrelate(example: Example, other: Example) -> None:
    """Light that no guide shows at all, as on a screen or in a mirror."""
    for name in "color", "target":
        example[name].zero_()
    reflect(example, other)
    example.display *= 2
    example.guides -= {"emission"}


def unpaint(example: Example, other: Example) -> None:
    """A texture that the light does not carry, as under a clear coat."""
    example["albedo"].mul_(other["albedo"].clamp(0, 1) + stops(-3, 0))


# Each with its probability.
MIXTURES = {paint: 0.07, reflect: 0.08, occlude: 0.08, unrelate: 0.09, unpaint: 0.04}
ALTERATIONS = {mislead_albedo: 0.03, brighten_part: 0.03, cut_out: 0.04, burn_in: 0.02,
               misplace_guides: 0.04}  # fmt: skip


class Pairs(NamedTuple):
    large: Tensor  # descriptors, emission, the target and its detail
    small: Tensor  # descriptors and light, padded to the largest ratio
    # The small side, the jitter's x and y, the display's gain, 1 if exact, and the error's floor.
    numbers: Tensor


class Source(NamedTuple):
    """One picture twice: with a few samples for shrinking, and with many for the large guides."""

    noisy: Example
    clean: Example

    def alter(self, function: Callable[..., None], *others: Source) -> None:
        """Both get the same random numbers."""
        seed, state = random.getrandbits(32), random.getstate()
        for own, *theirs in zip(self, *others):
            random.setstate(state)
            torch.manual_seed(seed)
            function(own, *theirs)


def moved_to(scene: Scene, device: torch.device) -> Scene:
    names = "versions", "planes", "reference", "detail"
    return scene._replace(**{name: getattr(scene, name).to(device) for name in names})


def source_of(scene: Scene, device: torch.device, is_halved: bool) -> Source:
    scene = moved_to(scene, device)
    planes, count = blank_planes(2, scene.reference.shape[1], device), len(scene.samples)
    version = int(count * random.random() ** (2 if is_halved else 0.8))
    noisy = Example(planes[0], scene, version, random.choice([1, 1, random.uniform(0.2, 0.7)]))
    clean = Example(planes[1], scene, random.randrange(1, count) if count > 1 else 0)
    if random.random() < 0.85:
        shares = torch.tensor(scene.samples, device=device) / sum(scene.samples)
        mean = torch.zeros_like(clean.planes)
        mean[scene.planes] = (scene.versions * shares.view(-1, 1, 1, 1)).sum(0)
        mean[example_planes("emission")] *= scene.exposure
        for name in GUIDE_PLANES:
            clean[name].copy_(mean[example_planes(name)])
        own = scene.reference.split(3)[len(REFERENCE_PLANES) :]
        for name, guide in zip(REFERENCE_GUIDES, own if random.random() < 0.5 else ()):
            clean[name].copy_(guide)
    # The target's own emission, lest the network learn to hide noise in it.
    clean["emission"].copy_(torch.minimum(scene.reference[6:9] * scene.exposure, clean["target"]))
    clean.samples = 64
    return Source(noisy, clean)


def rays_of(example: Example) -> Tensor:
    """A scene without a camera gets one that faces its surfaces."""
    rays = torch.tensor(example.scene.rays, dtype=torch.float32, device=example.planes.device)
    if "lobe" not in example.scene.guides:
        rays = (torch.rand_like(rays) - 0.5) * stops(-9, -6)
        rays[0] = torch.rand_like(rays[0]) - 0.5 - example["normal"].mean((1, 2))
    y, x = example.places()
    first, right, down = rays[..., None, None]
    return functional.normalize(first + right * x + down * y, dim=0)


def shrinking(side: int, count: int, jitter: float, width: float, is_soft: bool) -> Tensor:
    """The matrix of a pixel filter: a box `width` small pixels wide, or a bell."""
    factor = side / count
    centres = (torch.arange(count)[:, None] + 0.5 + jitter) * factor
    distance = (torch.arange(side) + 0.5 - centres).abs()
    box = (max(width * factor, 1) / 2 + 0.5 - distance).clamp(0, 1)
    weights = torch.exp(-3 * (distance / factor) ** 2) if is_soft else box
    return weights / weights.sum(1, keepdim=True)


def draw_source(
    scenes: list[Scene], device: torch.device, is_halved: bool
) -> tuple[Source, Tensor, bool, float]:
    """Also gives its rays, whether it is free of noise, and the floor of its error."""

    def another() -> Source:
        return source_of(random.choice(scenes), device, is_halved)

    glossy = [scene for scene in scenes if scene.kind in GLOSSY_KINDS]
    source = source_of(
        random.choice(glossy if glossy and random.random() < 0.12 else scenes), device, is_halved
    )
    rays, kind = rays_of(source.clean), random.random()
    if kind < 0.07:
        source.alter(make_flats)
        return source, rays, True, FAINT_ERROR_FLOOR
    if kind < 0.2:
        source.alter(lambda example: make_highlights(example, rays))
    else:
        for mix, probability in MIXTURES.items():
            if random.random() < probability:
                source.alter(mix, another())
        for alteration, probability in ALTERATIONS.items():
            if random.random() < probability:
                source.alter(alteration)
    if "diffuse" in source.clean.guides and random.random() < 0.15:
        for each in source:
            each["albedo"].copy_(each["diffuse_albedo"] + each["specular_albedo"])
    if kind > 0.88:
        source.alter(add_fog)
        return source, rays, False, FAINT_ERROR_FLOOR
    return source, rays, False, ERROR_FLOOR


def choose_guides(example: Example) -> set[str]:
    guides = {name for name, share in SHARES.items() if random.random() < share}
    guides = (guides | example.required) & example.guides
    return guides if "normal" in guides else guides - {"lobe"}


def frames_of(planes: Tensor, guides: list[set[str]]) -> Frames:
    """`planes` are those of examples, and then their rays."""
    present = planes.new_tensor([[name in own for name in GUIDES] for own in guides])
    names = {"nearness": "depth", "deviation": "variance"}
    passes = {
        field: planes[:, example_planes(names.get(field, field))]
        for field in Frames._fields
        if field not in ("rays", "present")
    }
    return Frames(**passes, rays=planes[:, EXAMPLE_PLANES:], present=present)


def describe(frames: Frames) -> Tensor:
    has = frames.has
    lobes = frames.roughness * has("lobe"), frames.rays * has("lobe")
    surface = frames.normal * has("normal"), frames.nearness * has("depth")
    return descriptors_of(frames.modulation(), *surface, *lobes)


def denoised(planes: Tensor, guides: list[set[str]], denoiser: Denoiser) -> Tensor:
    side = planes.shape[3]
    padded = functional.pad(planes, (0, -side % 32) * 2, "replicate")
    frames = frames_of(padded, [own & {"albedo", "normal"} for own in guides])
    inputs = inputs_of(frames, 0, denoiser.network.is_metered)
    return denoiser.network.denoise(denoiser.weights, inputs)[..., :side, :side]


def cut(images: Tensor, count: int) -> Tensor:
    return torch.cat([part for band in images.chunk(count, 2) for part in band.chunk(count, 3)])


def oriented(images: Tensor) -> Tensor:
    images = images.flip([axis for axis in (2, 3) if random.random() < 0.5])
    return images.transpose(2, 3) if random.random() < 0.5 else images


def halved(planes: Tensor) -> Tensor:
    small = functional.avg_pool2d(planes, 2)
    small[:, DEPTH] = planes[:, DEPTH, ::2, ::2]
    return small


def draw_small(
    both: Tensor, side: int, is_exact: bool, is_denoised: bool
) -> tuple[Tensor, list[float]]:
    """The small render of a noisy and a clean picture's planes, and its jitter."""
    jitter = [random.uniform(-0.5, 0.5) for _ in "xy"] if random.random() < 0.2 else [0.0, 0.0]
    width = 0 if random.random() < (0.6 if any(jitter) else 0.3 if is_exact else 0.03) else 1

    def shrunk(planes: Tensor, width: float, is_soft: bool = False) -> Tensor:
        x, y = (shrinking(both.shape[3], side, j, width, is_soft).to(both.device) for j in jitter)
        return y @ planes @ x.T

    small = shrunk(both[0], width, not is_exact and width > 0 and random.random() < 0.25)
    small[DEPTH] = shrunk(both[0, DEPTH], 0)
    # The small file may have no guides, and converged light has clean ones.
    if random.random() < (0.5 if is_exact else 0.15 if is_denoised else 1):
        clean = shrunk(both[1], 1)
        for name in "albedo", "normal", "depth", "roughness":
            small[example_planes(name)] = clean[example_planes(name)]
    return small, jitter


def draw_pairs(scenes: list[Scene], count: int, denoiser: Denoiser, ratio: float = 0) -> Pairs:
    """Pairs of half a scene's side, at one ratio. They are the quarters of `count` scenes, or else
    twice as many whole scenes at half their size, which have finer detail and cleaner targets."""
    device, pair_side = denoiser.weights.device, scenes[0].reference.shape[1] // 2
    is_halved = random.random() < HALVED_SHARE
    cuts = 1 if is_halved else 2
    parents = round(pair_side * (ratio or random.choices([*RATIOS], [*RATIOS.values()])[0]))
    large, small, guides, numbers, is_denoised = [], [], [], [], []
    for _ in range(2 * count // cuts):
        (noisy, clean), rays, is_exact, floor = draw_source(scenes, device, is_halved)
        both = oriented(torch.stack([torch.cat([each.planes, rays]) for each in (noisy, clean)]))
        both[:, DEPTH] *= clean.scene.depth_scale
        both = halved(both) if is_halved else both
        is_denoised.append(not is_exact and random.random() < 0.85)
        own, jitter = draw_small(both, cuts * parents, is_exact, is_denoised[-1])
        large.append(both[1])
        small.append(own)
        guides.append(choose_guides(clean))
        display = clean.display ** random.choice([0.5, 1]) * stops(-0.7, 0.7)
        numbers.append([parents, *jitter, display, is_exact, floor])
    larges, smalls = torch.stack(large), torch.stack(small)
    outer, inner = frames_of(larges, guides), frames_of(smalls, guides)
    for name in "color", "target":
        whole = smalls[:, example_planes(name)]
        whole -= torch.minimum(inner.emission * inner.has("emission"), whole.clamp(min=0))
    light = torch.where(
        torch.tensor(is_denoised, device=device).view(-1, 1, 1, 1),
        denoised(smalls, guides, denoiser),
        smalls[:, example_planes("target")],
    )
    grain = [stops(-8, -5) * (own and random.random() < GRAINY_SHARE) for own in is_denoised]
    light = light * (1 + light.new_tensor(grain).view(-1, 1, 1, 1) * torch.randn_like(light[:, :1]))
    wanted = [larges[:, example_planes(name)] for name in ("target", "detail")]
    padding = (0, round(pair_side * max(RATIOS)) - parents) * 2
    images = (
        cut(torch.cat([describe(outer), outer.emission * outer.has("emission"), *wanted], 1), cuts),
        functional.pad(cut(torch.cat([describe(inner), light], 1), cuts), padding),
    )
    large_halves, small_halves = (i.nan_to_num().clamp(-6e4, 6e4).half() for i in images)
    return Pairs(large_halves, small_halves, larges.new_tensor(numbers * cuts**2))

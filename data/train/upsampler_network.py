"""The learned upsampler, as kernels/methods/upsample/ has it. docs/upsampling.md has the formulas.

Images are [batch, channels, height, width]. What belongs to the 3x3 small pixels around each large
one is [batch, channels, 9, height, width], and a large pixel's own values have a 1 for that 9."""

from __future__ import annotations

from typing import NamedTuple

import torch
from features import ALBEDO_OFFSET, feature_type, total
from model_file import COMPARED_FEATURES, STEERING_INPUTS, Layer, Operation
from network import Network, fused
from pyramid import LN2
from torch import Tensor

# The channels of a descriptor.
TINT, NORMAL, NEARNESS = slice(0, 3), slice(3, 6), slice(6, 7)
AXIS, VARIANCE, ROUGHNESS = slice(7, 10), slice(10, 11), slice(11, 12)
DESCRIPTOR_CHANNELS = 12
# The difference that counts as 1, in albedo, normal, depth, the lobes' axes and their widths.
UNITS = 0.002, 0.005, 0.001, 0.1, 0.01
LOBE_SMOOTHING = 3e-4
CONVOLUTIONS = 3
DARKEST = 0.004  # exposed light, below which levels differ little
FAINTEST_CONTRAST = 4e-4
SAME_SURFACE, SAME_LEVEL = 1e-3, 1e-5
LEAST_FOLLOWING, FAINTEST_DEMAND = 0.4, 1e-3
SLOPE_ALLOWANCE, LIGHT_ALLOWANCE = 0.45, 0.04
LEAST_CORRELATION, FULL_CORRELATION = 0.8, 0.95  # squared
BESIDE = slice(1, 9, 2)  # the taps that share a side with the parent


class Taps(NamedTuple):
    color: Tensor
    far_color: Tensor  # of the four small pixels beyond those BESIDE
    modulation: Tensor
    own_modulation: Tensor
    normal: Tensor
    level: Tensor  # log2 of the light
    differences: Tensor  # in UNITS
    spline: Tensor  # the weight by distance
    x: Tensor  # the offset from the large pixel, in small pixels; mirrored if that one is odd
    y: Tensor
    strength: Tensor  # 0 at a factor of 1, and 1 from a factor of 2


def upsampler_operations() -> list[Operation]:
    names = ["descend", *["convolve"] * CONVOLUTIONS]
    return [
        Operation("compare", 0, COMPARED_FEATURES, ()),
        *(Operation(name, 1, 4 * STEERING_INPUTS, (i,)) for i, name in enumerate(names)),
        Operation("interpolate", 0, 0, (len(names),)),
    ]


def mirrored_places(layers: list[Layer]) -> tuple[list[Layer], Tensor]:
    """Each layer has outputs for 2x2 large pixels. Those of three are mirror images of the first's,
    so that straight edges stay straight. Gives layers with only the first pixel's outputs, and for
    each weight of the whole layers, its place among theirs."""
    own_layers = [layer._replace(outputs=STEERING_INPUTS) for layer in layers[:-1]] + layers[-1:]
    matrices = torch.arange(sum(x.size for x in own_layers)).split([x.size for x in own_layers])
    places = []
    for layer, matrix in zip(own_layers[:-1], matrices):
        kernel, bias = matrix.view(layer.outputs, -1).split(layer.columns - 1, 1)
        children = 2 if layer.side == 3 else 1  # of the inputs, along each axis
        kernel = kernel.view(layer.outputs, layer.side, layer.side, children, children, -1)
        for axes in [], [2, 4], [1, 3], [1, 2, 3, 4]:
            places.append(torch.cat([kernel.flip(axes).flatten(1), bias], 1).flatten())
    return own_layers, torch.cat([*places, matrices[-1]])


def descriptors_of(
    modulation: Tensor, normal: Tensor, depth: Tensor, roughness: Tensor, rays: Tensor
) -> Tensor:
    """Without lobes, the roughness and the rays are 0. So is any other guide that is absent."""
    unit = normal * torch.rsqrt(total(normal**2) + 1e-30)
    rays = rays * torch.rsqrt(total(rays**2) + 1e-30)
    along, roughness = total(unit * rays), roughness.clamp(0, 1)
    variance = 2 * (roughness**2).clamp(min=1e-3) ** 2 * along.abs().clamp(min=0.05)
    nearness = torch.where(depth > 0, 1 / depth.clamp(min=1e-4), 0)
    normal = normal * torch.rsqrt(total(normal**2).clamp(min=1))
    axis = rays - 2 * along * unit
    return torch.cat([modulation.sqrt(), normal, nearness, axis, variance, roughness], 1)


def along_axis(side: int, parents: Tensor, jitter: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """For each image, tap and large pixel: the small pixel, its offset and its weight. Last comes
    the spline's share against the tent's."""
    parents, jitter = parents.view(-1, 1, 1), jitter.view(-1, 1, 1)
    line = torch.arange(side, device=parents.device)
    place = (2 * line + 1) * parents / (2 * side) - jitter
    parent = torch.minimum(place.floor().clamp(min=0), parents - 1)
    steps = torch.arange(-1, 2, device=parents.device).view(3, 1)
    offset = steps - (place - parent - 0.5).clamp(-0.5, 0.5)
    distance = offset.abs()
    spline = torch.where(steps == 0, 0.75 - distance**2, 0.5 * (1.5 - distance) ** 2)
    share = ((1 - (parents / side) ** 2) / 0.75).clamp(max=1)
    weight = share * spline + (1 - share) * (1 - distance).clamp(min=0)
    taps = torch.minimum((parent + steps).clamp(min=0), parents - 1).long()
    return taps, torch.where(line % 2 == 0, offset, -offset), weight, share


def differences_of(own: Tensor, other: Tensor) -> Tensor:
    step = other - own
    nearer = torch.maximum(own[:, NEARNESS], other[:, NEARNESS]).clamp(min=1e-9)
    variances = own[:, VARIANCE] + other[:, VARIANCE] + 2 * LOBE_SMOOTHING
    differences = (
        total(step[:, TINT] ** 2),
        total(step[:, NORMAL] ** 2),
        (step[:, NEARNESS] / nearer) ** 2,
        total(step[:, AXIS] ** 2) / variances,
        (step[:, VARIANCE] / variances) ** 2,
    )
    return torch.cat([each / unit for each, unit in zip(differences, UNITS)], 1)


def mean_of(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum(2, keepdim=True)


def gathered(image: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    places = (rows * image.shape[3] + columns).flatten(2).expand(-1, image.shape[1], -1)
    return image.flatten(2).gather(2, places).unflatten(2, rows.shape[2:])


def compare(large: Tensor, small: Tensor, sizes: Tensor, jitter: Tensor) -> tuple[Tensor, Taps]:
    """Gives the features, channels last. `large` holds descriptors, and `small` holds descriptors
    and then light, padded beyond its `sizes`. Those and `jitter` have an x and a y."""
    count, _, height, width = large.shape
    columns, x, across, share_x = along_axis(width, sizes[:, 0], jitter[:, 0])
    rows, y, down, share_y = along_axis(height, sizes[:, 1], jitter[:, 1])

    def spread(by_row: Tensor, by_column: Tensor) -> list[Tensor]:
        both = by_row[:, :, None, :, None], by_column[:, None, :, None, :]
        return [each.reshape(count, 1, 9, height, width) for each in torch.broadcast_tensors(*both)]

    (rows, columns), (y, x), (down, across) = (
        spread(*pair) for pair in [(rows, columns), (y, x), (down, across)]
    )
    other = gathered(small, rows, columns)
    own, color, spline = large[:, :, None], other[:, DESCRIPTOR_CHANNELS:], down * across
    last_column, last_row = (sizes.long() - 1).T.reshape(2, count, 1, 1, 1, 1)
    far_rows, far_columns = (
        torch.minimum((2 * places[:, :, BESIDE] - places[:, :, 4:5]).clamp(min=0), last)
        for places, last in [(rows, last_row), (columns, last_column)]
    )
    taps = Taps(
        color,
        gathered(small[:, DESCRIPTOR_CHANNELS:], far_rows, far_columns),
        other[:, TINT] ** 2,
        own[:, TINT] ** 2,
        other[:, NORMAL],
        torch.log2(total(color).clamp(min=0) / 3 + DARKEST),
        differences_of(own, other[:, :DESCRIPTOR_CHANNELS]),
        spline,
        x,
        y,
        torch.maximum(share_x, share_y).view(-1, 1, 1, 1, 1),
    )
    return features_of(taps, own[:, ROUGHNESS], other[:, ROUGHNESS]), taps


def features_of(taps: Taps, own_roughness: Tensor, roughness: Tensor) -> Tensor:
    parent = slice(4, 5)
    shade, own_shade = (torch.log2(total(m) / 3) for m in (taps.modulation, taps.own_modulation))
    mean_level, mean_shade = mean_of(taps.level, taps.spline), mean_of(shade, taps.spline)
    level, shade = taps.level - mean_level, shade - mean_shade
    mean = mean_of(taps.differences, taps.spline)
    features = [
        0.25 * mean_level + 0.5,
        2 * level[:, :, parent],
        0.5 * mean_shade + 0.5,
        2 * shade[:, :, parent],
        2 * (own_shade - mean_shade),
        (mean_of(level * shade, taps.spline) / (mean_of(shade**2, taps.spline) + 0.004)).clamp(
            -2, 2
        ),
        # For each guide, how much brighter the taps are that resemble the large pixel.
        -3 * mean_of(level * taps.differences, taps.spline) / (mean + 1),
        0.25 * torch.log2(1 + mean[:, :2]),
        own_roughness.sqrt(),
        4 * (own_roughness - mean_of(roughness, taps.spline)),
        # Together, 2x2 large pixels tell where they lie among the small ones.
        2 * (taps.x + taps.y)[:, :, parent] - 1,
    ]
    joined = torch.cat(features, 1)[:, :, 0].permute(0, 2, 3, 1)
    return joined.to(feature_type(joined)).contiguous()


def limited(value: Tensor, most: float) -> Tensor:
    return value / (1 + value.abs() / most)


def plain_surroundings(taps: Taps) -> tuple[Tensor, Tensor]:
    """Whether the taps with the large pixel's very surface have even light, and their mean."""
    matches = (total(taps.differences[:, :3]) < SAME_SURFACE) & (taps.spline > 0)
    most, least = (
        torch.where(matches, s * taps.level, -1e3).amax(2, keepdim=True) for s in (1, -1)
    )
    is_even = (matches.sum(2, keepdim=True) >= 3) & (most + least < SAME_LEVEL)
    weights = taps.spline * matches
    mean = mean_of(taps.color, weights) / weights.sum(2, keepdim=True).clamp(min=1e-30)
    return is_even, mean


def relative_range(values: Tensor) -> Tensor:
    least, most = total(values).aminmax(dim=2, keepdim=True)
    return (most - least) / (most.abs() + least.abs() + 1e-30)


def following_of(light: Tensor, albedo: Tensor) -> Tensor:
    """From 0, where the albedo varies and the light does not, to 1."""
    demand = LEAST_FOLLOWING * albedo
    return (1 - (demand - light).clamp(min=0) / demand.clamp(min=FAINTEST_DEMAND)) ** 2


def greatest(differences: Tensor) -> Tensor:
    return total(differences.abs()).amax(2, keepdim=True)


def bend_of(values: Tensor) -> Tensor:
    return greatest((values + values.flip(2))[:, :, :4] - 2 * values[:, :, 4:5])


def squared_correlation(light: Tensor, guide: Tensor) -> Tensor:
    light, guide = (each - each.mean(2, keepdim=True) for each in (light, guide))
    shared = ((light[:, :, None] * guide[:, None]).sum(3, keepdim=True) ** 2).sum(1)
    of_light, of_guide = (total(each**2).sum(2, keepdim=True) for each in (light, guide))
    return total(shared) / (of_light + 1e-14) / (of_guide + 1e-5)


def keep_smooth(taps: Taps, steered: Tensor, texture: Tensor, following: Tensor) -> Tensor:
    color, modulation = taps.color, taps.modulation
    light, beside = total(color[:, :, 4:5].abs()) + 1e-20, color[:, :, BESIDE]
    bend, slope = bend_of(color), greatest(beside - beside.flip(2))
    widest = torch.maximum(bend, greatest(taps.far_color - 2 * beside + color[:, :, 4:5]))
    correlation = torch.maximum(*(squared_correlation(color, g) for g in (modulation, taps.normal)))
    unexplained = (FULL_CORRELATION - correlation) / (FULL_CORRELATION - LEAST_CORRELATION)
    unexplained = unexplained.clamp(0, 1)
    allowance = SLOPE_ALLOWANCE * slope + LIGHT_ALLOWANCE * (0.05 + 0.95 * unexplained) * light
    smoothness = (2 - 2 * widest / allowance).clamp(0, 1)
    albedo_bend = bend_of(modulation) / total(modulation[:, :, 4:5])
    texture = texture * following_of(bend / light, albedo_bend)

    def along(offset: Tensor) -> Tensor:
        x = offset.abs()
        parabola = torch.where(offset == offset[:, :, 4:5], 1 - x**2, (x - 1) * (x - 2) / 2)
        return (1 - x).clamp(min=0).lerp(parabola, smoothness)

    weights = along(taps.x) * along(taps.y)
    ratio = taps.own_modulation / mean_of(modulation, weights).clamp(min=ALBEDO_OFFSET)
    smooth = torch.maximum(mean_of(color, weights), 2 * color[:, :, 4:5].clamp(max=0))
    smooth = smooth * (1 - texture + texture * ratio)
    return steered.lerp(smooth, torch.maximum(smoothness, unexplained * (1 - following)))


def interpolated(head: Tensor, taps: Taps) -> Tensor:
    """`head` has its channels last."""
    outputs = head.float().permute(0, 3, 1, 2)[:, :, None]
    shape, sharpness, rest = outputs.split(5, 1)
    brighter, power, sharpening, texture, gain = rest.split(1, 1)
    a, b, c, d, e = shape.split(1, 1)
    level = taps.level - taps.level[:, :, 4:5]
    unlikeness = total(torch.exp2(limited(4 * sharpness, 24) - 4) * taps.differences)
    exponent = (
        taps.x * (a + c * taps.x + e * taps.y)
        + taps.y * (b + d * taps.y)
        + limited(brighter, 2) * level
        - torch.exp2(limited(power, 2)) * torch.log2(1 + unlikeness)
    )
    weights = taps.spline * torch.exp2(exponent.clamp(-60, 30))
    weights = weights / weights.sum(2, keepdim=True)
    # Where the chosen taps agree with each other and with the large pixel, their light stands.
    contrast = mean_of((level - mean_of(level, weights)) ** 2, weights)
    contrast = contrast + 0.01 * mean_of(total(taps.differences).clamp(max=100), weights)
    following = following_of(relative_range(taps.color), relative_range(taps.modulation))
    freedom = following * taps.strength * contrast / (contrast + FAINTEST_CONTRAST)
    # Far taps are compared with near ones. Under the spline, a slope gives nothing.
    reach = sum(
        offset * (offset + offset[:, :, 4:5] * (1 - 4 * offset[:, :, 4:5] ** 2))
        for offset in (taps.x, taps.y)
    )
    reach = weights * (reach - mean_of(reach, weights))
    color, modulation = mean_of(taps.color, weights), mean_of(taps.modulation, weights)
    texture = torch.minimum(torch.sigmoid(LN2 * (3 + 2 * texture)), following)
    curvature = mean_of(taps.color, reach) / (color.abs() + DARKEST)
    curvature = curvature - texture * mean_of(taps.modulation, reach) / modulation
    # Without these bounds the network would turn faint grain into specks.
    gain = (freedom * limited(0.5 * gain, 3)).clamp(-contrast, contrast)
    stops = gain - freedom * (2 + limited(2 * sharpening, 8)) * limited(curvature, 0.5)
    spread = (contrast + 1e-12).sqrt()
    textured = color * (1 - texture + texture * taps.own_modulation / modulation)
    steered = textured * torch.exp2(stops.clamp(-spread, spread))
    is_plain, plain_color = plain_surroundings(taps)
    result = keep_smooth(taps, steered, texture, following)
    return torch.where(is_plain, plain_color, result)[:, :, 0]


class Upsampler(Network):
    def __init__(
        self, operations: list[Operation], device: torch.device, is_compiled: bool = False
    ) -> None:
        super().__init__(operations, device)
        self.interpolated = fused(interpolated, is_compiled)

    def upsample(self, weights: Tensor, features: Tensor, taps: Taps) -> Tensor:
        """Sides are multiples of the coarsest level's pixel."""
        self.unpack(weights, features.dtype)
        tensors = [features]
        for index, (name, _, _, operands) in enumerate(self.operations[1:-1], 1):
            tensors.append(getattr(self, name)(index, *(tensors[i] for i in operands)))
        children = tensors[self.operations[-1].operands[0]].unflatten(3, (2, 2, -1)).transpose(2, 3)
        head = self.layer(len(tensors), children.reshape(*features.shape[:3], -1))
        self.pieces = {}
        return self.interpolated(head[..., : self.layers[-1].outputs], taps)

"""A scene in the setting of Tokuyoshi's filter: a rasteriser's exact G-buffer, with one sample of
indirect specular light in each pixel.

Three metal balls stand on a tiled floor, whose tiles differ only in roughness. A reflected ray
brings back the direct light of whatever it hits, as it would from a reflective shadow map.
"""

import numpy as np

WIDTH, HEIGHT, FOV_X = 192, 128, 50
EYE, TARGET = np.float32([0.4, 2.3, 6]), np.float32([0, 0.5, 0])
# Centres, and for each its radius, roughness and reflectance.
BALLS = [
    (np.float32([-1.9, 0.7, 0.4]), 0.7, 0.1, (0.9, 0.9, 0.9)),
    (np.float32([0, 0.9, -0.6]), 0.9, 0.25, (0.95, 0.7, 0.35)),
    (np.float32([1.8, 0.6, 0.8]), 0.6, 0.45, (0.9, 0.55, 0.45)),
]
TILE_ROUGHNESS = np.float32([0.12, 0.3, 0.5])
WALL_Z, FLOOR, WALL, NOTHING = -2.5, len(BALLS), len(BALLS) + 1, len(BALLS) + 2


def dot(a, b):
    return np.einsum("...i,...i", a, b)[..., None]


def unit(a):
    return a / np.sqrt(dot(a, a))


def cast(origin, ray):
    """The point that each ray hits, its normal, and the number of the object."""
    with np.errstate(divide="ignore", invalid="ignore"):
        distances = []
        for centre, radius, *_ in BALLS:
            middle = dot(centre - origin, ray)
            inside = middle**2 - dot(centre - origin, centre - origin) + radius**2
            distances.append(middle - np.sqrt(inside))
        distances += [-origin[..., 1:2] / ray[..., 1:2], (WALL_Z - origin[..., 2:]) / ray[..., 2:]]
    distances = np.concatenate([*distances, np.full_like(distances[0], 100)], -1)
    distances[~(distances > 1e-3)] = np.inf
    thing = distances.argmin(-1)
    point = origin + distances.min(-1, keepdims=True) * ray
    centres = np.float32([ball[0] for ball in BALLS] + [(0, 0, 0)] * 3)
    planes = np.float32([(0, 0, 0)] * len(BALLS) + [(0, 1, 0), (0, 0, 1), (0, 0, 1)])
    is_ball = thing[..., None] < len(BALLS)
    return point, unit(np.where(is_ball, point - centres[thing], planes[thing])), thing


def direct_light(point, normal, thing):
    """The wall has bright coloured stripes, and all else is lit from above."""
    stripes = np.float32([(2, 0.3, 0.2), (0.05, 0.05, 0.05), (0.2, 0.9, 2), (0.05, 0.05, 0.05)])
    wall = stripes[np.floor(1.3 * point[..., 0]).astype(int) % 4] * (point[..., 1:2] < 3) + 0.1
    lit = 0.1 + 0.6 * np.maximum(normal[..., 1:2], 0)
    return np.where(thing[..., None] == WALL, wall, np.where(thing[..., None] == NOTHING, 0.3, lit))


def g_buffer():
    back = unit(EYE - TARGET)
    right = unit(np.cross(np.float32([0, 1, 0]), back))
    y, x, _ = np.indices((HEIGHT, WIDTH, 1), np.float32) + 0.5
    across = (x - WIDTH / 2) * right - (y - HEIGHT / 2) * np.cross(back, right)
    ray = unit(np.float32(across * 2 * np.tan(np.radians(FOV_X / 2)) / WIDTH - back))
    point, normal, thing = cast(np.broadcast_to(EYE, ray.shape), ray)
    tile = np.floor(point[..., 0]) + np.floor(point[..., 2])
    roughness = np.float32([ball[2] for ball in BALLS] + [0, 0.6, 1])[thing]
    roughness = np.where(thing == FLOOR, TILE_ROUGHNESS[tile.astype(int) % 3], roughness)
    albedo = np.float32([ball[3] for ball in BALLS] + [(0.6, 0.6, 0.6)] * 3)[thing]
    return {
        "albedo": albedo,
        "normal": normal,
        "depth": -dot(point - EYE, back),
        "position": point,
        "roughness": roughness[..., None],
    }


def specular_sample(passes, u, v):
    """GGX's visible normals are drawn from a spherical cap (Dupuy and Benyoub, 2023)."""
    normal, alpha = passes["normal"], passes["roughness"] ** 2
    view = unit(EYE - passes["position"])

    def scaled_along_surface(vector):
        upright = dot(vector, normal) * normal
        return unit(upright + alpha * (vector - upright))

    stretched = scaled_along_surface(view)
    height = (1 - u) * (1 + dot(stretched, normal)) - dot(stretched, normal)
    tangent = unit(np.cross(normal, np.float32([0.8, 0.1, -0.6])))
    around = np.cos(2 * np.pi * v) * tangent + np.sin(2 * np.pi * v) * np.cross(normal, tangent)
    on_cap = height * normal + np.sqrt(np.maximum(1 - height**2, 0)) * around
    facet = scaled_along_surface(stretched + on_cap)
    light = 2 * dot(view, facet) * facet - view
    cosine = np.maximum(dot(light, normal), 0)
    unmasked = 2 * cosine / (cosine + np.sqrt(alpha**2 + (1 - alpha**2) * cosine**2))
    fresnel = passes["albedo"] + (1 - passes["albedo"]) * (1 - dot(view, facet)) ** 5
    return fresnel * unmasked * direct_light(*cast(passes["position"], light))


def render(passes, strata, random):
    """The mean of strata x strata samples."""
    total = 0
    for column, row in np.ndindex(strata, strata):
        u, v = random.random((2, HEIGHT, WIDTH, 1), np.float32)
        total += specular_sample(passes, (column + u) / strata, (row + v) / strata)
    return np.float32(total / strata**2)

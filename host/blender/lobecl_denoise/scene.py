"""What the add-on needs to know of the scene that is being rendered."""

import math

import bpy

# In pixels. Cycles rounds the side of a tile up to whole blocks, unless it is less than one.
TILE_BLOCK, LARGEST_TILE = 128, 8192


def has_grease_pencil(depsgraph: bpy.types.Depsgraph) -> bool:
    objects = (each for each in depsgraph.ids if isinstance(each, bpy.types.Object))
    return any(each.type in ("GPENCIL", "GREASEPENCIL") for each in objects)


def is_one_tile(scene: bpy.types.Scene, width: int, height: int) -> bool:
    """Whether Cycles renders a picture of this size in one piece."""
    if bpy.app.version < (5, 0) and not scene.cycles.use_auto_tile:
        return True
    side: int = scene.cycles.tile_size
    if side >= TILE_BLOCK:
        side = math.ceil(side / TILE_BLOCK) * TILE_BLOCK
    return width * height <= side**2 and max(width, height) <= LARGEST_TILE


def sees_all_around(scene: bpy.types.Scene, camera: bpy.types.Object) -> bool:
    """Whether the picture is an equirectangular panorama of a whole turn."""
    if camera.type != "CAMERA" or camera.data.type != "PANO":
        return False
    render, lens = scene.render, camera.data if bpy.app.version >= (4, 0) else camera.data.cycles
    is_cut = render.use_border and render.border_max_x - render.border_min_x < 1
    turn = abs(lens.longitude_max - lens.longitude_min)
    is_whole_turn = math.isclose(turn, math.tau, rel_tol=1e-5)
    return lens.panorama_type == "EQUIRECTANGULAR" and is_whole_turn and not is_cut

"""Puts lobecl where Cycles' own denoiser is: after the path tracer, and before the compositor.

Blender has no handler at that point, and only the engine can reach a render's pixels. So three
methods of Cycles' engine class are wrapped. Nothing here writes to the artist's data: passes are
added to the render result, and settings are changed in the copy of the scene that is rendered.
"""

from __future__ import annotations

import threading
from types import SimpleNamespace
from typing import Any

import bpy
from cycles import CyclesRender  # type: ignore[import-not-found]

from . import passes
from .denoising import Job, Layer
from .scene import has_grease_pencil, is_one_tile, sees_all_around

originals: dict[str, Any] = {}
job: Job | None = None
warnings: list[str] = []  # of the latest job
withheld: dict[tuple[str, str], list[str]] = {}  # noisy copies, by scene and view layer
starting_thread: int | None = None  # from the start of a frame until Cycles begins on it


def _job_for(
    engine: bpy.types.RenderEngine, scene: bpy.types.Scene, view_layer: bpy.types.ViewLayer
) -> Job | None:
    """None leaves the view layer to Cycles."""
    global job, warnings
    if engine.is_preview or not scene.lobecl.enabled or not view_layer.cycles.use_denoising:
        return None
    if not job:
        job = Job()
        warnings = job.warnings
        job.start(engine)
    return job if job.program else None


def update_render_passes(
    engine: bpy.types.RenderEngine, scene: bpy.types.Scene, view_layer: bpy.types.ViewLayer
) -> None:
    """Holds the noisy copies back from a render until it is over, but not from the compositor.

    With its denoiser off, Cycles fills such a copy in place of the pass, and so shows black while
    it renders. Blender asks for a render's passes as the frame starts, and for the compositor's
    sockets at other times.
    """
    if starting_thread != threading.get_ident() or not _job_for(engine, scene, view_layer):
        originals["update_render_passes"](engine, scene, view_layer)
        return
    copies = withheld[scene.name, view_layer.name] = []

    def register_pass(scene: object, view_layer: object, name: str, *layout: object) -> None:
        if name in passes.NOISY_COPIES:
            copies.append(name)
        else:
            engine.register_pass(scene, view_layer, name, *layout)

    stand_in = SimpleNamespace(register_pass=register_pass)
    originals["update_render_passes"](stand_in, scene, view_layer)


def _add_guides(engine: bpy.types.RenderEngine, depsgraph: bpy.types.Depsgraph) -> Layer:
    scene, name = depsgraph.scene_eval, depsgraph.view_layer.name
    present = {each.name for each in engine.get_result().layers[name].passes}
    temporal = engine.is_animation and scene.lobecl.temporal and scene.frame_step == 1
    guides = passes.guides(depsgraph, present, temporal)
    for guide, channels in guides.items():
        engine.add_pass(guide, len(channels), channels, layer=name)
    return Layer(
        name=name,
        shot=(scene.name, engine.camera_override.name),
        frame=max(scene.frame_current, 0),  # the command takes no negative numbers
        quality=scene.lobecl.quality,
        temporal=temporal,
        wraps=sees_all_around(scene, engine.camera_override),
        guides=list(guides),
        light=passes.light(depsgraph, present),
        withheld=[each for each in withheld.get((scene.name, name), []) if each not in present],
        filled=[each for each in passes.NOISY_COPIES if each in present],
    )


def render(engine: bpy.types.RenderEngine, depsgraph: bpy.types.Depsgraph) -> None:
    """Blender calls this for each view layer."""
    global starting_thread
    if not engine.is_preview:
        starting_thread = None
    scene = depsgraph.scene_eval
    current = _job_for(engine, scene.original, depsgraph.view_layer)
    if not current:
        originals["render"](engine, depsgraph)
        return
    layer, result = _add_guides(engine, depsgraph), engine.get_result()
    size = result.resolution_x, result.resolution_y
    # Blender draws strokes over a whole picture as soon as this returns, and they are not noise.
    strokes_come_next = has_grease_pencil(depsgraph) and is_one_tile(scene, *size)
    # Setting these as attributes would run their callbacks, which edit the artist's scene.
    scene.cycles["use_denoising"] = False
    if layer.temporal:
        scene.cycles["use_animated_seed"] = True
    originals["render"](engine, depsgraph)
    current.layers.append(layer)
    if strokes_come_next:
        current.denoise_layers(engine)


def render_frame_finish(engine: bpy.types.RenderEngine) -> None:
    """Only now has Cycles freed its GPU memory, and put together a render that it made in tiles."""
    originals["render_frame_finish"](engine)
    if job and not engine.is_preview:
        job.denoise_layers(engine)


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _start_frame(*_: object) -> None:
    global starting_thread
    starting_thread = threading.get_ident()


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _end_job(*_: object) -> None:
    global job, starting_thread
    if job:
        job.end()
    job = starting_thread = None
    withheld.clear()


HANDLERS = {"render_pre": _start_frame, "render_complete": _end_job, "render_cancel": _end_job}
WRAPPERS = update_render_passes, render, render_frame_finish


def register() -> None:
    for wrapper in WRAPPERS:
        originals[wrapper.__name__] = getattr(CyclesRender, wrapper.__name__)
        setattr(CyclesRender, wrapper.__name__, wrapper)
    for event, handler in HANDLERS.items():
        getattr(bpy.app.handlers, event).append(handler)


def unregister() -> None:
    for name, original in originals.items():
        setattr(CyclesRender, name, original)
    for event, handler in HANDLERS.items():
        getattr(bpy.app.handlers, event).remove(handler)
    _end_job()

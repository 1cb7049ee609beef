"""Loads a result, and shows it."""

from __future__ import annotations

import bpy

from .jobs import Job


def load(job: Job) -> bpy.types.Image:
    image = bpy.data.images.load(str(job.result), check_existing=True)
    if job.frames:
        image.source = "SEQUENCE"
    # Without this, the Image Editor leaves out the scene's view transform.
    image.use_view_as_render = True
    image.reload()
    return image


def _image_editors() -> list[bpy.types.Area]:
    windows = bpy.context.window_manager.windows
    areas = [area for window in windows for area in window.screen.areas]
    return [area for area in areas if area.ui_type == "IMAGE_EDITOR"]


def _editor_of_results() -> bpy.types.Area | None:
    """One that shows a texture is left to it."""
    for area in _image_editors():
        image = area.spaces.active.image
        if not image or image.type == "RENDER_RESULT" or image.get("lobecl"):
            return area
    return None


def show(image: bpy.types.Image, job: Job) -> None:
    image["lobecl"] = True
    if not _editor_of_results() and not bpy.app.background:
        bpy.ops.render.view_show("INVOKE_DEFAULT")
    area = _editor_of_results()
    if not area:
        return
    editor = area.spaces.active
    editor.image = image
    if job.frames:
        # Each frame of the scene then shows the file of its own number.
        user = editor.image_user
        user.frame_start, user.frame_offset = job.frames[0], job.frames[0] - 1
        user.frame_duration = job.frames[-1] - job.frames[0] + 1
        user.use_auto_refresh = True
    area.tag_redraw()

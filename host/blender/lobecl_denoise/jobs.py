"""What a press of a Denoise button works on: its files, and the words that name them."""

from __future__ import annotations

import itertools
import os
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import bpy

from . import exr_output
from .command import Failure

# Results go into folders of their own, within the one that the scene renders to.
STILLS, FRAMES = "lobecl-stills", "lobecl-frames"
HIGHEST_FRAME = 1048574


@dataclass
class Job:
    words: list[str]
    result: Path  # of a range, its first frame
    frames: list[int] = field(default_factory=list)  # none for a still
    warnings: list[str] = field(default_factory=list)


def _frame_path(scene: bpy.types.Scene, frame: int) -> Path:
    """Absolute, so that it cannot be taken for a flag."""
    return Path(scene.render.frame_path(frame=frame)).absolute()


def _has_contents(path: Path) -> bool:
    """A frame that another machine is still rendering is an empty placeholder."""
    return path.is_file() and path.stat().st_size > 0


def _remove_if_empty(path: Path) -> None:
    if not _has_contents(path):
        path.unlink(missing_ok=True)


def _reserve_still(scene: bpy.types.Scene) -> Path:
    """A new file each time: an earlier one may be all that is left of its render."""
    is_adrift = scene.render.filepath.startswith("//") and not bpy.data.filepath
    beside = Path(tempfile.gettempdir()) if is_adrift else _frame_path(scene, 1).parent
    (beside / STILLS).mkdir(parents=True, exist_ok=True)
    number = 1
    while True:
        path = beside / STILLS / f"denoised-{number}.exr"
        try:
            path.touch(exist_ok=False)
            return path
        except FileExistsError:
            number += 1


def _save_render(scene: bpy.types.Scene, path: Path) -> None:
    render = next((image for image in bpy.data.images if image.type == "RENDER_RESULT"), None)
    reason = ""
    try:
        if render:
            # Only the scene that was rendered can save it, and only in that scene's format.
            with exr_output.multilayer_for_now(scene):
                render.save_render(str(path), scene=scene)
            return
    except RuntimeError as error:
        reason = f" ({str(error).removeprefix('Error: ').strip()})"
    raise Failure(f"There is no render to denoise: render this scene first{reason}")


def of_render(scene: bpy.types.Scene, cleanup: ExitStack) -> Job:
    noisy = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=bpy.app.tempdir)))
    noisy /= "render.exr"
    _save_render(scene, noisy)
    result = _reserve_still(scene)
    cleanup.callback(_remove_if_empty, result)
    return Job([str(noisy), "--output", str(result)], result)


def _numbered(scene: bpy.types.Scene) -> Path:
    """The frames' path with # for the number, deduced from the names that Blender gives them."""
    one, two, highest = (_frame_path(scene, frame) for frame in (1, 2, HIGHEST_FRAME))
    end = one.name[len(os.path.commonprefix([one.name, two.name])) + 1 :]
    start = highest.name.removesuffix(f"{HIGHEST_FRAME}{end}")
    if start == highest.name or one.parent != two.parent:
        raise Failure("The output path must hold the frame's number once, in the file's name")
    return one.with_name(start + "#" * (len(one.name) - len(start) - len(end)) + end)


def _result_of(noisy: Path) -> Path:
    extension = "" if noisy.suffix.lower() == ".exr" else ".exr"
    return noisy.parent / FRAMES / (noisy.name + extension)


def _ranges(frames: list[int], step: int) -> str:
    """Runs of frames, since the length of a command line is limited."""
    runs = itertools.groupby(enumerate(frames), lambda pair: pair[1] - pair[0] * step)
    return ",".join(f"{run[0][1]}-{run[-1][1]}x{step}" for run in (list(each) for _, each in runs))


def of_frame_range(scene: bpy.types.Scene) -> Job:
    if not exr_output.is_multilayer(scene):
        raise Failure(
            "The output is not OpenEXR MultiLayer: press Set Up Passes, then render the animation"
        )
    pattern = _numbered(scene)
    wanted = range(scene.frame_start, scene.frame_end + 1, scene.frame_step)
    frames = [frame for frame in wanted if _has_contents(_frame_path(scene, frame))]
    if not frames:
        raise Failure(f"No frame of the range is at {pattern}: render the animation first")
    words = [str(pattern), "--output", str(_result_of(pattern))]
    words += ["--frames", _ranges(frames, scene.frame_step)]
    job = Job(words, _result_of(_frame_path(scene, frames[0])), frames)
    if missing := sorted(set(wanted) - set(frames)):
        job.warnings.append(
            f"{len(missing)} of {len(wanted)} frames are not rendered; the first is {missing[0]}"
        )
    # With a step, any files between the frames are left from another render.
    if scene.lobecl.temporal and scene.frame_step > 1:
        job.warnings.append("Temporal needs a frame step of 1, so each frame is denoised alone")
    elif scene.lobecl.temporal:
        job.words.append("--temporal")
    return job

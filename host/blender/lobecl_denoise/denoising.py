"""The one job that is under way: its command, and what to clear up after it."""

from __future__ import annotations

from contextlib import ExitStack

import bpy

from . import command, jobs, settings


class Denoising:
    """It holds none of Blender's data, which an undo would free meanwhile."""

    current: Denoising | None = None

    def __init__(self, context: bpy.types.Context, animation: bool) -> None:
        scene, preferences = context.scene, settings.preferences(context)
        if scene.render.use_multiview:
            raise command.Failure("Stereoscopy is not supported: run lobecl on each view's files")
        words = [command.find(bpy.path.abspath(preferences.command)), "denoise", "--keep-passes"]
        words += ["--quality", scene.lobecl.quality]
        if preferences.device != "best":
            words += ["--device", preferences.device]
        with ExitStack() as cleanup:
            self.job = jobs.of_frame_range(scene) if animation else jobs.of_render(scene, cleanup)
            self.run = command.Run(words + self.job.words, self.job.result.parent)
            cleanup.callback(self.run.stop)
            self._cleanup = cleanup.pop_all()
        Denoising.current = self

    def finish(self) -> list[str]:
        """Waits for the command, and gives the reasons why the result may disappoint."""
        try:
            warnings = self.job.warnings + self.run.finish()
        finally:
            self.end()
        if any(line.startswith("for more guides") for line in self.run.lines):
            warnings.append("The render lacks guides: press Set Up Passes, and render again")
        return warnings

    def end(self) -> None:
        if Denoising.current is self:
            Denoising.current = None
        self._cleanup.close()


def stop_running() -> None:
    if Denoising.current:
        Denoising.current.end()

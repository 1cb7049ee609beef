"""Denoises the pictures of one render job, which is a still or an animation."""

from __future__ import annotations

import shutil
import sys
import tempfile
from array import array
from dataclasses import dataclass, field
from pathlib import Path

import bpy

from . import command, exr, passes, settings

TEMPORAL_RADIUS = 3  # in frames


@dataclass
class Layer:
    """What a view layer was rendered with. Blender frees the scene's copy before it is denoised."""

    name: str
    shot: tuple[str, str]  # the scene and its camera
    frame: int
    quality: str
    temporal: bool
    wraps: bool  # its left edge joins its right
    guides: list[str]
    light: list[str]  # the light passes that the artist asked for
    withheld: list[str]  # noisy copies that the result still lacks
    filled: list[str]  # those that it had, which Cycles has filled in place of their passes


@dataclass
class Sequence:
    """The latest noisy frames of one view of one layer."""

    folder: Path
    shot: tuple[str, str]
    frames: list[int] = field(default_factory=list)  # in a row

    def path(self, kind: str, frame: int | str) -> Path:
        return self.folder / f"{kind}.{frame}.exr"

    def advance(self, layer: Layer) -> None:
        """Removes the frames that this layer's frame cannot draw on."""
        follows = layer.temporal and self.shot == layer.shot and layer.frame - 1 in self.frames[-1:]
        while len(self.frames) > (TEMPORAL_RADIUS if follows else 0):
            self.path("noisy", self.frames.pop(0)).unlink(missing_ok=True)
        self.shot = layer.shot
        self.frames.append(layer.frame)


@dataclass
class Job:
    program: str = ""  # empty if it cannot run
    layers: list[Layer] = field(default_factory=list)  # rendered, and not yet denoised
    sequences: dict[tuple[str, str, int], Sequence] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def start(self, engine: bpy.types.RenderEngine) -> None:
        """Checks the command before any time is spent on a render that would stay noisy."""
        try:
            program = command.find(bpy.path.abspath(settings.preferences().command))
            command.run([program, "devices"], lambda: False)
            self.program = program
        except (command.Failure, OSError) as failure:
            self.warn(engine, f"cannot run, so Cycles' own Denoise setting applies: {failure}")

    def end(self) -> None:
        for sequence in self.sequences.values():
            shutil.rmtree(sequence.folder, ignore_errors=True)

    def warn(self, engine: bpy.types.RenderEngine, text: str) -> None:
        """Never as an error, on which Blender would drop the frame."""
        if text not in self.warnings:
            self.warnings.append(text)
            engine.report({"WARNING"}, f"lobecl: {text}")
            # Blender holds its reports back until the last frame.
            print(f"lobecl: warning: {text}", file=sys.stderr)

    def denoise_layers(self, engine: bpy.types.RenderEngine) -> None:
        layers, self.layers = self.layers, []
        for layer in layers:
            if engine.test_break():
                return
            engine.update_stats("", f"{layer.name} | Denoising with lobecl")
            try:
                self._denoise_layer(engine, layer)
            except command.Cancelled:
                return
            except (command.Failure, OSError, MemoryError) as failure:
                reason = str(failure) or "out of memory"
                self.warn(engine, f"frame {layer.frame} of {layer.name} stays noisy: {reason}")

    def _denoise_layer(self, engine: bpy.types.RenderEngine, layer: Layer) -> None:
        result = engine.get_result()
        rendered, size = result.layers[layer.name], (result.resolution_x, result.resolution_y)
        for name in layer.withheld:
            source = rendered.passes[passes.NOISY_COPIES[name]]
            engine.add_pass(name, source.channels, source.channel_id, layer=layer.name)
        # Passes get their memory only when a result is merged. This one has no layer to merge.
        engine.end_result(engine.begin_result(0, 0, 1, 1, layer="\n"))
        pixels = passes.Pixels(rendered, size[0] * size[1])
        for name in layer.withheld:
            pixels.copy_pass(passes.NOISY_COPIES[name], name)
        for name in layer.filled:
            pixels.copy_pass(name, passes.NOISY_COPIES[name])
        pictures = list(passes.NOISY_COPIES.values())
        names = pictures + layer.guides + layer.light
        try:
            for view in pixels.views:
                planes = pixels.planes(view, names)
                self._denoise_view(engine, layer, view, planes, size)
                pixels.replace(view, pictures + layer.light, planes)
        finally:
            pixels.store()

    def _denoise_view(
        self,
        engine: bpy.types.RenderEngine,
        layer: Layer,
        view: int,
        planes: dict[str, array[float]],
        size: tuple[int, int],
    ) -> None:
        key = layer.shot[0], layer.name, view
        if key not in self.sequences:
            folder = Path(tempfile.mkdtemp(prefix="lobecl-", dir=bpy.app.tempdir))
            self.sequences[key] = Sequence(folder, layer.shot)
        sequence = self.sequences[key]
        sequence.advance(layer)
        exr.write(sequence.path("noisy", layer.frame), planes, *size)
        words = [self.program, "denoise", str(sequence.path("noisy", "#"))]
        words += ["--output", str(sequence.path("clean", "#")), f"--frames={layer.frame}"]
        words += ["--keep-passes", "--compression=none", f"--quality={layer.quality}"]
        if settings.preferences().device in ("gpu", "cpu"):
            words.append(f"--device={settings.preferences().device}")
        if layer.light:
            words.append("--layers=" + ",".join(map(passes.name_in_file, layer.light)))
        if layer.wraps:
            words.append("--wrap=x")
        if len(sequence.frames) > 1:
            words += ["--temporal", f"--temporal-radius={TEMPORAL_RADIUS}"]
        for warning in command.run(words, engine.test_break):
            self.warn(engine, warning.removeprefix(f"frame {layer.frame}: "))
        clean = sequence.path("clean", layer.frame)
        exr.read_into(clean, planes, *size)
        clean.unlink()

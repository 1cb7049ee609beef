"""render.py WIDTH HEIGHT SAMPLES KIND...

Renders a small scene in Blender's module bpy, to KIND.exr in the current folder. The kinds are
`noisy`, `tick` for Cycles's Denoise, and `node` for the compositor's. Each render's seconds, on
the clock and on all cores together, go to standard error. The denoiser took what a render took more
than `noisy`.
"""

import sys
import time
from pathlib import Path

import bpy

sys.path.append(str(Path(__file__).resolve().parents[1] / "blender"))
from scenes import factory_scene, furnish  # noqa: E402


def add_denoise_node(scene):
    tree = scene.compositing_node_group = bpy.data.node_groups.new("denoise", "CompositorNodeTree")
    tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    kinds = "CompositorNodeRLayers", "CompositorNodeDenoise", "NodeGroupOutput"
    layers, denoise, output = map(tree.nodes.new, kinds)
    tree.links.new(layers.outputs["Image"], denoise.inputs["Image"])
    for guide in "Albedo", "Normal":
        tree.links.new(layers.outputs[f"Denoising {guide}"], denoise.inputs[guide])
    tree.links.new(denoise.outputs["Image"], output.inputs["Image"])


def render(size, samples, kind):
    scene = factory_scene(samples, size, is_ticked=False)
    furnish(scene)
    scene.render.engine = "CYCLES"
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.cycles.use_denoising = kind == "tick"
    scene.view_layers[0].cycles.denoising_store_passes = True
    if kind == "node":
        add_denoise_node(scene)
    wall, cpu = time.perf_counter(), time.process_time()
    bpy.ops.render.render()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{kind}: {wall:.2f} s, {cpu:.2f} s of CPU", file=sys.stderr)
    bpy.data.images["Render Result"].save_render(str(Path(f"{kind}.exr").resolve()))


if __name__ == "__main__":
    width, height, samples = map(int, sys.argv[1:4])
    for kind in sys.argv[4:]:
        render((width, height), samples, kind)

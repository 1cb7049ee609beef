"""A --keep-passes file takes the render's place in the compositor."""

import ast
import warnings

import bpy
import numpy as np
import scenes
from case import Case, oiio, read_passes

LAYERS = ["ViewLayer", "view layer", "Été"]


def compositor_of(scene):
    """Its tree, and the input that takes the finished picture."""
    if bpy.app.version < (5, 0):
        scene.use_nodes = True
        return scene.node_tree, scene.node_tree.nodes["Composite"].inputs[0]
    scene.render.compositor_device = "CPU"  # the machine may have no OpenGL
    tree = bpy.data.node_groups.new("compositor", "CompositorNodeTree")
    tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        scene.compositing_node_group = tree
    return tree, tree.nodes.new("NodeGroupOutput").inputs[0]


def image_node(tree, path):
    node = tree.nodes.new("CompositorNodeImage")
    node.image = bpy.data.images.load(str(path), check_existing=True)
    return node


def sockets_by_layer(node):
    """The layers have no list, but the refusal of an unknown one names them."""
    try:
        node.layer = "?"
    except TypeError as refusal:
        layers = ast.literal_eval(str(refusal).partition("not found in ")[2])
    sockets = []
    for node.layer in layers:
        sockets.append((node.layer, [(s.name, s.type) for s in node.outputs if s.enabled]))
    return sockets


def cryptomatte_tags(path):
    file = oiio.ImageInput.open(str(path))
    spec = file.spec()
    tags = {tag.name: tag.value for tag in spec.extra_attribs if tag.name.startswith("cryptomatte")}
    assert tags
    return tags


class Reload(Case):
    def setUp(self):
        super().setUp()
        scenes.furnish(self.scene)
        for name in LAYERS[1:]:
            self.scene.view_layers.new(name)
        for layer in self.scene.view_layers:
            layer.use_pass_cryptomatte_object = layer.use_pass_cryptomatte_material = True
            layer.use_pass_mist = layer.use_pass_uv = layer.use_pass_object_index = True
            layer.aovs.add().name = "Tint"
        self.scene.render.resolution_percentage = 50
        self.set_up_passes()
        self.tree, self.finished = compositor_of(self.scene)
        self.tree.links.new(self.tree.nodes.new("CompositorNodeRLayers").outputs[0], self.finished)

    def check_copy(self, noisy, clean):
        sockets = sockets_by_layer(image_node(self.tree, noisy))
        self.assertEqual(sockets_by_layer(image_node(self.tree, clean)), sockets)
        self.assertCountEqual(dict(sockets), [*LAYERS, "Composite"])
        for name in "Roughness", "CryptoObject00", "CryptoMaterial02", "Vector", "Tint":
            self.assertIn(name, dict(dict(sockets)["ViewLayer"]))
        before, after = read_passes(noisy), read_passes(clean)
        self.assertEqual(list(after), list(before))
        changed = [name for name in before if before[name].tobytes() != after[name].tobytes()]
        self.assertCountEqual(changed, [f"{layer}.Combined" for layer in LAYERS])
        self.assertEqual(cryptomatte_tags(clean), cryptomatte_tags(noisy))

    def test_render_and_what_the_compositor_reads_of_its_result(self):
        noisy = self.render()
        self.assertIn("Composite layer stays noisy", self.denoise())
        self.check_copy(noisy, self.still())
        node = image_node(self.tree, self.still())
        node.layer = "view layer"
        self.tree.links.new(node.outputs[0], self.finished)
        np.testing.assert_allclose(
            read_passes(self.render("composited.exr"))["Composite.Combined"],
            read_passes(self.still())["view layer.Combined"],
            atol=1e-5,
        )

    def test_frames_in_halves_and_other_layouts(self):
        settings = self.scene.render.image_settings
        settings.color_depth, settings.exr_codec = "16", "PIZ"
        if hasattr(settings, "use_exr_interleave"):
            settings.use_exr_interleave = True
        self.scene.frame_end, self.scene.lobecl.temporal = 1, False
        bpy.ops.render.render(animation=True)
        self.denoise(animation=True)
        self.check_copy(self.folder / "0001.exr", self.folder / "lobecl-frames/0001.exr")

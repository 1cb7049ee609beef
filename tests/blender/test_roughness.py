"""The roughness AOV as Cycles renders it, for each kind of material."""

import bpy
import numpy as np
import scenes
from case import Case, read_passes


def node(tree, kind, **inputs):
    """Inputs are numbers or nodes, by name or as _INDEX."""
    made = tree.nodes.new(f"ShaderNode{kind}")
    for name, value in inputs.items():
        socket = made.inputs[int(name[1:]) if name[0] == "_" else name]
        if isinstance(value, float):
            socket.default_value = value
        else:
            tree.links.new(value.outputs[0], socket)
    return made


def textured(tree):
    """0.3, by way of a texture's colour."""
    checker = node(tree, "TexChecker")
    for name in "Color1", "Color2":
        checker.inputs[name].default_value = (0.3, 0.3, 0.3, 1)
    return node(tree, "BsdfPrincipled", Roughness=checker)


def glass(tree, roughness):
    return node(tree, "BsdfGlass", Roughness=roughness)


def new_group(build):
    """`build` makes its shader from the group's input, which is a number."""
    tree = bpy.data.node_groups.new("group", "ShaderNodeTree")
    for side, kind in ("INPUT", "NodeSocketFloat"), ("OUTPUT", "NodeSocketShader"):
        if hasattr(tree, "interface"):
            tree.interface.new_socket(side, in_out=side, socket_type=kind)
        else:
            getattr(tree, f"{side.lower()}s").new(kind, side)
    shader = build(tree, tree.nodes.new("NodeGroupInput"))
    tree.links.new(shader.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    return tree


def use_group(tree, group, value):
    made = node(tree, "Group")
    made.node_tree = group
    made.inputs[0].default_value = value
    return made


def rerouted(tree):
    reroute = tree.nodes.new("NodeReroute")
    tree.links.new(glass(tree, 0.35).outputs[0], reroute.inputs[0])
    return reroute


def muted(tree):
    mix = node(tree, "MixShader", _1=glass(tree, 0.15), _2=glass(tree, 0.9))
    mix.mute = True
    return mix


def with_own_aov(tree):
    aov = node(tree, "OutputAOV", Value=0.77)
    setattr(aov, "aov_name" if hasattr(aov, "aov_name") else "name", "Roughness")
    return glass(tree, 0.1)


def count_of_everything():
    trees = [each.node_tree for each in bpy.data.materials if each.node_tree]
    sizes = [
        (len(tree.links), [len(each.outputs) for each in tree.nodes])
        for tree in [*trees, *bpy.data.node_groups]
    ]
    return sizes, len(bpy.context.view_layer.aovs)


class Roughness(Case):
    def lay_out(self, builders):
        """A tile for each, in a row that fills the picture."""
        bpy.data.objects.remove(self.scene.objects["Cube"])
        count = len(builders)
        for index, build in enumerate(builders):
            material, _ = scenes.new_material("tile")
            tree = material.node_tree
            tree.links.new(build(tree).outputs[0], tree.nodes["Material Output"].inputs["Surface"])
            scenes.add_object("plane", material, size=1, location=(index + 0.5, 0, 0))
        camera = self.scene.camera
        camera.location, camera.rotation_euler = (count / 2, 0, 5), (0, 0, 0)
        camera.data.type, camera.data.ortho_scale = "ORTHO", count
        self.scene.render.resolution_x, self.scene.render.resolution_y = 8 * count, 8

    def rendered(self):
        return read_passes(self.render())["ViewLayer.Roughness"][4, 4::8, 0]

    def test_kinds_of_material(self):
        shared = new_group(glass)
        nested = new_group(lambda tree, _: use_group(tree, shared, 0.45))
        kinds = [
            (0.25, lambda t: node(t, "BsdfPrincipled", Roughness=0.25)),
            (0.3, textured),
            (1, lambda t: node(t, "BsdfDiffuse", Roughness=0.0)),
            (1, lambda t: node(t, "Emission")),
            (0.2, lambda t: node(t, "MixShader", _1=node(t, "BsdfDiffuse"), _2=glass(t, 0.2))),
            (0.4, lambda t: node(t, "MixShader", _0=0.25, _1=textured(t), _2=glass(t, 0.7))),
            (0.5, lambda t: node(t, "AddShader", _0=glass(t, 0.8), _1=glass(t, 0.2))),
            (0.35, rerouted),
            (0.15, muted),
            (0.6, lambda t: use_group(t, shared, 0.6)),
            (0.1, lambda t: use_group(t, shared, 0.1)),
            (0.45, lambda t: use_group(t, nested, 0.0)),
            (0.77, with_own_aov),
        ]
        self.lay_out([build for _, build in kinds])
        self.scene.render.engine, self.scene.cycles.use_denoising = "CYCLES", False
        self.scene.cycles.use_animated_seed = True
        self.scene.render.dither_intensity = 0
        look = read_passes(self.render("before.png"))[""]
        self.set_up_passes()
        once = count_of_everything()
        self.set_up_passes()
        self.assertEqual(count_of_everything(), once)
        np.testing.assert_allclose(self.rendered(), [value for value, _ in kinds], atol=1e-3)
        settings = self.scene.render.image_settings
        if hasattr(settings, "media_type"):
            settings.media_type = "IMAGE"
        settings.file_format, settings.color_depth = "PNG", "8"
        np.testing.assert_allclose(read_passes(self.render("after.png"))[""], look, atol=0.005)

    def test_a_second_press_follows_edits(self):
        self.lay_out([lambda tree: glass(tree, 0.2)])
        self.set_up_passes()
        bpy.data.materials["tile"].node_tree.nodes["Glass BSDF"].inputs[1].default_value = 0.6
        self.set_up_passes()
        np.testing.assert_allclose(self.rendered(), [0.6], atol=1e-3)

    def test_linked_and_nodeless_materials_are_named_and_left(self):
        library = str(self.folder / "library.blend")
        material, _ = scenes.new_material("borrowed")
        bpy.data.libraries.write(library, {material})
        bpy.data.materials.remove(material)
        with bpy.data.libraries.load(library, link=True) as (_, wanted):
            wanted.materials = ["borrowed"]
        linked, plain = wanted.materials[0], bpy.data.materials.new("plain")
        scenes.add_object("plane", linked)
        scenes.add_object("plane", plain)
        is_nodeless = not plain.node_tree  # possible before Blender 5
        said = self.set_up_passes()
        self.assertIn("borrowed", said)
        self.assertEqual(len(linked.node_tree.nodes), 2)
        self.assertEqual(("plain" in said, not plain.node_tree), (is_nodeless, is_nodeless))

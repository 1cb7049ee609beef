"""Scenes for the tests, made from Blender's factory file with Cycles, and the tick set."""

import warnings

import bpy


def factory_scene(samples=4, size=(96, 64), is_ticked=True):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.engine, scene.cycles.samples = "CYCLES", samples
    if is_ticked:
        scene.lobecl.enabled = True
    return scene


def new_material(name):
    """A material's tree and its Principled BSDF."""
    material = bpy.data.materials["Material"].copy()
    material.name = name
    return material, material.node_tree.nodes["Principled BSDF"]


def add_object(primitive, material, **placement):
    getattr(bpy.ops.mesh, f"primitive_{primitive}_add")(**placement)
    bpy.context.object.data.materials.append(material)
    return bpy.context.object


def furnish(scene):
    """Gives the cube a chequered floor, a metal ball, soft shadows and a bright sky."""
    floor, shader = new_material("floor")
    checker = floor.node_tree.nodes.new("ShaderNodeTexChecker")
    checker.inputs["Scale"].default_value = 12
    floor.node_tree.links.new(checker.outputs["Color"], shader.inputs["Base Color"])
    add_object("plane", floor, size=30, location=(0, 0, -1))

    metal, shader = new_material("metal")
    shader.inputs["Base Color"].default_value = (0.9, 0.6, 0.2, 1)
    shader.inputs["Metallic"].default_value = 1
    shader.inputs["Roughness"].default_value = 0.3
    add_object("uv_sphere", metal, location=(1.2, 2.3, 0))
    bpy.ops.object.shade_smooth()

    bpy.data.lights["Light"].shadow_soft_size = 2
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.4, 0.5, 0.7, 1)


def choose_format(scene, file_format, **others):
    settings = scene.render.image_settings
    if hasattr(settings, "media_type"):  # since Blender 5
        kinds = {"FFMPEG": "VIDEO", "OPEN_EXR_MULTILAYER": "MULTI_LAYER_IMAGE"}
        settings.media_type = kinds.get(file_format, "IMAGE")
    for name, value in {"file_format": file_format, **others}.items():
        setattr(settings, name, value)


def composite(scene, socket):
    """The picture becomes that output of the Render Layers node, inverted."""
    if bpy.app.version < (5, 0):
        scene.use_nodes = True
        tree = scene.node_tree
        end = tree.nodes["Composite"]
    else:
        scene.render.compositor_device = "CPU"  # the machine may have no OpenGL
        tree = bpy.data.node_groups.new("compositor", "CompositorNodeTree")
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            scene.compositing_node_group = tree
        end = tree.nodes.new("NodeGroupOutput")
    layers, invert = (tree.nodes.new(f"CompositorNode{kind}") for kind in ("RLayers", "Invert"))
    tree.links.new(layers.outputs[socket], invert.inputs["Color"])
    tree.links.new(invert.outputs[0], end.inputs[0])
    return tree


def animate(scene, frames, speed=1):
    """The camera and the cube move, faster in each frame, so that forward and back differ."""
    scene.frame_end = frames
    for name, step in ("Camera", (0.05, 0.05, 0.06)), ("Cube", (0, -0.08, 0)):
        mover = scene.objects[name]
        start = mover.location.copy()
        for frame in range(frames + 2):
            way = speed * (frame + frame**2 / 4)
            mover.location = [at + way * by for at, by in zip(start, step)]
            mover.keyframe_insert("location", frame=frame)

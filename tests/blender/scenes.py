"""Scenes for the tests, made from Blender's factory file with only size and samples changed."""

import bpy


def factory_scene(samples=4, size=(96, 64)):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.cycles.samples = samples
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


def animate(scene, frames):
    """The camera and the cube move, faster in each frame, so that forward and back differ."""
    scene.frame_end = frames
    for name, step in ("Camera", (0.05, 0.05, 0.06)), ("Cube", (0, -0.08, 0)):
        mover = scene.objects[name]
        start = mover.location.copy()
        for frame in range(frames + 2):
            way = frame + frame**2 / 4
            mover.location = [at + way * by for at, by in zip(start, step)]
            mover.keyframe_insert("location", frame=frame)

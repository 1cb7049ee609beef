"""Gives materials an AOV Output that carries the roughness of their surface."""

from __future__ import annotations

from typing import Union

import bpy

AOV = "Roughness"
MATTE = 1.0
# A custom property by which a second press finds the nodes that the first made.
MARK = "lobecl"
# Others have no highlight, even where they have a roughness, as the Diffuse BSDF does.
GLOSSY_SHADERS = {
    "BSDF_ANISOTROPIC",
    "BSDF_GLASS",
    "BSDF_GLOSSY",
    "BSDF_HAIR_PRINCIPLED",
    "BSDF_METALLIC",
    "BSDF_PRINCIPLED",
    "BSDF_REFRACTION",
}

# A number, or the output that gives one. None is a shader without a highlight.
Value = Union[float, bpy.types.NodeSocket, None]


def is_editable(block: bpy.types.ID) -> bool:
    return not block.library and not block.override_library


def _link_into(socket: bpy.types.NodeSocket) -> bpy.types.NodeSocket | None:
    return next((link.from_socket for link in socket.links if not link.is_muted), None)


def _value_of(socket: bpy.types.NodeSocket) -> Value:
    return _link_into(socket) or float(socket.default_value)


def _feed(socket: bpy.types.NodeSocket, value: Value) -> None:
    links = socket.id_data.links
    for link in socket.links:
        links.remove(link)
    if isinstance(value, float):
        socket.default_value = value
    else:
        links.new(value, socket)


def _companion(node: bpy.types.Node, kind: str, key: str) -> bpy.types.Node:
    """Our node of that key, which is made below the artist's if there is none yet."""
    nodes = node.id_data.nodes
    made = next((each for each in nodes if each.get(MARK) == key), None)
    if not made:
        made = nodes.new(kind)
        made[MARK], made.label = key, "lobecl roughness"
        made.parent, made.select, made.hide = node.parent, False, True
        made.location = node.location.x, node.location.y - 180
    return made


def _of_mix(node: bpy.types.Node) -> Value:
    first, second = (_of_shader(socket) for socket in node.inputs if socket.type == "SHADER")
    if first is None or second is None:
        return second if first is None else first
    blend = _companion(node, "ShaderNodeMapRange", f"mix {node.name}")
    _feed(blend.inputs[0], _value_of(node.inputs[0]) if node.type == "MIX_SHADER" else 0.5)
    _feed(blend.inputs[3], first)
    _feed(blend.inputs[4], second)
    return blend.outputs[0]


def _of_group(output: bpy.types.NodeSocket) -> Value:
    """The group gets one more output, so that each of its users has a roughness of its own."""
    node, tree = output.node, output.node.node_tree
    if not tree or not is_editable(tree):
        given = node.inputs.get("Roughness")
        return _value_of(given) if given and given.type == "VALUE" else MATTE
    ends = [each for each in tree.nodes if each.type == "GROUP_OUTPUT" and each.is_active_output]
    inner = _of_shader(ends[0].inputs[list(node.outputs).index(output)]) if ends else None
    if inner is None:
        # A shader may just pass through the group.
        given = (_of_shader(socket) for socket in node.inputs if socket.type == "SHADER")
        return next((value for value in given if value is not None), None)
    name = f"lobecl {output.identifier}"
    if name not in node.outputs:
        if hasattr(tree, "interface"):  # since Blender 4
            tree.interface.new_socket(name, in_out="OUTPUT", socket_type="NodeSocketFloat")
        else:
            tree.outputs.new("NodeSocketFloat", name)
    _feed(ends[0].inputs[name], inner)
    return node.outputs[name]


def _of_shader(socket: bpy.types.NodeSocket) -> Value:
    """Of the shader that is plugged into this input."""
    output = _link_into(socket)
    if not output or not socket.links[0].is_valid:  # as in a loop
        return None
    node = output.node
    if node.mute:
        passed = [link.from_socket for link in node.internal_links if link.to_socket == output]
        return _of_shader(passed[0]) if passed else None
    if node.type == "REROUTE":
        return _of_shader(node.inputs[0])
    if node.type in ("MIX_SHADER", "ADD_SHADER"):
        return _of_mix(node)
    if node.type == "GROUP":
        return _of_group(output)
    return _value_of(node.inputs["Roughness"]) if node.type in GLOSSY_SHADERS else None


def _writes_aov(tree: bpy.types.NodeTree | None) -> bool:
    """By a node of the artist's. Cycles would add ours to it."""
    return tree is not None and any(
        _writes_aov(node.node_tree)
        if node.type == "GROUP"
        else node.type == "OUTPUT_AOV" and MARK not in node and _aov_of(node) == AOV
        for node in tree.nodes
    )


def _aov_of(node: bpy.types.Node) -> str:
    return str(getattr(node, "aov_name", node.name))


def _add_aov(material: bpy.types.Material) -> bool:
    """Whether the material now writes the AOV."""
    # Turning nodes on would change its look. Since Blender 5, they always are.
    tree = material.node_tree if bpy.app.version >= (5, 0) or material.use_nodes else None
    if _writes_aov(tree):
        if is_editable(material):
            for ours in [node for node in material.node_tree.nodes if node.get(MARK) == AOV]:
                material.node_tree.nodes.remove(ours)
        return True
    if not tree or not is_editable(material):
        return tree is not None and any(node.get(MARK) == AOV for node in tree.nodes)
    output = tree.get_output_node("CYCLES")
    if output:
        value = _of_shader(output.inputs["Surface"])
        aov = _companion(output, "ShaderNodeOutputAOV", AOV)
        setattr(aov, "aov_name" if hasattr(aov, "aov_name") else "name", AOV)
        _feed(aov.inputs["Value"], MATTE if value is None else value)
    return True


def add_to_materials() -> list[str]:
    """Gives the names of those that cannot have it."""
    # All that are used: instances and geometry nodes bring in materials that no slot here names.
    used = [each for each in bpy.data.materials if each.users and not each.is_grease_pencil]
    return [material.name for material in used if not _add_aov(material)]

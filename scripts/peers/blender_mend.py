"""Time joining, separating and simplifying in Blender, without drawing or undo steps.

Usage: blender_mend.py PARTS.glb SCAN.glb
"""

import sys

import bpy
from timing import report, timed

RATIO = 0.3


def load(path: str) -> None:
    """Opens a file and selects its meshes."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=path)
    bpy.ops.object.select_all(action="DESELECT")
    for item in bpy.data.objects:
        if item.type == "MESH":
            item.select_set(True)
            bpy.context.view_layer.objects.active = item
    bpy.context.view_layer.update()


def simplify() -> None:
    modifier = bpy.context.object.modifiers.new("Decimate", "DECIMATE")
    modifier.ratio = RATIO
    bpy.ops.object.modifier_apply(modifier=modifier.name)


load(sys.argv[1])
phases = {"join": timed(bpy.ops.object.join)}
phases["separate"] = timed(lambda: bpy.ops.mesh.separate(type="LOOSE"))
pieces = sum(item.type == "MESH" for item in bpy.data.objects)
load(sys.argv[2])
phases["simplify"] = timed(simplify)
report(**phases, pieces=pieces, triangles=len(bpy.context.object.data.polygons))

"""Time Blender's glTF import, default options. Usage: blender_open.py [FILE]

Without FILE, only start up.
"""

import sys

import bpy
from timing import report, timed


def load() -> None:
    bpy.ops.import_scene.gltf(filepath=sys.argv[1])
    bpy.context.view_layer.update()


bpy.ops.wm.read_factory_settings(use_empty=True)
phases = {"import": timed(load)} if len(sys.argv) > 1 else {}
report(blender=bpy.app.version_string, **phases, objects=len(bpy.data.objects))

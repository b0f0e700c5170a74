"""Time Blender's glTF, FBX, OBJ or STL import, default options. Usage: blender_open.py [FILE]

Without FILE, only start up.
"""

import sys
from pathlib import Path

import bpy
from timing import report, timed

IMPORTERS = {".fbx": bpy.ops.wm.fbx_import, ".obj": bpy.ops.wm.obj_import, ".stl": bpy.ops.wm.stl_import}


def load() -> None:
    IMPORTERS.get(Path(sys.argv[1]).suffix, bpy.ops.import_scene.gltf)(filepath=sys.argv[1])
    bpy.context.view_layer.update()


bpy.ops.wm.read_factory_settings(use_empty=True)
phases = {"import": timed(load)} if len(sys.argv) > 1 else {}
report(blender=bpy.app.version_string, **phases, objects=len(bpy.data.objects))

"""Write a glTF file in another format with Blender's exporter, default options. Usage: blender_convert.py IN OUT"""

import sys
from pathlib import Path

import bpy

EXPORTERS = {".fbx": bpy.ops.export_scene.fbx, ".obj": bpy.ops.wm.obj_export, ".stl": bpy.ops.wm.stl_export}

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=sys.argv[1])
EXPORTERS[Path(sys.argv[2]).suffix](filepath=sys.argv[2])

"""Import a glTF file into Blender, decode its images and count its triangles. Usage: blender_triangles.py FILE"""

import json
import sys

import bpy

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=sys.argv[1], disable_bone_shape=True)
if empty := [image.name for image in bpy.data.images if image.size[0] == 0]:
    sys.exit(f"Blender cannot decode {empty}")
meshes = [item.data for item in bpy.context.scene.objects if item.type == "MESH"]
print(json.dumps({"triangles": sum(len(mesh.loop_triangles) for mesh in meshes)}))

"""Time edits and picking in Blender on a city scene, without drawing or undo steps.

Usage: blender_edit.py CITY.glb
"""

import random
import sys

import bpy
from mathutils import Vector
from timing import report, timed

RAYS = 200

bpy.ops.wm.read_factory_settings(use_empty=True)
phases = {"import": timed(lambda: bpy.ops.import_scene.gltf(filepath=sys.argv[1]))}
layer = bpy.context.view_layer
layer.update()
root = bpy.data.objects["City"]
props = [o for o in bpy.data.objects if o.type == "MESH"]


def move(target: bpy.types.Object) -> None:
    target.location.x += 1
    layer.update()


def select_all() -> None:
    bpy.ops.object.select_all(action="DESELECT")
    bpy.ops.object.select_all(action="SELECT")


def translate() -> None:
    bpy.ops.transform.translate(value=(1, 0, 0))
    layer.update()


def duplicate() -> None:
    bpy.ops.object.duplicate(linked=True)
    layer.update()


def select(objects: list[bpy.types.Object]) -> None:
    bpy.ops.object.select_all(action="DESELECT")
    for item in objects:
        item.select_set(True)
    layer.update()


def cast() -> None:
    aim = rng.choice(props).matrix_world.translation + Vector((0, 0, 1))
    hits.append(bpy.context.scene.ray_cast(graph, eye, (aim - eye).normalized())[0])


rng = random.Random(1)
eye = Vector((0, -300, 200))
hits: list[bool] = []
graph = bpy.context.evaluated_depsgraph_get()
phases["first_ray"] = timed(cast)
phases["ray"] = timed(cast, RAYS)
phases["move_one"] = timed(lambda: move(props[0]), 9)
phases["move_root"] = timed(lambda: move(root), 9)
phases["select_all"] = timed(select_all, 5)
before = props[-1].matrix_world.translation.x
phases["translate_all"] = timed(translate, 3)
assert abs(props[-1].matrix_world.translation.x - before - 3) < 1e-2, "translate did not move"
select(props[:1000])
phases["duplicate_1000_linked"] = timed(duplicate)
report(**phases, rays=len(hits), hits=sum(hits), objects=len(bpy.data.objects))

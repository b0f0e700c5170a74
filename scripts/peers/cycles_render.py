"""Render a model with Cycles, and time its samples. Usage: cycles_render.py FILE OUT.png ENVIRONMENT.hdr JSON

JSON gives `size`, `fov`, `samples`, `timed_samples`, `hidden` (a pattern of names), and `eye` and `target` in radii
from the model's centre.
The environment is Blender's own courtyard, which is written to ENVIRONMENT.hdr for Maquette to use too.
"""

import json
import math
import sys
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector
from timing import report, timed

BOUNCES = 16


def light_with_courtyard(scene: bpy.types.Scene, file: str) -> None:
    courtyard = Path(bpy.utils.system_resource("DATAFILES")) / "studiolights/world/courtyard.exr"
    scene.render.image_settings.file_format = "HDR"
    bpy.data.images.load(str(courtyard)).save_render(file, scene=scene)
    scene.world = bpy.data.worlds.new("Courtyard")
    tree = scene.world.node_tree
    texture = tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image = bpy.data.images.load(file)
    tree.links.new(texture.outputs["Color"], tree.nodes["Background"].inputs["Color"])


def absorb_as_gltf_does() -> None:
    """Blender's importer absorbs 1 - colour over the attenuation distance, where glTF says -ln(colour)."""
    trees = (material.node_tree for material in bpy.data.materials if material.node_tree)
    for node in (node for tree in trees for node in tree.nodes if node.type == "VOLUME_ABSORPTION"):
        colour, density = node.inputs["Color"], node.inputs["Density"]
        absorbed = [-math.log(max(part, 1e-6)) for part in colour.default_value[:3]]
        most = max(*absorbed, 1e-6)
        colour.default_value = [*(1 - part / most for part in absorbed), 1]
        density.default_value *= most


def aim_camera(scene: bpy.types.Scene, view: dict[str, Any]) -> list[list[float]]:
    """Returns the eye and the target in glTF's axes, where Y is up."""
    meshes = [item for item in scene.objects if item.type == "MESH" and item.visible_get()]
    corners = [item.matrix_world @ Vector(corner) for item in meshes for corner in item.bound_box]
    low, high = (Vector([pick(corner[axis] for corner in corners) for axis in range(3)]) for pick in (min, max))
    radius = (high - low).length / 2
    eye, target = ((low + high) / 2 + Vector((x, -z, y)) * radius for x, y, z in (view["eye"], view["target"]))
    lens = bpy.data.cameras.new("Camera")
    lens.sensor_fit = "VERTICAL"
    lens.angle_y = math.radians(view["fov"])
    lens.clip_start = radius * 1e-3
    lens.clip_end = radius * 100
    scene.camera = bpy.data.objects.new("Camera", lens)
    scene.camera.location = eye
    scene.camera.rotation_euler = (target - eye).to_track_quat("-Z", "Y").to_euler()
    scene.collection.objects.link(scene.camera)
    return [[point.x, point.z, -point.y] for point in (eye, target)]


def render(scene: bpy.types.Scene, samples: int) -> float:
    """Returns the CPU seconds that it took."""
    scene.cycles.samples = samples
    return timed(lambda: bpy.ops.render.render(write_still=True))["cpu_s"]


def main() -> None:
    file, out, environment, text = sys.argv[1:]
    view = json.loads(text)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    light_with_courtyard(scene, environment)
    bpy.ops.import_scene.gltf(filepath=file, export_import_convert_lighting_mode="COMPAT")
    absorb_as_gltf_does()
    bpy.context.view_layer.update()
    eye, target = aim_camera(scene, view)
    for item in scene.objects:
        item.hide_render |= fnmatch(item.name, view["hidden"])

    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = view["size"]
    scene.render.film_transparent = True
    scene.render.dither_intensity = 0
    scene.render.image_settings.file_format = "PNG"
    scene.render.image_settings.color_mode = "RGBA"
    scene.render.filepath = out
    scene.view_settings.view_transform = "Khronos PBR Neutral"
    for kind in ("max", "diffuse", "glossy", "transmission", "transparent_max"):
        setattr(scene.cycles, f"{kind}_bounces", BOUNCES)
    scene.cycles.use_adaptive_sampling = False
    scene.cycles.use_denoising = False
    # The first render also loads the colour management.
    render(scene, 1)
    one = render(scene, 1)
    sampling = render(scene, 1 + view["timed_samples"]) - one
    scene.cycles.use_denoising = True
    render(scene, view["samples"])
    report(blender=bpy.app.version_string, eye=eye, target=target, one_sample_cpu_s=one, sampling_cpu_s=sampling)


main()

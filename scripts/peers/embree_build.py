"""Time Embree's BVH build and single-thread ray casts on a GLB's first primitive.

Usage: embree_build.py FILE
"""

import sys
from typing import Any

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene
from numpy.typing import NDArray
from timing import read_glb, report, timed

RAYS = 500_000
DTYPES = {5123: "<u2", 5125: "<u4", 5126: "<f4"}

doc, binary = read_glb(sys.argv[1])


def triples(index: int) -> NDArray[Any]:
    """An accessor that fills its own tightly packed buffer view, as rows of three."""
    accessor = doc["accessors"][index]
    view = doc["bufferViews"][accessor["bufferView"]]
    data = binary[view.get("byteOffset", 0) :][: view["byteLength"]]
    return np.frombuffer(data, DTYPES[accessor["componentType"]]).reshape(-1, 3).copy()


primitive = doc["meshes"][0]["primitives"][0]
positions = triples(primitive["attributes"]["POSITION"])
triangles = triples(primitive["indices"]).astype(np.int32)

# Incoherent rays: from a sphere of radius 3 towards the cube of side 1 at the origin.
rng = np.random.default_rng(1)
origins = rng.standard_normal((RAYS, 3), dtype=np.float32)
origins *= 3 / np.linalg.norm(origins, axis=1, keepdims=True)
directions = rng.random((RAYS, 3), dtype=np.float32) - 0.5 - origins
directions /= np.linalg.norm(directions, axis=1, keepdims=True)

scene = EmbreeScene()
upload = timed(lambda: TriangleMesh(scene, positions, triangles))
build = timed(lambda: scene.run(origins[:1], directions[:1]))  # The first query commits the scene.
cast = timed(lambda: scene.run(origins, directions), 3)
report(
    triangles=len(triangles),
    upload=upload,
    build=build,
    rays_per_cpu_s=round(RAYS / cast["cpu_s"]),
    rays_per_wall_s=round(RAYS / cast["wall_s"]),
    hit_share=float((scene.run(origins, directions) >= 0).mean()),
)

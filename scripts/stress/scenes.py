"""One function for each kind of scene."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from .glb import ARRAY_BUFFER, Glb
from .images import encode_png, value_noise
from .meshes import Mesh, box, cube_lattice, lathe

LIGHTS = "KHR_lights_punctual"


def grid_place(index: int, count: int, pitch: float, height: float = 0.0) -> list[float]:
    """The place of one of `count` items on a square ground grid centred on the origin."""
    side = math.ceil(math.sqrt(count))
    row, column = divmod(index, side)
    middle = (side - 1) / 2
    return [round((column - middle) * pitch, 4), height, round((row - middle) * pitch, 4)]


def yaw(angle: float) -> list[float]:
    return [0.0, round(math.sin(angle / 2), 7), 0.0, round(math.cos(angle / 2), 7)]


def add_palette(glb: Glb, rng: Generator, count: int) -> None:
    for i in range(count):
        glb.material(
            f"Material_{i}",
            baseColorFactor=[*rng.uniform(0.1, 0.9, 3).round(3).tolist(), 1.0],
            metallicFactor=float(i % 5 == 4),
            roughnessFactor=round(rng.uniform(0.25, 0.95), 3),
        )


def city(glb: Glb, rng: Generator, count: int) -> None:
    shapes, materials, lights, per_block, block_pitch = 50, 20, 64, 100, 36.0
    add_palette(glb, rng, materials)
    for i, triangles in enumerate(np.linspace(200, 2000, shapes)):
        segments = round(math.sqrt(triangles / 2))
        t = np.linspace(0, 1, round(triangles / 2 / segments))
        ripple = 0.25 * np.sin(t * rng.uniform(3, 14) + rng.uniform(0, math.tau))
        radii = (0.9 + ripple) * (1 - rng.uniform(0, 0.7) * t)
        glb.mesh(f"Shape_{i}", lathe(radii, t * rng.uniform(2, 5), segments), i % materials)

    root = glb.node("City")
    blocks = math.ceil(count / per_block)
    for i in range(blocks):
        block = glb.node(f"Block_{i}", root, translation=grid_place(i, blocks, block_pitch))
        for j in range(i * per_block, min(count, (i + 1) * per_block)):
            glb.node(
                f"Prop_{j}",
                block,
                mesh=int(rng.integers(shapes)),
                translation=grid_place(j % per_block, per_block, 3.0),
                rotation=yaw(rng.uniform(0, math.tau)),
                scale=[1.0, round(rng.uniform(0.5, 2.0), 3), 1.0],
            )

    pitch = math.ceil(math.sqrt(blocks)) * block_pitch / math.sqrt(lights)
    lamps = []
    for i in range(lights):
        name, colour = f"Light_{i}", rng.uniform(0.6, 1.0, 3).round(3).tolist()
        lamps.append({"name": name, "type": "point", "color": colour, "intensity": pitch**2})
        place = grid_place(i, lights, pitch, height=10 + pitch / 2)
        glb.node(name, root, translation=place, extensions={LIGHTS: {"light": i}})
    glb.doc.update(extensionsUsed=[LIGHTS], extensions={LIGHTS: {"lights": lamps}})


def unique(glb: Glb, rng: Generator, count: int) -> None:
    materials, steps, segments = 8, 6, 21
    add_palette(glb, rng, materials)
    root = glb.node("Assembly")
    for i in range(count):
        radii = rng.uniform(0.15, 0.9, steps).repeat(2)
        shoulders = np.cumsum([0, *rng.uniform(0.1, 0.5, steps)])
        shaft = lathe(radii, shoulders.repeat(2)[1:-1], segments)
        mesh = glb.mesh(f"PartMesh_{i}", shaft, i % materials)
        glb.node(f"Part_{i}", root, mesh=mesh, translation=grid_place(i, count, 2.5))


def scan(glb: Glb, rng: Generator, count: int) -> None:
    cells = max(1, round(math.sqrt(count / 12)))
    cube = cube_lattice(cells)
    keys = cube.positions @ (cells + 1) ** np.arange(3)
    _, first, welded = np.unique(keys, return_index=True, return_inverse=True)
    points = np.tan((cube.positions[first] / cells - 0.5) * math.pi / 2).astype(np.float32)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    radius = np.ones(len(points), dtype=np.float32)
    for frequency in np.geomspace(2, 120, 24):
        wave = (rng.standard_normal(3) * frequency).astype(np.float32)
        radius += 0.09 / frequency * np.sin((points * wave).sum(axis=1) + rng.uniform(0, math.tau))
    surface = Mesh(points * radius[:, None], welded[cube.triangles])
    material = glb.material("Clay", baseColorFactor=[0.7, 0.6, 0.5, 1.0])
    glb.node("Scan", mesh=glb.mesh("ScanMesh", surface, material))


def chain(glb: Glb, rng: Generator, count: int) -> None:
    add_palette(glb, rng, 1)
    mesh = glb.mesh("Box", box(0.2), 0)
    turn = yaw(math.tau / 200)
    link = glb.node("Link_0", mesh=mesh)
    for i in range(1, count):
        link = glb.node(f"Link_{i}", link, mesh=mesh, translation=[0.3, 0.003, 0.0], rotation=turn)


def textured(glb: Glb, rng: Generator, count: int) -> None:
    root = glb.node("Gallery")
    for i in range(count):
        shade = np.clip(1 + 0.25 * value_noise(rng, 2048), 0, 1.7)
        tint = rng.uniform(60, 145, 3).astype(np.float32)
        pixels = (shade[..., None] * tint).astype(np.uint8)
        pixels += rng.integers(0, 4, pixels.shape, dtype=np.uint8)
        view = glb.view(encode_png(pixels))
        image = glb.add("images", {"name": f"Image_{i}", "mimeType": "image/png", "bufferView": view})
        texture = glb.add("textures", {"source": image})
        material = glb.material(f"Material_{i}", baseColorTexture={"index": texture})
        mesh = glb.mesh(f"CrateMesh_{i}", box(1.0, with_uvs=True), material)
        glb.node(f"Crate_{i}", root, mesh=mesh, translation=grid_place(i, count, 1.6, height=0.5))


def crowd(glb: Glb, rng: Generator, count: int) -> None:
    joints, rings, height, phases = 32, 78, 1.8, 16
    bone = height / (joints - 1)
    add_palette(glb, rng, 1)
    heights = np.linspace(0, height, rings)
    body = lathe(0.2 + 0.06 * np.sin(heights * 7), heights, 32)
    mesh = glb.mesh("Body", body, 0)
    along = np.clip(body.positions[:, 1] / bone, 0, joints - 1)
    nearest = np.clip(along.astype(int) - 1, 0, joints - 4)[:, None] + np.arange(4)
    weights = np.exp(-((nearest - along[:, None]) ** 2))
    glb.doc["meshes"][mesh]["primitives"][0]["attributes"] |= {
        "JOINTS_0": glb.accessor(nearest.astype("<u2"), ARRAY_BUFFER),
        "WEIGHTS_0": glb.accessor((weights / weights.sum(axis=1, keepdims=True)).astype("<f4"), ARRAY_BUFFER),
    }
    binds = np.tile(np.eye(4).ravel(), (joints, 1))
    binds[:, 13] = -bone * np.arange(joints)
    inverse_binds = glb.accessor(binds.astype("<f4"), None)
    glb.doc["accessors"][inverse_binds]["type"] = "MAT4"

    seconds = np.linspace(0, 2, 31)
    times = glb.accessor(seconds.astype("<f4")[:, None], None, bounds=True)
    glb.doc["accessors"][times]["type"] = "SCALAR"
    samplers = []
    for phase in range(phases):
        half = 0.04 * np.sin(math.tau * (seconds / 2 + phase / phases))
        turns = np.stack([0 * half, 0 * half, np.sin(half), np.cos(half)], axis=1)
        samplers.append({"input": times, "output": glb.accessor(turns.astype("<f4"), None)})

    root, channels = glb.node("Crowd"), []
    for i in range(count):
        character = glb.node(f"Character_{i}", root, translation=grid_place(i, count, 1.5))
        chain = [glb.node(f"Joint_{i}_0", character)]
        for j in range(1, joints):
            chain.append(glb.node(f"Joint_{i}_{j}", chain[-1], translation=[0, bone, 0]))
        skin = glb.add("skins", {"joints": chain, "inverseBindMatrices": inverse_binds})
        glb.node(f"Body_{i}", character, mesh=mesh, skin=skin)
        for j, joint in enumerate(chain):
            channels.append({"sampler": (i + j // 2) % phases, "target": {"node": joint, "path": "rotation"}})
    glb.add("animations", {"name": "Sway", "samplers": samplers, "channels": channels})


KINDS: dict[str, Callable[[Glb, Generator, int], None]] = {
    build.__name__: build for build in (city, unique, scan, chain, textured, crowd)
}

"""Nodes and materials, and the GLB file that holds them. Equal data is stored once."""

from __future__ import annotations

import json
import struct
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .mesh import Array, Mesh, Vector, quaternion

Json = dict[str, Any]

LIGHTS = "KHR_lights_punctual"
VERTICES, INDICES = 34962, 34963
UNSIGNED_SHORT, FLOAT = 5123, 5126


def linear(colour: str) -> list[float]:
    """The linear RGB of an sRGB colour such as "ffcc00"."""
    encoded = [byte / 255 for byte in bytes.fromhex(colour)]
    return [round(value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4, 4) for value in encoded]


@dataclass(eq=False)
class Material:
    name: str
    colour: str = "ffffff"
    roughness: float = 0.7
    metallic: float = 0
    jpeg: bytes | None = None
    more: Json = field(default_factory=dict)


@dataclass
class Node:
    name: str
    parts: dict[Material, Mesh] = field(default_factory=dict)
    children: list[Node] = field(default_factory=list)
    at: Vector = (0, 0, 0)
    turn: Vector = (0, 0, 0)
    scale: Vector = (1, 1, 1)
    light: Json | None = None
    camera: Json | None = None

    def placed(self, x: float, y: float, z: float, heading: float = 0) -> Node:
        self.at, self.turn = (x, y, z), (0, heading, 0)
        return self


class Writer:
    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = {}
        self.binary = bytearray()
        self.offsets: dict[bytes, int] = {}
        self.extensions: set[str] = set()

    def glb(self, name: str, roots: list[Node]) -> bytes:
        scene = {"name": name, "nodes": [self.node(root) for root in roots]}
        document = {
            "asset": {"version": "2.0", "generator": "Maquette", "copyright": "The Maquette contributors"},
            "extensionsUsed": sorted(self.extensions),
            "extensions": {LIGHTS: {"lights": self.lists.pop("lights")}},
            "scene": 0,
            "scenes": [scene],
            "buffers": [{"byteLength": len(self.binary)}],
            **self.lists,
        }
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.binary)) + chunks + self.binary

    def node(self, node: Node) -> int:
        entry: Json = {"name": node.name}
        nodes = self.lists.setdefault("nodes", [])
        index = len(nodes)
        nodes.append(entry)
        if any(node.at):
            entry["translation"] = np.round(node.at, 3).tolist()
        if any(node.turn):
            entry["rotation"] = quaternion(*node.turn).round(9).tolist()
        if tuple(node.scale) != (1, 1, 1):
            entry["scale"] = np.round(node.scale, 2).tolist()
        if node.parts:
            primitives = [self.primitive(material, mesh) for material, mesh in node.parts.items()]
            entry["mesh"] = self.intern("meshes", {"name": node.name.rstrip(" 0123456789"), "primitives": primitives})
        if node.light:
            entry["extensions"] = {LIGHTS: {"light": self.intern("lights", {"name": node.name, **node.light})}}
            self.extensions.add(LIGHTS)
        if node.camera:
            entry["camera"] = self.intern("cameras", {"name": node.name, **node.camera})
        if node.children:
            entry["children"] = [self.node(child) for child in node.children]
        return index

    def primitive(self, material: Material, mesh: Mesh) -> Json:
        arrays = {"POSITION": mesh.positions, "NORMAL": mesh.normals, "TEXCOORD_0": mesh.uvs}
        attributes = {name: self.attribute(values) for name, values in arrays.items() if values is not None}
        view = self.view(mesh.triangles.astype("<u2").tobytes(), target=INDICES)
        indices = {"bufferView": view, "componentType": UNSIGNED_SHORT, "count": mesh.triangles.size, "type": "SCALAR"}
        return {
            "attributes": attributes,
            "indices": self.intern("accessors", indices),
            "material": self.material(material),
        }

    def attribute(self, exact: Array) -> int:
        values = exact.astype("<f4")
        count, width = values.shape
        view = self.view(values.tobytes(), target=VERTICES)
        accessor = {"bufferView": view, "componentType": FLOAT, "count": count, "type": f"VEC{width}"}
        return self.intern("accessors", {**accessor, "min": values.min(0).tolist(), "max": values.max(0).tolist()})

    def material(self, material: Material) -> int:
        pbr: Json = {
            "baseColorFactor": [*linear(material.colour), 1],
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        }
        if material.jpeg:
            image = {"name": material.name, "mimeType": "image/jpeg", "bufferView": self.view(material.jpeg)}
            pbr["baseColorTexture"] = {"index": self.intern("textures", {"source": self.intern("images", image)})}
        self.extensions.update(material.more.get("extensions", {}))
        return self.intern("materials", {"name": material.name, "pbrMetallicRoughness": pbr, **material.more})

    def view(self, data: bytes, **fields: int) -> int:
        if data not in self.offsets:
            self.offsets[data] = len(self.binary)
            self.binary += data + bytes(-len(data) % 4)
        view = {"buffer": 0, "byteOffset": self.offsets[data], "byteLength": len(data), **fields}
        return self.intern("bufferViews", view)

    def intern(self, name: str, entry: Json) -> int:
        entries = self.lists.setdefault(name, [])
        if entry not in entries:
            entries.append(entry)
        return entries.index(entry)

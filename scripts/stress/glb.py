"""A GLB writer for numpy arrays."""

import json
import struct
from pathlib import Path
from typing import Any

from .meshes import Array, Mesh, vertex_normals

Json = dict[str, Any]

ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER = 34962, 34963
COMPONENT_TYPES = {"uint16": 5123, "uint32": 5125, "float32": 5126}


class Glb:
    """A glTF document and its binary chunk, built by appending."""

    def __init__(self) -> None:
        self.doc: Json = {"asset": {"version": "2.0", "generator": "make_scene.py"}}
        self.binary = bytearray()

    def add(self, array: str, item: Json) -> int:
        items = self.doc.setdefault(array, [])
        items.append(item)
        return len(items) - 1

    def view(self, data: bytes, **fields: int) -> int:
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **fields}
        self.binary += data
        self.binary += bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def accessor(self, values: Array, target: int | None, bounds: bool = False) -> int:
        accessor: Json = {
            "bufferView": self.view(values.tobytes(), **({} if target is None else {"target": target})),
            "componentType": COMPONENT_TYPES[values.dtype.name],
            "count": len(values),
            "type": "SCALAR" if values.ndim == 1 else f"VEC{values.shape[1]}",
        }
        if bounds:
            accessor.update(min=values.min(axis=0).tolist(), max=values.max(axis=0).tolist())
        return self.add("accessors", accessor)

    def mesh(self, name: str, mesh: Mesh, material: int) -> int:
        attributes = {
            "POSITION": self.accessor(mesh.positions.astype("<f4"), ARRAY_BUFFER, bounds=True),
            "NORMAL": self.accessor(vertex_normals(mesh).astype("<f4"), ARRAY_BUFFER),
        }
        if mesh.uvs is not None:
            attributes["TEXCOORD_0"] = self.accessor(mesh.uvs.astype("<f4"), ARRAY_BUFFER)
        index_type = "<u2" if len(mesh.positions) < 0xFFFF else "<u4"
        indices = self.accessor(mesh.triangles.astype(index_type).ravel(), ELEMENT_ARRAY_BUFFER)
        primitive = {"attributes": attributes, "indices": indices, "material": material}
        return self.add("meshes", {"name": name, "primitives": [primitive]})

    def material(self, name: str, **pbr: object) -> int:
        pbr = {"metallicFactor": 0.0, "roughnessFactor": 0.7, **pbr}
        return self.add("materials", {"name": name, "pbrMetallicRoughness": pbr})

    def node(self, name: str, parent: int | None = None, **fields: object) -> int:
        index = self.add("nodes", {"name": name, **fields})
        if parent is not None:
            self.doc["nodes"][parent].setdefault("children", []).append(index)
        return index

    def write(self, path: Path) -> None:
        """Write the file, with node 0 as the scene's only root."""
        doc = {
            **self.doc,
            "scene": 0,
            "scenes": [{"name": "Scene", "nodes": [0]}],
            "buffers": [{"byteLength": len(self.binary)}],
        }
        text = json.dumps(doc, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        with path.open("wb") as out:
            out.write(struct.pack("<4sII", b"glTF", 2, 28 + len(text) + len(self.binary)))
            out.write(struct.pack("<I4s", len(text), b"JSON") + text)
            out.write(struct.pack("<I4s", len(self.binary), b"BIN\0"))
            out.write(self.binary)

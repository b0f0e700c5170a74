"""Triangle meshes, and the few operations that place and combine them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Vector = Sequence[float]


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)
    return scaled


def quaternion(x: float = 0, y: float = 0, z: float = 0) -> Array:
    """The rotation about Z, then X, then Y, as xyzw."""
    halves = np.radians([x, y, z]) / 2
    (sx, sy, sz), (cx, cy, cz) = np.sin(halves), np.cos(halves)
    vector = [cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz, cy * cx * sz - sy * sx * cz]
    return np.array([*vector, cy * cx * cz + sy * sx * sz])


@dataclass(frozen=True)
class Mesh:
    positions: Array
    normals: Array
    triangles: Array
    uvs: Array | None = None

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> Mesh:
        return replace(self, positions=self.positions + np.array([x, y, z]))

    def turned(self, x: float = 0, y: float = 0, z: float = 0) -> Mesh:
        rotation = quaternion(x, y, z)

        def turn(vectors: Array) -> Array:
            turned: Array = vectors + 2 * np.cross(
                rotation[:3], np.cross(rotation[:3], vectors) + rotation[3] * vectors
            )
            return turned

        return replace(self, positions=turn(self.positions), normals=turn(self.normals))

    def scaled(self, x: float, y: float, z: float) -> Mesh:
        factors = np.array([x, y, z])
        return replace(self, positions=self.positions * factors, normals=unit(self.normals / factors))

    def mapped(self, across: Vector, down: Vector) -> Mesh:
        """Projects a texture, centred on the origin, whose full width and height are these vectors."""
        axes = np.array([across, down])
        return replace(self, uvs=self.positions @ axes.T / (axes**2).sum(axis=1) + 0.5)


def join(*meshes: Mesh) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.positions) for mesh in meshes[:-1]])
    return Mesh(
        np.vstack([mesh.positions for mesh in meshes]),
        np.vstack([mesh.normals for mesh in meshes]),
        np.vstack([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=True)]),
    )


def surface(rows: ArrayLike) -> Mesh:
    """A smooth sheet through a grid of points, welded wherever they meet.

    Seen from its front, the points of a row run left to right and the rows run upwards.
    """
    grid = np.asarray(rows, dtype=float)
    positions, welded = np.unique(grid.reshape(-1, 3).round(6) + 0.0, axis=0, return_inverse=True)
    ids = welded.reshape(grid.shape[:2])
    a, b, c, d = ids[:-1, :-1], ids[:-1, 1:], ids[1:, 1:], ids[1:, :-1]
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    corners = positions[triangles]
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals = np.zeros_like(positions)
    np.add.at(normals, triangles, areas[:, None])
    normals[~normals.any(axis=1)] = (0, 1, 0)
    return Mesh(positions, unit(normals), triangles[areas.any(axis=1)])

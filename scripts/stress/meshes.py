"""The meshes of the stress scenes."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Mesh(NamedTuple):
    positions: Array
    triangles: Array
    uvs: Array | None = None


def vertex_normals(mesh: Mesh) -> Array:
    """Area-weighted unit normals."""
    a, b, c = (mesh.positions[mesh.triangles[:, k]] for k in range(3))
    faces = np.cross(b - a, c - a)
    corners, count = mesh.triangles.ravel(), len(mesh.positions)
    sums = np.stack([np.bincount(corners, faces[:, k].repeat(3), count) for k in range(3)], axis=1)
    return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))


def grid_triangles(ids: Array) -> Array:
    """Two triangles for each cell of a 2D array of vertex indices."""
    a, b, c, d = ids[:-1, :-1], ids[1:, :-1], ids[1:, 1:], ids[:-1, 1:]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def lathe(radii: Array, heights: Array, segments: int) -> Mesh:
    """A capped solid of revolution about Y, of 2 * len(radii) * segments triangles."""
    angles = np.arange(segments) * math.tau / segments
    x, z = np.outer(radii, np.cos(angles)), np.outer(radii, np.sin(angles))
    rings = np.stack([x.ravel(), heights.repeat(segments), z.ravel()], axis=1)
    ids = np.arange(len(rings)).reshape(-1, segments)
    ids = np.hstack([ids, ids[:, :1]])
    bottom = np.stack([np.full(segments, len(rings)), ids[0, :-1], ids[0, 1:]], axis=1)
    top = np.stack([np.full(segments, len(rings) + 1), ids[-1, 1:], ids[-1, :-1]], axis=1)
    poles = [[0, heights[0], 0], [0, heights[-1], 0]]
    return Mesh(np.vstack([rings, poles]), np.vstack([grid_triangles(ids), bottom, top]))


def cube_lattice(cells: int) -> Mesh:
    """The six unwelded faces of the cube 0..cells, with a vertex at every integer point."""
    u, v = (axis.ravel() for axis in np.indices((cells + 1, cells + 1)))
    face = grid_triangles(np.arange(len(u)).reshape(cells + 1, cells + 1))
    points, triangles = [], []
    for side in range(6):
        axis, far = divmod(side, 2)
        columns = [u, v, np.full_like(u, cells)] if far else [v, u, np.zeros_like(u)]
        points.append(np.roll(np.stack(columns, axis=1), axis, axis=1))
        triangles.append(face + side * len(u))
    return Mesh(np.vstack(points), np.vstack(triangles))


def box(size: float, with_uvs: bool = False) -> Mesh:
    cube = cube_lattice(1)
    uvs = np.tile([[0, 1], [0, 0], [1, 1], [1, 0]], (6, 1)) if with_uvs else None
    return Mesh((cube.positions - 0.5) * size, cube.triangles, uvs)

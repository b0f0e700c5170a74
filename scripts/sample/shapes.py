"""Bevelled and rounded solids."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from .mesh import Array, Mesh, Vector, join, surface, unit


def box(width: float, height: float, depth: float, bevel: float = 0.008) -> Mesh:
    """A box round the origin, with flat faces and rounded edges."""
    inner = np.array([width, height, depth]) / 2 - bevel
    steps = 1 if bevel < 0.02 else 4
    quarter = np.linspace(0, np.pi / 2, steps + 1)
    around = np.concatenate([quarter + turn * np.pi / 2 for turn in range(4)] + [[0]])
    upward = np.concatenate([quarter - np.pi / 2, quarter])
    sides = np.repeat([[1, 0, 1], [1, 0, -1], [-1, 0, -1], [-1, 0, 1], [1, 0, 1]], [steps + 1] * 4 + [1], axis=0)
    levels = np.repeat([[0, -1, 0], [0, 1, 0]], steps + 1, axis=0)
    rings = (sides + levels[:, None]) * inner + _directions(around, upward) * bevel
    caps = np.broadcast_to(np.array([0, height / 2, 0]), rings[:1].shape)
    mesh = surface(np.concatenate([-caps, rings, caps]))
    return Mesh(mesh.positions, unit(mesh.positions - mesh.positions.clip(-inner, inner)), mesh.triangles)


def cushion(width: float, height: float, depth: float, squareness: float = 4, detail: int = 24) -> Mesh:
    """A superellipsoid: an ellipsoid at a squareness of 2, and ever more like a box above that."""
    directions = _directions(np.linspace(0, 2 * np.pi, detail + 1), np.linspace(-np.pi / 2, np.pi / 2, detail // 2 + 1))
    radii = (np.abs(directions) ** squareness).sum(axis=-1, keepdims=True) ** (-1 / squareness)
    return surface(directions * radii * np.array([width, height, depth]) / 2)


def ball(width: float, height: float | None = None, depth: float | None = None) -> Mesh:
    return cushion(width, height or width, depth or width, squareness=2, detail=20 if width > 0.08 else 10)


def lathe(profile: ArrayLike, segments: int = 24) -> Mesh:
    """Turns (radius, height) points, given from the bottom outwards and up, about Y."""
    radii, heights = np.asarray(profile).T
    circle = _directions(np.linspace(0, 2 * np.pi, segments + 1), np.zeros(1))
    return surface(circle * radii[:, None, None] + heights[:, None, None] * np.array([0, 1, 0]))


def disc(radius: float, height: float, segments: int = 32) -> Mesh:
    """A cylinder with soft edges that stands on the origin."""
    outline = [(0, 0), (radius, 0), (radius, height), (0, height)]
    return lathe(filleted(outline, min(radius, height) / 3), segments)


def tube(path: ArrayLike, radius: ArrayLike, sides: int = 8) -> Mesh:
    """A rod along a path, with one radius or one for each point, and domed ends."""
    points = np.asarray(path, dtype=float)
    radii = np.broadcast_to(np.asarray(radius), len(points))
    tangents = unit(np.gradient(points, axis=0))
    angles = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    across, rings = np.array([0.36, 0.48, 0.8]), []
    for point, tangent, size in zip(points, tangents, radii, strict=True):
        across = unit(across - tangent * (across @ tangent))
        rings.append(point + size * (np.cos(angles) * across + np.sin(angles) * np.cross(tangent, across)))
    start, end = points[0] - tangents[0] * radii[0] / 2, points[-1] + tangents[-1] * radii[-1] / 2
    return surface([np.tile(start, (sides + 1, 1)), *rings, np.tile(end, (sides + 1, 1))])


def slab(xs: ArrayLike, bottom: ArrayLike, top: ArrayLike, depth: float) -> Mesh:
    """The area between two curves of X, from Z = 0 back to -depth, with sharp edges."""
    x, low, high = np.broadcast_arrays(np.asarray(xs), np.asarray(bottom), np.asarray(top))
    section = [(low, 0), (high, 0), (high, -depth), (low, -depth)]
    rails = np.array([np.stack([x, y, np.full(len(x), z)], axis=1) for y, z in section])
    faces = [rails[[side, (side + 1) % 4]] for side in range(4)]
    return join(*map(surface, [*faces, rails[[[3, 0], [2, 1]], 0], rails[[[0, 3], [1, 2]], -1]]))


def curve(controls: Sequence[Vector], count: int = 10) -> Array:
    """Points along a Bézier curve."""
    share = np.linspace(0, 1, count)[:, None]
    points = [np.asarray(control, dtype=float) for control in controls]
    while len(points) > 1:
        points = [start + (end - start) * share for start, end in pairwise(points)]
    return points[0]


def filleted(corners: Sequence[Vector], radius: float, count: int = 3) -> Array:
    """A polyline with its corners rounded."""
    points = np.asarray(corners, dtype=float)
    arcs = [
        curve([corner + unit(before - corner) * radius, corner, corner + unit(after - corner) * radius], count)
        for before, corner, after in zip(points, points[1:], points[2:], strict=False)
    ]
    return np.vstack([points[0], *arcs, points[-1]])


def _directions(around: Array, upward: Array) -> Array:
    longitude, latitude = np.meshgrid(around, upward)
    return np.stack([np.sin(longitude) * np.cos(latitude), np.sin(latitude), np.cos(longitude) * np.cos(latitude)], -1)

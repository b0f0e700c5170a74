"""The floor, two walls and a window. The walls' inner faces are at X = -HALF and Z = -HALF."""

import numpy as np

from . import palette
from .gltf import Node
from .mesh import Mesh, join, surface
from .shapes import ball, box, slab, tube

HALF, HEIGHT, THICKNESS = 1.6, 2.45, 0.12
BASE_HEIGHT = 0.2
DADO = 0.8
WINDOW_X, WINDOW_RADIUS, SILL, SPRING = 0.45, 0.48, 0.86, 1.66


def room() -> Node:
    side = 2 * HALF + THICKNESS
    centre = (-THICKNESS / 2, -THICKNESS / 2)
    base = Node("Base", {palette.WALNUT: box(side + 0.14, BASE_HEIGHT - 0.05, side + 0.14, 0.03).moved(y=0.075)})
    boards = box(side + 0.02, 0.06, side + 0.02, 0.012).moved(y=-0.03).mapped((side, 0, 0), (0, 0, side))
    return Node(
        "Room",
        children=[
            base.placed(centre[0], -BASE_HEIGHT, centre[1]),
            Node("Floor", {palette.FLOORBOARDS: boards}).placed(centre[0], 0, centre[1]),
            _wall("Side wall", slab([-HALF, HALF], 0, HEIGHT, THICKNESS), 0).placed(-HALF, 0, 0, 90),
            _window_wall().placed(0, 0, -HALF),
        ],
    )


def _wall(name: str, plaster: Mesh, overhang: float) -> Node:
    """Adds panelling and a coping, which reaches `overhang` past the left end."""
    length = 2 * HALF
    panelling = join(
        box(length, DADO, 0.016, 0.004).moved(0, DADO / 2, 0.008),
        box(length + 0.004, 0.13, 0.044).moved(0, 0.065, 0.022),
        box(length + 0.004, 0.07, 0.036).moved(0, DADO - 0.035, 0.018),
        box(length + 0.01, 0.026, 0.056).moved(0, DADO + 0.012, 0.028),
        *(box(0.06, DADO - 0.02, 0.03, 0.005).moved(x, DADO / 2, 0.015) for x in np.linspace(-1.565, 1.565, 9)),
    )
    coping = box(length + 0.02 + overhang, 0.05 + overhang / 100, THICKNESS + 0.04, 0.012)
    coping = coping.moved(-overhang / 2, HEIGHT + 0.02, -THICKNESS / 2)
    return Node(name, {palette.PLASTER: plaster, palette.PANELLING: panelling, palette.TRIM: coping})


def _window_wall() -> Node:
    angles = np.linspace(np.pi, 0, 25)
    left, right = WINDOW_X - WINDOW_RADIUS, WINDOW_X + WINDOW_RADIUS
    plaster = join(
        slab([-HALF - THICKNESS, left], 0, HEIGHT, THICKNESS),
        slab([right, HALF], 0, HEIGHT, THICKNESS),
        slab([left, right], 0, SILL, THICKNESS),
        slab(WINDOW_X + WINDOW_RADIUS * np.cos(angles), SPRING + WINDOW_RADIUS * np.sin(angles), HEIGHT, THICKNESS),
    )
    wall = _wall("Window wall", plaster, THICKNESS + 0.012)
    wall.children = [_window().placed(WINDOW_X, SILL, 0), _curtains().placed(WINDOW_X, 2.28, 0.11)]
    return wall


def _window() -> Node:
    spring = SPRING - SILL

    def arch(radius: float, foot: float) -> list[tuple[float, float, float]]:
        bow = [(radius * np.cos(angle), spring + radius * np.sin(angle), 0) for angle in np.linspace(0, np.pi, 21)]
        return [(radius, foot, 0), *bow, (-radius, foot, 0)]

    spoke = box(0.022, WINDOW_RADIUS - 0.19, 0.03, 0.005).moved(y=(WINDOW_RADIUS + 0.19) / 2)
    bars = join(
        tube(arch(0.19, spring - 0.01), 0.013, 6),
        box(0.03, spring, 0.036).moved(y=spring / 2),
        *(box(2 * WINDOW_RADIUS, 0.03, 0.034).moved(y=y) for y in (spring / 2, spring)),
        *(spoke.turned(z=angle).moved(y=spring) for angle in (-45, 0, 45)),
    )
    frame = join(
        tube(arch(WINDOW_RADIUS, 0), 0.036).scaled(1, 1, 2.3).moved(z=-THICKNESS / 2),
        box(2 * WINDOW_RADIUS + 0.16, 0.045, 0.32, 0.012).moved(z=0.02),
        bars.moved(z=-THICKNESS / 2),
    )
    outline, height = np.array(arch(WINDOW_RADIUS, 0)), spring + WINDOW_RADIUS
    pane = surface([outline, np.tile((0, 0.01, 0), (len(outline), 1))]).moved(y=-height / 2)
    pane = pane.mapped((2 * WINDOW_RADIUS, 0, 0), (0, -height, 0)).moved(0, height / 2, 0.02 - THICKNESS)
    return Node("Window", {palette.TRIM: frame}, [Node("View", {palette.VIEW: pane})])


def _curtains() -> Node:
    across, height = np.meshgrid(np.linspace(-0.5, 0.5, 33), np.linspace(0, 1, 5))
    folds = np.sin(across * 8 * np.pi + height) * (0.034 - 0.012 * height)
    cloth = surface(np.stack([across * (0.36 - 0.06 * height**2), (height - 1) * 1.85 - 0.01, folds], axis=-1))
    rail = join(
        tube([(-0.95, 0, 0), (0.95, 0, 0)], 0.013),
        *(ball(0.06).moved(x) for x in (-0.96, 0.96)),
        *(tube([(x, 0, 0), (x, 0, -0.11)], 0.009) for x in (-0.91, 0.91)),
    )
    curtains = [Node(f"Curtain {n}", {palette.CURTAIN: cloth}, at=(x, 0, 0)) for n, x in ((1, -0.73), (2, 0.73))]
    return Node("Curtain rail", {palette.BRASS: rail}, curtains)

"""Arranges the scene and writes it to the file named by the one argument."""

import sys
from pathlib import Path

from . import furniture, props
from .gltf import Node, Writer, linear
from .room import BASE_HEIGHT, HALF, SILL, room

ON_RUG, ON_SILL = 0.016, SILL + 0.022


def scene() -> list[Node]:
    furnishings = [
        furniture.rug().placed(0.25, 0, 0.3),
        furniture.armchair().placed(-0.12, ON_RUG, -0.42, 22),
        furniture.footstool().placed(0.2, ON_RUG, 0.52),
        furniture.side_table().placed(0.78, 0, -0.5),
        furniture.floor_lamp().placed(-1.05, 0, -1.08),
        furniture.bookcase().placed(0.23 - HALF, 0, 0.82, 90),
        furniture.picture().placed(-HALF, 1.62, -0.5, 90),
        props.basket().placed(-0.92, 0, -0.28),
    ]
    life = [
        props.rubber_plant().placed(1.27, 0, -1.0),
        props.succulent("Succulent 1").placed(0.22, ON_SILL, 0.09 - HALF),
        props.succulent("Succulent 2").placed(0.72, ON_SILL, 0.09 - HALF, 70),
        props.cat().placed(0.85, ON_RUG, 0.72, 30),
    ]
    groups = [room(), Node("Furniture", children=furnishings), Node("Plants and pets", children=life)]
    sun = {"type": "directional", "color": linear("fff0dc"), "intensity": 1.8}
    lens = {"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}
    return [
        Node("Reading corner", children=groups, at=(0, BASE_HEIGHT, 0)),
        Node("Sun", at=(1.5, 2.9, 0.2), turn=(-40, 68, 0), light=sun),
        Node("Camera", at=(5.6, 4.7, 7.2), turn=(-21, 38, 0), camera=lens),
    ]


Path(sys.argv[1]).write_bytes(Writer().glb("Reading corner", scene()))

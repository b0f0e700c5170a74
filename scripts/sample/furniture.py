"""The furniture. Each piece stands on its origin and faces +Z."""

from . import palette, props
from .gltf import Node, linear
from .mesh import Mesh, join
from .shapes import ball, box, cushion, disc, filleted, lathe, tube


def armchair() -> Node:
    arm = join(box(0.14, 0.36, 0.72, 0.05).moved(y=0.38), cushion(0.19, 0.15, 0.78).moved(y=0.56))
    back = join(box(0.8, 0.84, 0.17, 0.08).moved(y=0.42), cushion(0.66, 0.58, 0.2, 4).moved(0, 0.52, 0.09))
    buttons = join(*(ball(0.03, 0.03, 0.016).moved(x, y, 0.188) for x in (-0.14, 0, 0.14) for y in (0.52, 0.65)))
    body = join(
        box(0.78, 0.15, 0.72, 0.04).moved(y=0.265),
        cushion(0.64, 0.17, 0.68, 5).moved(0, 0.405, 0.06),
        *(arm.turned(z=-side * 4).moved(side * 0.35) for side in (-1, 1)),
        join(back, buttons).turned(x=-11).moved(0, 0.22, -0.27),
    )
    pillow = Node("Pillow", {palette.WOOL: cushion(0.34, 0.32, 0.13, 3.4)}, at=(0.12, 0.63, -0.06), turn=(-24, -18, 6))
    return Node("Armchair", {palette.VELVET: body, palette.WALNUT: _legs(4, 0.41, 0.22, 0.03)}, [pillow])


def footstool() -> Node:
    top = lathe(filleted([(0, 0.15), (0.24, 0.15), (0.25, 0.34), (0, 0.355)], 0.07, 5), 28)
    parts = {palette.WOOL: top, palette.WALNUT: _legs(3, 0.16, 0.17, 0.025)}
    return Node("Footstool", parts, [props.open_book().placed(0, 0.358, 0, 40)])


def side_table() -> Node:
    rim = lathe(filleted([(0.265, 0.5), (0.29, 0.5), (0.29, 0.53), (0.265, 0.53), (0.265, 0.5)], 0.006, 2), 36)
    frame = join(rim, _legs(3, 0.27, 0.51, 0.012))
    parts = {palette.BRASS: frame, palette.GLASS: disc(0.268, 0.014, 36).moved(y=0.516)}
    on_top = [props.mug().placed(0.1, 0.53, 0.11, 20), props.vase().placed(-0.07, 0.53, -0.08)]
    return Node("Side table", parts, on_top)


def floor_lamp() -> Node:
    stand = join(disc(0.17, 0.03), tube([(0, 0.02, 0), (0, 1.5, 0)], 0.013), ball(0.05).moved(y=0.9))
    spokes = join(*(tube([(0, 1.5, 0), (0, 1.72, 0.15)], 0.004, 5).turned(y=angle) for angle in (0, 120, 240)))
    shade = Node("Lampshade", {palette.LAMPSHADE: lathe([(0.26, -0.17), (0.155, 0.17)], 40)}, at=(0, 1.56, 0))
    bulb = Node("Lamp light", at=(0, 1.55, 0), light={"type": "point", "color": linear("ffc98a"), "intensity": 0.75})
    return Node("Floor lamp", {palette.BRASS: join(stand, spokes)}, [shade, bulb])


def bookcase() -> Node:
    width, depth, levels = 1.16, 0.32, [0.14, 0.54, 0.94, 1.34, 1.74]
    case = join(
        *(box(0.036, 1.74, depth).moved(side * width / 2, 0.87) for side in (-1, 1)),
        *(box(width, 0.03, depth - 0.014).moved(y=level - 0.015) for level in levels[:-1]),
        box(width + 0.08, 0.04, depth + 0.04, 0.012).moved(y=levels[-1]),
        box(width, 1.62, 0.012, 0.003).moved(0, 0.92, 0.01 - depth / 2),
    )
    shelves = props.Shelver()
    contents = [
        shelves.row("Atlases", 9).placed(-0.55, levels[0], 0.02),
        shelves.pile("Journals", 4).placed(0.36, levels[0], 0.02),
        shelves.row("Novels", 12).placed(-0.15, levels[1], 0.02),
        props.jar("Jar 1").placed(-0.38, levels[1], 0.03),
        shelves.row("Poetry", 10).placed(-0.55, levels[2], 0.02),
        props.clock().placed(0.36, levels[2], 0.04, 8),
        shelves.pile("Sketchbooks", 3).placed(-0.36, levels[3], 0.02),
        shelves.row("Histories", 10).placed(-0.05, levels[3], 0.02),
        props.ivy().placed(-0.34, levels[4] + 0.02, 0.04),
        props.globe().placed(0.3, levels[4] + 0.02, 0),
    ]
    return Node("Bookcase", {palette.OAK: case}, contents)


def rug() -> Node:
    return Node("Rug", {palette.RUG: disc(1.05, 0.016, 64).mapped((2.1, 0, 0), (0, 0, 2.1))})


def picture() -> Node:
    width, height = 0.5, 0.64
    frame = join(
        *(box(0.03, height + 0.03, 0.036, 0.005).moved(side * width / 2, 0, 0.018) for side in (-1, 1)),
        *(box(width, 0.03, 0.035, 0.005).moved(0, side * height / 2, 0.018) for side in (-1, 1)),
    )
    sheet = box(width, height, 0.01, 0.002).moved(z=0.012).mapped((width, 0, 0), (0, -height, 0))
    return Node("Picture", {palette.WALNUT: frame, palette.PRINT: sheet})


def _legs(count: int, spread: float, height: float, radius: float) -> Mesh:
    leg = tube([(0, radius * 0.35, spread + height * 0.14), (0, height, spread)], [radius * 0.65, radius], 10)
    return join(*(leg.turned(y=(index + 0.5) * 360 / count) for index in range(count)))

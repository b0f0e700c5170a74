"""Books, plants, ornaments and the cat. Each stands on its origin and faces +Z."""

import numpy as np

from . import palette
from .gltf import Material, Node
from .mesh import Mesh, Vector, join, surface
from .shapes import ball, box, curve, disc, filleted, lathe, slab, tube

BOOK_WIDTH, BOOK_HEIGHT, BOOK_DEPTH = 0.05, 0.27, 0.2


class Shelver:
    """Makes numbered books of varied size and colour, all from one shape."""

    def __init__(self) -> None:
        self.random = np.random.default_rng(11)
        self.count = 0
        self.colour = 0

    def row(self, name: str, count: int) -> Node:
        books, x = [], 0.0
        for _ in range(count):
            book = self._book()
            width = BOOK_WIDTH * book.scale[0]
            books.append(book.placed(x + width / 2, 0, self.random.uniform(-0.012, 0.012)))
            x += width + 0.002
        return Node(name, children=books)

    def pile(self, name: str, count: int) -> Node:
        books, y = [self._book() for _ in range(count)], 0.0
        for book in books:
            width = BOOK_WIDTH * book.scale[0]
            book.at = (BOOK_HEIGHT * book.scale[1] / 2, y + width / 2, 0)
            book.turn = (0, int(self.random.integers(-8, 9)), 90)
            y += width
        return Node(name, children=books)

    def _book(self) -> Node:
        self.count += 1
        self.colour = (self.colour + int(self.random.integers(1, 5))) % len(palette.BINDINGS)
        cover = join(
            box(BOOK_WIDTH, BOOK_HEIGHT, 0.02, 0.008).moved(z=BOOK_DEPTH / 2 - 0.01),
            *(box(0.005, BOOK_HEIGHT, BOOK_DEPTH - 0.008, 0.002).moved(side * 0.0225, 0, -0.004) for side in (-1, 1)),
        )
        bands = join(*(box(BOOK_WIDTH - 0.012, 0.008, 0.004, 0.001).moved(0, y, BOOK_DEPTH / 2) for y in (-0.09, 0.09)))
        parts = {
            palette.BINDINGS[self.colour]: cover,
            palette.PAPER: box(BOOK_WIDTH - 0.008, BOOK_HEIGHT - 0.012, BOOK_DEPTH - 0.014, 0.002),
            palette.BRASS: bands,
        }
        standing = {material: mesh.moved(y=BOOK_HEIGHT / 2) for material, mesh in parts.items()}
        scale = (round(self.random.uniform(0.75, 1.4), 2), round(self.random.uniform(0.8, 1.15), 2), 1)
        return Node(f"Book {self.count}", standing, scale=scale)


def mug() -> Node:
    cup = lathe(filleted([(0, 0), (0.042, 0), (0.047, 0.09), (0.04, 0.09), (0.038, 0.02)], 0.003), 18)
    handle = tube(curve([(0.044, 0.072, 0), (0.09, 0.085, 0), (0.09, 0.015, 0), (0.042, 0.022, 0)]), 0.007, 6)
    return Node("Mug", {palette.PORCELAIN: join(cup, handle), palette.WALNUT: disc(0.04, 0.072, 14).moved(y=0.004)})


def vase() -> Node:
    belly = curve([(0.045, 0), (0.13, 0.08), (0, 0.14), (0.028, 0.21)])
    heads = [(0.09, 0.4, 0.02), (-0.06, 0.44, 0.04), (0, 0.36, -0.08)]
    stems = join(*(tube(curve([(0, 0.02, 0), (0, 0.3, 0), head], 6), 0.003, 5) for head in heads))
    blooms = join(*(ball(0.055, 0.068).moved(*head) for head in heads))
    flowers = Node("Tulips", {palette.YOUNG_LEAF: stems, palette.BINDINGS[0]: blooms})
    return Node("Vase", {palette.BLUE_GLASS: lathe([(0, 0), *belly], 20)}, [flowers])


def jar(name: str) -> Node:
    outline = [(0, 0), *curve([(0.05, 0), (0.16, 0.12), (0.02, 0.17), (0.045, 0.23)]), (0.035, 0.23), (0, 0.15)]
    return Node(name, {palette.PORCELAIN: lathe(outline, 20)})


def clock() -> Node:
    def facing(mesh: Mesh) -> Mesh:
        return mesh.turned(x=90).moved(0, 0.11, -0.03)

    case = join(facing(disc(0.095, 0.06, 24)), *(ball(0.035).moved(x, 0.017) for x in (-0.055, 0.055)))
    hands = join(*(tube([(0, 0.11, 0.036), (x, 0.11 + y, 0.036)], 0.004, 5) for x, y in ((0.05, 0.03), (-0.03, 0.025))))
    face = facing(disc(0.075, 0.008, 24).moved(y=0.055))
    return Node("Clock", {palette.BRASS: case, palette.PAPER: face, palette.INK: hands})


def globe() -> Node:
    meridian = [(0.135 * np.sin(angle), -0.135 * np.cos(angle), 0) for angle in np.linspace(0, np.pi, 14)]
    arc = tube(meridian, 0.007, 6).turned(z=-23).moved(y=0.21)
    stand = join(disc(0.07, 0.018, 20), tube([(0, 0.01, 0), (0, 0.075, 0)], 0.011), arc)
    world = ball(0.24).mapped((0.24, 0, 0), (0, -0.24, 0)).moved(y=0.21)
    return Node("Globe", {palette.BRASS: stand, palette.MAP: world})


def open_book() -> Node:
    arch = curve([(0, 0.008), (0.03, 0.04), (0.09, 0.018), (0.135, 0.02)], 7)
    half = slab(arch[:, 0], 0.006, arch[:, 1], 0.19).moved(z=0.095)
    cover = box(0.29, 0.007, 0.205, 0.002).moved(y=0.0035)
    return Node("Open book", {palette.BINDINGS[0]: cover, palette.PAPER: join(half, half.turned(y=180))})


def basket() -> Node:
    coils = [(0.17 + 0.002 * n + 0.008 * (n % 2), 0.015 * n) for n in range(15)]
    weave = lathe([(0, 0), *coils, (0.195, 0.225), (0.18, 0.21), (0.17, 0.1), (0, 0.1)], 20)
    balls = [(palette.WOOL, -0.07, 0.04), (palette.CURTAIN, 0.08, 0.04), (palette.LINEN, 0, -0.08)]
    yarn = {material: ball(0.17).moved(x, 0.19, z) for material, x, z in balls}
    needles = join(*(tube([(0.08, 0.2, 0.04), (x, 0.42, z)], 0.005, 5) for x, z in ((0.15, 0.02), (0.07, 0.1))))
    return Node("Yarn basket", {palette.OAK: weave, palette.BRASS: needles, **yarn})


def rubber_plant() -> Node:
    leaves, stems = [], []
    for index in range(15):
        height, reach, heading = 0.55 + index * 0.048, 0.2 - index * 0.009, index * 137.5
        stems.append(tube(curve([(0, 0.3, 0.02), (0, height - 0.08, 0.03), (0, height, reach)], 6), 0.007, 5))
        stems[-1] = stems[-1].turned(y=heading)
        leaves.append(_leaf(0.36 - index * 0.004).turned(x=-5 - index * 3.5).moved(0, height, reach).turned(y=heading))
    greens = {palette.LEAF: join(*leaves[:11]), palette.YOUNG_LEAF: join(*leaves[11:], *stems)}
    return Node("Rubber plant", _pot(palette.TERRACOTTA, 0.2, 0.36) | greens)


def ivy() -> Node:
    leaves, stems = [], []
    for heading, drop in [(-35, 0.34), (0, 0.52), (30, 0.2), (100, -0.03), (180, -0.12), (260, -0.03)]:
        path = curve([(0, 0.12, 0), (0, 0.32, 0.13), (0, 0.1, 0.22), (0, -drop, 0.2)], 10 if drop > 0 else 5)
        stems.append(tube(path, 0.003, 4).turned(y=heading))
        for index, point in enumerate(path[1:]):
            leaves.append(_leaf(0.095, 5).turned(25, 50 * (-1) ** index).moved(*point).turned(y=heading))
    return Node("Ivy", _pot(palette.PORCELAIN, 0.095, 0.14) | {palette.YOUNG_LEAF: join(*leaves, *stems)})


def succulent(name: str) -> Node:
    leaves = [_leaf(0.13 - n * 0.004, 5).turned(-35 - n * 5, n * 137.5).moved(y=0.085) for n in range(11)]
    return Node(name, _pot(palette.TERRACOTTA, 0.06, 0.1) | {palette.LEAF: join(*leaves)})


def cat() -> Node:
    def on_head(*meshes: Mesh) -> Mesh:
        return join(*meshes).turned(8, -12, -10).moved(0.15, 0.115, 0.11)

    def both_sides(mesh: Mesh, at: Vector, lean: float = 0) -> list[Mesh]:
        return [mesh.turned(z=-side * lean).moved(side * at[0], at[1], at[2]) for side in (-1, 1)]

    ear = lathe([(0.04, 0), (0.026, 0.04), (0.008, 0.07), (0, 0.074)], 10).scaled(1, 1, 0.55)
    eye = tube(curve([(-0.016, 0, 0.002), (0, -0.014, 0.002), (0.016, 0, 0.002)], 5), 0.003, 5)
    tail = curve([(-0.17, 0.05, -0.03), (-0.33, 0.03, 0.1), (-0.16, 0.03, 0.26), (0.02, 0.033, 0.2)], 14)
    fur = join(
        ball(0.44, 0.2, 0.3).moved(y=0.09),
        ball(0.22, 0.18, 0.22).moved(-0.09, 0.085, 0.05),
        on_head(ball(0.19, 0.155, 0.16), *both_sides(ear, (0.048, 0.04, 0), 22)),
        tube(tail, 0.03, 10),
    )
    white = join(
        on_head(*both_sides(ball(0.048, 0.038), (0.018, -0.028, 0.06)), *both_sides(eye, (0.038, 0.014, 0.072))),
        *(ball(0.06, 0.045, 0.1).moved(x, 0.022, 0.17) for x in (0.11, 0.19)),
        ball(0.066).moved(*tail[-1]),
    )
    nose = on_head(ball(0.02, 0.014).moved(0, -0.012, 0.08))
    return Node("Cat", {palette.FUR: fur, palette.LINEN: white, palette.BINDINGS[5]: nose})


def _pot(material: Material, radius: float, height: float) -> dict[Material, Mesh]:
    outline = [(0, 0), (0.72, 0), (0.93, 0.8), (1, 0.8), (1, 1), (0.86, 1), (0.84, 0.8)]
    pot = lathe(filleted(outline, 0.025, 2), 24).scaled(radius, height, radius)
    return {material: pot, palette.SOIL: lathe([(radius * 0.86, height * 0.86), (0, height * 0.9)], 24)}


def _leaf(length: float, rows: int = 10) -> Mesh:
    """Grows from the origin along +Z, folded along its rib and drooping at the tip."""
    across, along = np.meshgrid([1, 0.5, 0, -0.5, -1] if rows > 5 else [1, 0, -1], np.linspace(0, 1, rows))
    x = across * 0.3 * np.sin(np.pi * along**0.85).clip(0) ** 0.8
    return surface(np.stack([x, 0.35 * np.abs(x) - 0.3 * along**2, along], axis=-1) * length)

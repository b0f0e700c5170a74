"""The materials."""

from . import textures
from .gltf import Material, linear


def _cloth(name: str, colour: str, sheen: str) -> Material:
    extension = {"sheenColorFactor": linear(sheen), "sheenRoughnessFactor": 0.5}
    return Material(name, colour, 0.9, more={"extensions": {"KHR_materials_sheen": extension}})


def _glass(name: str, colour: str) -> Material:
    return Material(name, colour, 0.04, more={"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}})


PLASTER = Material("Plaster", "d8bfa9", 0.95)
PANELLING = Material("Green paint", "64877d", 0.55)
TRIM = Material("White paint", "f6f0e4", 0.45)
FLOORBOARDS = Material("Floorboards", roughness=0.45, jpeg=textures.floorboards())
WALNUT = Material("Walnut", "664734", 0.45)
OAK = Material("Oak", "b08458", 0.5)
BRASS = Material("Brass", "e8bd6d", 0.25, metallic=1)
GLASS = _glass("Glass", "e4f4ef")
BLUE_GLASS = _glass("Blue glass", "c4e8f0")
VELVET = _cloth("Mustard velvet", "d29a42", "806030")
WOOL = _cloth("Blue wool", "466f7e", "405860")
LINEN = Material("Linen", "f1e6d2", 0.95)
CURTAIN = Material("Curtain", "c67f66", 0.95, more={"doubleSided": True})
RUG = Material("Rug", roughness=1, jpeg=textures.rug())
PRINT = Material("Print", roughness=0.8, jpeg=textures.landscape())
VIEW = Material("View", jpeg=textures.view(), more={"extensions": {"KHR_materials_unlit": {}}})
MAP = Material("Map", roughness=0.35, jpeg=textures.continents())
LAMPSHADE = Material("Lampshade", "f6dfb8", 0.9, more={"emissiveFactor": linear("ffd596"), "doubleSided": True})
TERRACOTTA = Material("Terracotta", "c06c48", 0.85)
PORCELAIN = Material("Porcelain", "f7f4ee", 0.15)
SOIL = Material("Soil", "38271d", 1)
LEAF = Material("Leaf", "3f7d47", 0.45, more={"doubleSided": True})
YOUNG_LEAF = Material("Young leaf", "74a552", 0.5, more={"doubleSided": True})
FUR = Material("Fur", "62606a", 0.9)
INK = Material("Ink", "24232a", 0.6)
PAPER = Material("Paper", "f2e9d3", 0.9)
BINDINGS = [
    Material(f"{name} binding", colour, 0.65)
    for name, colour in [
        ("Red", "b64f3d"),
        ("Blue", "2f5568"),
        ("Ochre", "dba548"),
        ("Green", "6f9580"),
        ("Cream", "e9dcc2"),
        ("Rose", "d99683"),
    ]
]

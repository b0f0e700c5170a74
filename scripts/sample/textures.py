"""The textures, painted from formulas."""

import io

import numpy as np
from PIL import Image

from .mesh import Array


def floorboards() -> bytes:
    boards, random = 14, np.random.default_rng(3)
    u, v = _coordinates(1024)
    row = (v * boards).astype(int)
    along = u * 2 + random.random(boards)[row]
    tone = random.uniform(0.9, 1.06, (boards, 4))[row, along.astype(int)]
    grain = np.sin(v * 900 + np.sin(u * 9 + tone * 200) * 3 + np.sin(v * 170 + tone * 90) * 4)
    joint = np.minimum(np.abs((v * boards + 0.5) % 1 - 0.5) / boards, np.abs((along + 0.5) % 1 - 0.5) / 2)
    shade = tone * (1 + 0.018 * grain) * np.clip(0.55 + joint * 260, 0, 1)
    return _jpeg(_rgb("bf9870") * shade[..., None], 1024)


def rug() -> bytes:
    u, v = _coordinates(2048)
    radius, angle = np.hypot(u - 0.5, v - 0.5) * 2, np.arctan2(v - 0.5, u - 0.5) / (2 * np.pi)
    pixels = np.tile(_rgb("efe3cc"), (*u.shape, 1))
    teeth = np.abs(angle * 36 % 1 - 0.5) * 2
    for area, colour in [
        (radius < 0.95, "b9553c"),
        (radius < 0.84, "efe3cc"),
        (np.abs(radius - 0.76) < 0.05 * (1 - teeth), "2f5561"),
        (radius < 0.68, "d99a4e"),
        (radius < 0.66, "c8694a"),
        (radius < 0.36 + 0.06 * np.abs(np.sin(angle * np.pi * 16)), "efe3cc"),
        (radius < 0.28, "d99a4e"),
        (radius < 0.12, "2f5561"),
    ]:
        pixels[area] = _rgb(colour)
    return _jpeg(pixels * (0.975 + 0.025 * np.sin(radius * 260))[..., None], 1024)


def landscape() -> bytes:
    u, v = _coordinates(768)
    pixels = np.tile(_rgb("f3d9b5"), (*u.shape, 1))
    pixels[np.hypot((u - 0.62) * 0.78, v - 0.36) < 0.13] = _rgb("dd6b43")
    for level, phase, colour in [(0.55, 0.5, "dfa257"), (0.68, 3.2, "7f9f8a"), (0.82, 5.6, "2f5561")]:
        pixels[v > level + 0.08 * np.sin(u * 5 + phase)] = _rgb(colour)
    pixels[np.maximum(np.abs(u - 0.5) - 0.39, np.abs(v - 0.5) - 0.41) > 0] = _rgb("faf5ea")
    return _jpeg(pixels, 256)


def view() -> bytes:
    u, v = _coordinates(768)
    pixels = _rgb("7fb4d6") + (_rgb("fbe7c8") - _rgb("7fb4d6")) * (v[..., None] * 1.35).clip(0, 1)
    for x, y, radius in [
        (0.25, 0.36, 0.06),
        (0.36, 0.36, 0.1),
        (0.48, 0.36, 0.05),
        (0.72, 0.54, 0.07),
        (0.82, 0.54, 0.04),
    ]:
        pixels[(np.hypot(u - x, (v - y) * 1.35) < radius) & (v < y)] = _rgb("fffaf0")
    for level, phase, colour in [(0.7, 1.0, "a9c3b4"), (0.8, 4.0, "86ab84"), (0.9, 0.2, "5f8f66")]:
        pixels[v > level + 0.04 * np.sin(u * 6 + phase)] = _rgb(colour)
    return _jpeg(pixels, 256)


def continents() -> bytes:
    u, v = _coordinates(512)
    land = np.sin(u * 11 + 2 * np.sin(v * 9)) + np.sin(v * 8 + 1.5 * np.sin(u * 17)) + 0.3 * np.sin(u * 37 + v * 29)
    return _jpeg(np.where(land[..., None] > 0.5, _rgb("e3cf9f"), _rgb("4b7f8f")), 128)


def _coordinates(size: int) -> tuple[Array, Array]:
    v, u = (np.indices((size, size)) + 0.5) / size
    return u, v


def _rgb(colour: str) -> Array:
    return np.array(list(bytes.fromhex(colour)), dtype=float)


def _jpeg(pixels: Array, size: int) -> bytes:
    file = io.BytesIO()
    picture = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    picture.resize((size, size), Image.Resampling.LANCZOS).save(file, "JPEG", quality=82, optimize=True)
    return file.getvalue()

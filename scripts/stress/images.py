"""Noise textures, which compress about as badly as photographs."""

import struct
import zlib

import numpy as np
from numpy.random import Generator

from .meshes import Array


def value_noise(rng: Generator, size: int) -> Array:
    """A square of fractal noise with unit deviation; `size` is a power of two."""
    field: Array = rng.standard_normal((4, 4), dtype=np.float32)
    amplitude = 1.0
    while len(field) < size:
        field = field.repeat(2, axis=0).repeat(2, axis=1)
        for axis in (0, 1):
            field = (np.roll(field, 1, axis) + 2 * field + np.roll(field, -1, axis)) / 4
        amplitude *= 0.75
        field += amplitude * (rng.random(field.shape, dtype=np.float32) - 0.5) * 3
    return np.asarray(field / field.std())


def encode_png(pixels: Array) -> bytes:
    """An 8-bit RGB PNG whose rows all use the Average filter."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        checksum = zlib.crc32(kind + data)
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)

    height, width, _ = pixels.shape
    padded = np.pad(pixels, ((1, 0), (1, 0), (0, 0))).astype(np.uint16)
    predicted = ((padded[1:, :-1] + padded[:-1, 1:]) >> 1).astype(np.uint8)
    rows = np.pad((pixels - predicted).reshape(height, -1), ((0, 0), (1, 0)), constant_values=3)
    deflate = zlib.compressobj(strategy=zlib.Z_RLE)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
        + chunk(b"IDAT", deflate.compress(rows.tobytes()) + deflate.flush())
        + chunk(b"IEND", b"")
    )

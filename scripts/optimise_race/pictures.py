"""Measures how far a file's pictures are from its source's."""

import hashlib
import json
import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .entries import run

# From the model's centre, in diagonals of its box: the front, the back and a close-up.
CAMERA_OFFSETS = [(0.75, 0.5625, 0.825), (-0.875, 0.3125, -0.8375), (0.084, 0.126, 0.3906)]
BACKGROUND = "ff00ff"


class Studio:
    """Draws versions of one model from the same cameras. Pictures are kept until the file or the program changes."""

    def __init__(self, binary: Path, source: Path, folder: Path) -> None:
        self.binary = binary
        self.folder = folder
        bounds = json.loads(run(binary, "info", source, "--json"))["bounds"]
        corners = np.array([bounds["min"], bounds["max"]])
        centre = corners.mean(axis=0)
        diagonal = np.linalg.norm(corners[1] - corners[0])
        points = [[*(centre + diagonal * np.array(offset)), *centre] for offset in CAMERA_OFFSETS]
        self.cameras = [f"camera {' '.join(map(str, point))} fov 40" for point in points]
        self.reference = self.pixels(source)

    def pixels(self, file: Path) -> NDArray[np.float64]:
        key = hashlib.sha1(file.read_bytes() + str(self.binary.stat().st_mtime).encode()).hexdigest()[:8]
        pictures = [self.folder / f"{file.stem}-{key}-{view}.png" for view in range(len(self.cameras))]
        for picture, camera in zip(pictures, self.cameras, strict=True):
            if not picture.exists():
                look = ["--size", "1024x768", "--quality", "low", "--background", BACKGROUND]
                run(self.binary, "render", file, "-o", picture, *look, "-e", camera)
        return np.array([np.asarray(Image.open(picture).convert("RGB")) for picture in pictures], dtype=np.float64)

    def psnr(self, file: Path) -> float:
        """In decibels, over the pixels that either version covers."""
        pixels = self.pixels(file)
        background = np.array(list(bytes.fromhex(BACKGROUND)))
        is_covered = (pixels != background).any(axis=-1) | (self.reference != background).any(axis=-1)
        error = float(np.square(pixels - self.reference)[is_covered].mean())
        return 10 * math.log10(255**2 / error) if error > 0 else math.inf

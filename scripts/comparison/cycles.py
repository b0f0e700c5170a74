"""Traces real models in Maquette and in Cycles, prints their PSNR and CPU seconds, and writes them side by side."""

import argparse
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from .rig import DRIVERS, measure

SIZE = (256, 192)
SAMPLES = 128
TIMED_SAMPLES = 32
GAMMA = 2.2


@dataclass(frozen=True)
class Shot:
    """`eye` and `target` are in radii from the model's centre. `hidden` is a pattern for the names of nodes to hide."""

    file: str
    shows: str
    eye: tuple[float, float, float]
    target: tuple[float, float, float] = (0, 0, 0)
    fov: float = 35
    hidden: str = ""


SHOTS = {
    "shoe": Shot("MaterialsVariantsShoe/MaterialsVariantsShoe.gltf", "Normal maps", (0.6, 0.7, 1.8)),
    "spheres": Shot("MetalRoughSpheresNoTextures/MetalRoughSpheresNoTextures.glb", "Metal", (0.3, 0.2, 2.4)),
    "table": Shot("GlassTable/glass-table.glb", "Glass", (1.2, 1.0, 1.7)),
    "attenuation": Shot("AttenuationTest/AttenuationTest.glb", "Absorption", (0.2, 0.1, 2.2)),
    "room": Shot("Room/room-transformed.glb", "An interior", (0.35, 0.1, 0.45), (0, -0.1, 0), 60),
    # Cycles draws the backs of faces, so the cartoon outline would cover the whole model.
    "tokyo": Shot(
        "LittlestTokyo/LittlestTokyo-transformed.glb",
        "Cut-out leaves",
        (0.9, 0.5, 1.1),
        (0, 0.1, 0),
        hidden="*_outline_*",
    ),
}


def cycles(options: argparse.Namespace, name: str) -> dict[str, Any]:
    """Renders the reference, unless the output folder has it already."""
    shot, kept = SHOTS[name], options.out / f"{name}-cycles.json"
    if not kept.exists():
        view = vars(shot) | {"size": SIZE, "samples": SAMPLES, "timed_samples": TIMED_SAMPLES}
        files = options.models / shot.file, kept.with_suffix(".png"), options.out / "courtyard.hdr"
        run = measure(options.peers / "bin/python", DRIVERS / "cycles_render.py", *files, json.dumps(view))
        kept.write_text(json.dumps(run.report()))
    return dict(json.loads(kept.read_text()))


def trace(options: argparse.Namespace, name: str, reference: dict[str, Any], *flags: object) -> float:
    """Returns the CPU seconds of the whole process."""
    camera = " ".join(map(str, ["camera", *reference["eye"], *reference["target"], "fov", SHOTS[name].fov]))
    hiding = ["-e", f"select {SHOTS[name].hidden}", "-e", "keys h"] if SHOTS[name].hidden else []
    return measure(
        *(options.binary, "render", options.models / SHOTS[name].file, "-o", options.out / f"{name}-maquette.png"),
        *("--shading", "traced", "--size", "{}x{}".format(*SIZE), *hiding, "-e", camera),
        *("--environment", options.out / "courtyard.hdr", "--backdrop", *flags),
    ).cpu_seconds


def compare(out: Path, name: str) -> float:
    """Writes Maquette's picture, Cycles' and four times their difference. Returns the PSNR where the model is."""
    files = (out / f"{name}-{part}.png" for part in ("maquette", "cycles", "backdrop"))
    ours, theirs, backdrop = (np.asarray(Image.open(file).convert("RGBA"), float) for file in files)
    alpha = theirs[..., 3:] / 255
    reference = (theirs[..., :3] ** GAMMA * alpha + backdrop[..., :3] ** GAMMA * (1 - alpha)) ** (1 / GAMMA)
    error = ours[..., :3] - reference
    sheet = np.hstack([ours[..., :3], reference, 4 * np.abs(error)])
    Image.fromarray(sheet.clip(0, 255).astype(np.uint8)).save(out / f"{name}.png")
    return float(10 * np.log10(255**2 / np.mean(error[alpha[..., 0] > 0] ** 2)))


def row(options: argparse.Namespace, name: str) -> str:
    reference = cycles(options, name)
    trace(options, name, reference, "--samples", 1, "-e", "keys a h")
    (options.out / f"{name}-maquette.png").rename(options.out / f"{name}-backdrop.png")
    # The first run fills the driver's shader cache.
    _, one, many = (trace(options, name, reference, "--samples", n) for n in (1, 1, SAMPLES))
    ours = (many - one) * TIMED_SAMPLES / (SAMPLES - 1)
    theirs = reference["sampling_cpu_s"]
    model, shows = SHOTS[name].file.split("/")[0], SHOTS[name].shows
    psnr = compare(options.out, name)
    return f"| {model} | {shows} | {psnr:.1f} dB | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser("scripts/compare-cycles", description=__doc__)
    parser.add_argument("--peers", type=Path, required=True, help="a Python virtual environment with bpy")
    parser.add_argument("--models", type=Path, required=True, help="the folder that holds the models' folders")
    parser.add_argument("--out", type=Path, default=Path("target/cycles"), help="where pictures are written and kept")
    parser.add_argument("--only", nargs="+", choices=SHOTS, default=list(SHOTS), help="the shots to take")
    parser.add_argument("--binary", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    options.out = options.out.resolve()
    options.out.mkdir(parents=True, exist_ok=True)
    print(f"| Model | Shows | PSNR | Maquette, {TIMED_SAMPLES} samples | Cycles | Ratio |\n|---|---|--:|--:|--:|--:|")
    try:
        for name in options.only:
            print(row(options, name), flush=True)
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error}\n{error.stderr[-2000:]}")


main()

"""Checks that other programs read what each target writes."""

import json
from pathlib import Path

from .entries import run

DRIVERS = Path(__file__).parents[1] / "peers"
# The flags of each output, and whether Blender has the extensions for it.
OUTPUTS = {
    "draco": (["--geometry", "draco"], True),
    "meshopt": (["--geometry", "meshopt"], False),
    "game": (["--target", "game"], False),
    "compatible": (["--target", "compatible"], True),
    "lossless": (["--target", "lossless"], False),
}


def faults(binary: Path, peers: Path, model: Path, folder: Path) -> list[str]:
    found = []
    for name, (flags, suits_blender) in OUTPUTS.items():
        file, decoded = folder / f"as-{name}.glb", folder / "decoded.glb"
        triangles = json.loads(run(binary, "optimise", model, file, "--json", *flags))["triangles"]
        run(peers / "node_modules/.bin/gltf-transform", "copy", file, decoded)
        counts = {"glTF-Transform": json.loads(run(binary, "info", decoded, "--json"))["triangles"]}
        if suits_blender and (peers / "bin/python").exists():
            report = run(peers / "bin/python", DRIVERS / "blender_triangles.py", file)
            counts["Blender"] = json.loads(report[report.rindex("{") :])["triangles"]
        # Blender drops faces that repeat others.
        wrong = {reader: count for reader, count in counts.items() if not 0.9 * triangles <= count <= triangles}
        found += [f"{reader} finds {count} of the {triangles} triangles of {name}" for reader, count in wrong.items()]
    return found

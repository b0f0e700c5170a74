"""Times jobs at two sizes, ten times apart. A time is the least processor time of three whole processes."""

import base64
import json
import struct
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from comparison.rig import measure

Json = dict[str, Any]
# Writes its inputs to a folder for a size, and returns the program's arguments.
Job = Callable[[Path, int], list[str]]

RUNS = 3


def triangle_model(nodes: list[Json]) -> Json:
    """A model whose mesh is one triangle, with the attributes that a skin needs as accessors 1 and 2."""
    data = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 1) + bytes(12) + struct.pack("<4f", 1, 0, 0, 0) * 3
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return {
        "asset": {"version": "2.0"},
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0] * 3, "max": [1] * 3},
            {"bufferView": 1, "componentType": 5121, "count": 3, "type": "VEC4"},
            {"bufferView": 2, "componentType": 5126, "count": 3, "type": "VEC4"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteOffset": at, "byteLength": size} for at, size in ((0, 36), (36, 12), (48, 48))
        ],
        "buffers": [{"byteLength": len(data), "uri": uri}],
    }


def write(path: Path, model: Json) -> str:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(model))
    return str(path)


def open_with_missing_images(folder: Path, count: int) -> list[str]:
    for index in range(count):
        (folder / f"other-{index}.txt").touch()
    images = [{"uri": f"textures/missing-{index}.png"} for index in range(count)]
    return ["edit", write(folder / "in.gltf", triangle_model([{"mesh": 0}]) | {"images": images})]


def import_files(folder: Path, count: int) -> list[str]:
    models = [write(folder / f"kit/{at}.gltf", triangle_model([{"mesh": 0, "name": str(at)}])) for at in range(count)]
    script = folder / "import.steps"
    script.write_text("".join(f"import '{model}'\n" for model in models[1:]))
    return ["edit", models[0], "--script", str(script)]


def import_and_save_with_assets(folder: Path, count: int) -> list[str]:
    (folder / "out").mkdir()
    return [*import_files(folder, count), "-o", str(folder / "out/scene.ron"), "--with-assets"]


def drop_skinned_models(folder: Path, count: int) -> list[str]:
    nodes: list[Json] = []
    for index in range(count):
        group = {"children": [3 * index + 1, 3 * index + 2], "translation": [2 * index, 3, 0]}
        nodes += [group, {"name": "Joint"}, {"mesh": 0, "skin": index}]
    model: Json = triangle_model(nodes) | {"skins": [{"joints": [3 * index + 1]} for index in range(count)]}
    model["meshes"] = [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}]
    return ["edit", write(folder / "in.gltf", model), "-e", "run select-all", "-e", "run drop-to-floor"]


def export_scenes(folder: Path, count: int) -> list[str]:
    model = triangle_model([{"mesh": 0}] * count) | {"scenes": [{"nodes": [index]} for index in range(count)]}
    return ["edit", write(folder / "in.gltf", model), "-e", "run add-cube", "-o", str(folder / "out.glb")]


JOBS: list[tuple[str, Job, int]] = [
    ("Open with missing images", open_with_missing_images, 200),
    ("Import different files", import_files, 50),
    ("The same, and save with assets", import_and_save_with_assets, 50),
    ("Drop skinned models to the floor", drop_skinned_models, 200),
    ("Export a file of many scenes", export_scenes, 3000),
]


def seconds(binary: str, job: Job, count: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return measure(binary, *job(Path(folder), count)).cpu_seconds


def main(binary: str) -> None:
    print("| Job | Count | Time | Ten times the count | Ratio |\n|---|--:|--:|--:|--:|")
    for name, job, count in JOBS:
        small, large = (min(seconds(binary, job, size) for _ in range(RUNS)) for size in (count, 10 * count))
        print(f"| {name} | {count:,} | {small * 1000:.0f} ms | {large * 1000:.0f} ms | {large / small:.1f} |")


if __name__ == "__main__":
    main(sys.argv[1])

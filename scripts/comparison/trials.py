"""Each trial times Maquette and then a peer on the same work."""

import json
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .rig import Rig, Run, measure

MANIFEST = Path(__file__).parents[2] / "Cargo.toml"
FRAMES = 5


@dataclass(frozen=True)
class Row:
    """Figures are seconds unless `is_memory`. The target is the least ratio of the peer's figure to ours."""

    work: str
    scene: str
    ours: float
    peer: str
    theirs: float | None
    target: float
    is_memory: bool = False


def opening(rig: Rig) -> Iterator[Row]:
    for scene, target in [("city 100000", 50), ("unique 5000", 50), ("scan 5000000", 20)]:
        ours = rig.ours("edit", rig.scene(scene))
        blender = rig.python_peer("bpy", "blender_open.py", rig.scene(scene))
        yield Row("Open", scene, ours.seconds, "Blender", blender.seconds if blender else None, target)
        yield Row("Open, peak memory", scene, ours.peak_mib, "Blender", blender.peak_mib if blender else None, 4, True)


def importing(rig: Rig) -> Iterator[Row]:
    """Blender writes the files, so without it there is nothing to time."""
    scene = "scan 1000000"
    for extension in ["fbx", "obj", "stl"]:
        file = rig.scene(scene).with_suffix(f".{extension}")
        if file.exists() or rig.python_peer("bpy", "blender_convert.py", rig.scene(scene), file):
            ours = rig.ours("edit", file)
            blender = rig.python_peer("bpy", "blender_open.py", file)
            yield Row(
                f"Open {extension.upper()}", scene, ours.seconds, "Blender", blender.seconds if blender else None, 3
            )


def exporting(rig: Rig) -> Iterator[Row]:
    for scene in ["city 100000", "unique 5000"]:
        ours = rig.ours("edit", rig.scene(scene), *_move_a_node(rig.scratch / "ours.glb"))
        copy = rig.node_peer("@gltf-transform", "gltf_transform_copy.mjs", rig.scene(scene), rig.scratch / "copy.glb")
        yield Row("Open, move, export", scene, ours.seconds, "glTF-Transform", copy.seconds if copy else None, 4)


def drawing(rig: Rig) -> Iterator[Row]:
    for scene, target in [("city 10000", 4), ("unique 5000", 1), ("scan 5000000", 1), ("textured 16", 1)]:
        ours = rig.ours("render", rig.scene(scene), "-o", rig.scratch / "ours.png", "--size", "1280x720")
        f3d = rig.python_peer("f3d", "f3d_frame.py", rig.scene(scene), rig.scratch / "f3d.png")
        yield Row("First picture", scene, ours.seconds, "F3D", f3d.seconds if f3d else None, target)


def editing(rig: Rig) -> Iterator[Row]:
    scene = "city 10000"
    ours = measure(rig.binary, "bench", rig.scene(scene), "--size", "1280x720", "--json").report()
    f3d = rig.python_peer("f3d", "f3d_frame.py", rig.scene(scene), rig.scratch / "f3d.png", FRAMES)
    yield Row("Orbit frame", scene, ours["orbit_frame_ms"]["median"] / 1e3, "F3D", _phase(f3d, "frame"), 4)
    blender = rig.python_peer("bpy", "blender_edit.py", rig.scene(scene))
    yield Row("Pick", scene, ours["pick_us"]["median"] / 1e6, "Blender", _phase(blender, "ray"), 500)
    for work, figure, phase in [
        ("Move one", "move_one_ms", "move_one"),
        ("Move the root", "move_root_ms", "move_root"),
        ("Select all", "select_all_ms", "select_all"),
        ("Move all", "move_all_ms", "translate_all"),
        ("Duplicate 1,000", "duplicate_1000_ms", "duplicate_1000_linked"),
    ]:
        yield Row(work, scene, ours[figure]["median"] / 1e3, "Blender", _phase(blender, phase), 30)


def casting(rig: Rig) -> Iterator[Row]:
    scene = "scan 5000000"
    example = _example("maquette-picker", "time_rays")
    ours = measure(*example, *_unpack_mesh(rig.scene(scene), rig.scratch)).report()
    embree = rig.python_peer("embreex", "embree_build.py", rig.scene(scene))
    yield Row("Build the BVH", scene, ours["build_s"], "Embree", _phase(embree, "build"), 1)
    yield Row(
        "One ray", scene, ours["ray_s"], "Embree", 1 / embree.report()["rays_per_wall_s"] if embree else None, 0.5
    )


def mending(rig: Rig) -> Iterator[Row]:
    parts, scan = "unique 2000", "scan 1000000"
    example = _example("maquette", "time_steps")
    blender = rig.python_peer("bpy", "blender_mend.py", rig.scene(parts), rig.scene(scan))
    ours = measure(*example, rig.scene(parts), "select Part_*", "run join", "run separate loose").report()
    ours |= measure(*example, rig.scene(scan), "select Scan", "run simplify 0.3").report()
    for work, scene, step in [
        ("Join", parts, "run join"),
        ("Separate", parts, "run separate loose"),
        ("Simplify", scan, "run simplify 0.3"),
    ]:
        yield Row(work, scene, ours[step]["wall_s"], "Blender", _phase(blender, work.lower()), 5)


def scaling(rig: Rig) -> Iterator[Row]:
    """Ten times the nodes may cost twelve times as much, so the peer here is our own figure on the smaller scene."""
    small, large = "city 100000", "city 1000000"
    for work, steps in [
        ("Open", []),
        ("Open, move, save RON", _move_a_node(rig.scratch / "ours.ron")),
        ("Open, move, export", _move_a_node(rig.scratch / "ours.glb")),
    ]:
        few, many = (rig.ours("edit", rig.scene(scene), *steps) for scene in (small, large))
        yield Row(work, large, many.seconds, f"12 times {small}", 12 * few.seconds, 1)
        yield Row(f"{work}, peak memory", large, many.peak_mib, f"12 times {small}", 12 * few.peak_mib, 1, True)


TRIALS: dict[str, Callable[[Rig], Iterator[Row]]] = {
    trial.__name__: trial for trial in (opening, importing, exporting, drawing, editing, casting, mending, scaling)
}


def _example(package: str, name: str) -> list[object]:
    return ["cargo", "run", "--release", "--manifest-path", MANIFEST, "-p", package, "--example", name]


def _move_a_node(output: Path) -> list[Any]:
    return ["-e", "select @2", "-e", "keys g x 1 Enter", "-o", output]


def _phase(run: Run | None, name: str) -> float | None:
    return float(run.report()[name]["wall_s"]) if run else None


def _unpack_mesh(glb: Path, folder: Path) -> list[Path]:
    """Writes the buffer views of the first primitive's positions and indices to a file each."""
    files = [folder / "positions", folder / "indices"]
    with glb.open("rb") as source:
        (length,) = struct.unpack("<12xI4x", source.read(20))
        document = json.loads(source.read(length))
        primitive = document["meshes"][0]["primitives"][0]
        for file, accessor in zip(files, [primitive["attributes"]["POSITION"], primitive["indices"]], strict=True):
            view = document["bufferViews"][document["accessors"][accessor]["bufferView"]]
            source.seek(28 + length + view["byteOffset"])
            file.write_bytes(source.read(view["byteLength"]))
    return files

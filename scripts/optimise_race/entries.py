"""Runs each optimiser on one model."""

import json
import resource
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    file: Path
    # The sum over all threads. Unlike wall time, it does not depend on the machine's load.
    cpu_seconds: float

    @property
    def size(self) -> int:
        return self.file.stat().st_size


def run(*arguments: object) -> str:
    return subprocess.run([str(argument) for argument in arguments], check=True, capture_output=True, text=True).stdout


def cpu_seconds_of(*arguments: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(*arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def ours(binary: Path, model: Path, folder: Path) -> Entry:
    file = folder / "maquette.glb"
    return Entry(file, cpu_seconds_of(binary, "optimise", model, file, "--target", "web"))


def theirs(peers: Path, model: Path, folder: Path) -> Entry:
    """The smaller of glTF-Transform's meshopt and Draco files, at the time of both. It is kept for the next run."""
    files = [folder / f"{codec}.glb" for codec in ("meshopt", "draco")]
    timing = folder / "seconds.json"
    if not timing.exists():
        command = [peers / "node_modules/.bin/gltf-transform", "optimize", model]
        seconds = [
            cpu_seconds_of(*command, file, "--texture-compress", "webp", "--compress", file.stem) for file in files
        ]
        timing.write_text(json.dumps(seconds))
    return Entry(min(files, key=lambda file: file.stat().st_size), sum(json.loads(timing.read_text())))

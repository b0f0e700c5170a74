"""Prints Maquette's figures beside each installed peer's, as a Markdown table. Run it on an idle machine."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from .rig import Rig
from .trials import MANIFEST, TRIALS, Row

PEERS_HELP = """a Python virtual environment with any of bpy, f3d and embreex, in whose folder
    `npm install @gltf-transform/core @gltf-transform/extensions` may have been run"""


def figure(value: float, is_memory: bool) -> str:
    if is_memory:
        return f"{value:,.0f} MiB"
    factor, unit = (1, "s") if value >= 1 else (1e3, "ms") if value >= 1e-3 else (1e6, "µs")
    return f"{value * factor:.3g} {unit}"


def line(row: Row) -> str:
    peer, ratio, verdict = f"{row.peer} is not installed", "", ""
    if row.theirs is not None:
        times = row.theirs / row.ours
        peer = f"{row.peer} {figure(row.theirs, row.is_memory)}"
        ratio = f"{times:,.0f}" if times >= 10 else f"{times:.2f}"
        verdict = "met" if times >= row.target else "**missed**"
    return (
        f"| {row.work} | {row.scene} | {figure(row.ours, row.is_memory)} | {peer} | {ratio} | {row.target} {verdict} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser("scripts/compare", description=__doc__)
    parser.add_argument("--peers", type=Path, help=PEERS_HELP)
    parser.add_argument("--scenes", type=Path, default=MANIFEST.parent / "target/scenes", help="where scenes are kept")
    parser.add_argument("--only", nargs="+", choices=TRIALS, default=list(TRIALS), help="the trials to run")
    parser.add_argument("--binary", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.peers and not (options.peers / "bin/python").exists():
        parser.error(f"{options.peers} is not a virtual environment")

    print("| Work | Scene | Maquette | Against | Ratio | Target |\n|---|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        rig = Rig(options.binary, options.peers and options.peers.resolve(), options.scenes, Path(scratch))
        try:
            for name in options.only:
                for row in TRIALS[name](rig):
                    print(line(row), flush=True)
        except subprocess.CalledProcessError as error:
            sys.exit(f"{error}\n{error.stderr[-2000:]}")


main()

"""Prints the size, picture and CPU time of `maquette optimise` beside glTF-Transform's, as a Markdown table."""

import argparse
import subprocess
import sys
from pathlib import Path
from statistics import fmean, geometric_mean

from . import entries, readers
from .pictures import Studio

PEERS_HELP = """a folder where `npm install @gltf-transform/cli` was run. For --readers it may also be a Python virtual
    environment with bpy"""
# Nobody sees a difference beyond this many decibels, so more counts for nothing.
MAX_PSNR = 40


def race(binary: Path, peers: Path, models: dict[Path, Path]) -> None:
    print("| Model | Maquette | glTF-Transform | Bytes | PSNR, dB | CPU time, s |\n|---|--:|--:|--:|--:|--:|")
    sizes, gains, times = [], [], []
    for model, folder in models.items():
        ours, theirs = entries.ours(binary, model, folder), entries.theirs(peers, model, folder)
        studio = Studio(binary, model, folder)
        our_psnr, their_psnr = studio.psnr(ours.file), studio.psnr(theirs.file)
        sizes.append(ours.size / theirs.size)
        gains.append(min(our_psnr, MAX_PSNR) - min(their_psnr, MAX_PSNR))
        times.append(ours.cpu_seconds / theirs.cpu_seconds)
        print(
            f"| {model.parent.name} | {ours.size / 1000:,.0f} kB | {theirs.size / 1000:,.0f} kB | {sizes[-1]:.2f} "
            f"| {our_psnr:.1f} / {their_psnr:.1f} | {ours.cpu_seconds:.1f} / {theirs.cpu_seconds:.1f} |",
            flush=True,
        )
    print(f"\nGeometric means: {geometric_mean(sizes):.2f} of the bytes, {geometric_mean(times):.2f} of the time.")
    print(f"PSNR up to {MAX_PSNR} dB: {fmean(gains):+.1f} dB on average, {min(gains):+.1f} dB at worst.")


def try_readers(binary: Path, peers: Path, models: dict[Path, Path]) -> None:
    has_failed = False
    for model, folder in models.items():
        faults = readers.faults(binary, peers, model, folder)
        print(f"{model}: {'; '.join(faults) or 'every target is read'}", flush=True)
        has_failed |= bool(faults)
    sys.exit(int(has_failed))


def main() -> None:
    parser = argparse.ArgumentParser("scripts/race", description=__doc__)
    parser.add_argument("models", nargs="+", type=Path, metavar="MODEL")
    parser.add_argument("--peers", type=Path, required=True, help=PEERS_HELP)
    parser.add_argument("--readers", action="store_true", help="instead, open every target in the other programs")
    work = Path(__file__).parents[2] / "target/race"
    parser.add_argument("--work", type=Path, default=work, help="where files and pictures are kept")
    parser.add_argument("--binary", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    models = {model: options.work / f"{model.parent.name}-{model.stem}" for model in options.models}
    for folder in models.values():
        folder.mkdir(parents=True, exist_ok=True)
    try:
        (try_readers if options.readers else race)(options.binary, options.peers.resolve(), models)
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error}\n{error.stderr[-2000:]}")


main()

"""Makes scenes, and runs Maquette and its peers on them as whole processes."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPEATS = 3
DRIVERS = Path(__file__).parents[1] / "peers"


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_mib: float
    output: str

    def report(self) -> dict[str, Any]:
        """The JSON object that the output ends with."""
        return dict(json.loads(self.output[("\n" + self.output).rindex("\n{") :]))


def measure(*arguments: object) -> Run:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, arguments)), stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            raise subprocess.CalledProcessError(process.returncode, process.args, stderr=errors.read())
        return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read())


@dataclass(frozen=True)
class Rig:
    binary: Path
    peers: Path | None
    scenes: Path
    scratch: Path

    def scene(self, name: str) -> Path:
        """A name is a kind and a size, such as "city 10000"."""
        file = self.scenes / f"{name.replace(' ', '-')}.glb"
        if not file.exists():
            self.scenes.mkdir(parents=True, exist_ok=True)
            measure(sys.executable, "-m", "stress", *name.split(), file.with_suffix(".part"))
            file.with_suffix(".part").rename(file)
        return file

    def ours(self, *arguments: object) -> Run:
        """The median of several runs."""
        runs = [measure(self.binary, *arguments) for _ in range(REPEATS)]
        return sorted(runs, key=lambda run: run.seconds)[REPEATS // 2]

    def python_peer(self, module: str, driver: str, *arguments: object) -> Run | None:
        """One run, since some take a minute; `None` when the peer is not installed."""
        finds = f"import importlib.util, sys; sys.exit(not importlib.util.find_spec({module!r}))"
        if not self.peers or subprocess.run([self.peers / "bin/python", "-c", finds]).returncode != 0:
            return None
        return measure(self.peers / "bin/python", DRIVERS / driver, *arguments)

    def node_peer(self, package: str, driver: str, *arguments: object) -> Run | None:
        if not (self.peers and (self.peers / "node_modules" / package).exists() and shutil.which("node")):
            return None
        # Node looks for packages beside the script.
        if not (self.scratch / "node_modules").exists():
            (self.scratch / "node_modules").symlink_to(self.peers / "node_modules")
        return measure("node", shutil.copy(DRIVERS / driver, self.scratch), *arguments)

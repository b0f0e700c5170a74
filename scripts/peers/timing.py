"""Timing and GLB reading shared by the peer drivers."""

import json
import resource
import struct
import time
from collections.abc import Callable
from statistics import median
from typing import Any


def timed(action: Callable[[], Any], repeats: int = 1) -> dict[str, float]:
    """Median wall and CPU seconds (all threads) of `action`, and the process's peak RSS so far."""
    walls, cpus = [], []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        action()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    return {
        "wall_s": round(median(walls), 6),
        "cpu_s": round(median(cpus), 6),
        "rss_mib": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024),
    }


def read_glb(path: str) -> tuple[dict[str, Any], memoryview]:
    """The parsed JSON chunk and the binary chunk."""
    with open(path, "rb") as file:
        data = file.read()
    (length,) = struct.unpack_from("<I", data, 12)
    return json.loads(data[20 : 20 + length]), memoryview(data)[28 + length :]


def report(**fields: object) -> None:
    print(json.dumps(fields), flush=True)

"""Render a 1280x720 PNG offscreen with F3D. Usage: f3d_frame.py FILE OUT.png [FRAMES]

With FRAMES, also time that many further frames of an orbit, without reading them back.
"""

import ctypes
import sys

import f3d
from timing import report, timed

source, target = sys.argv[1:3]
frames = int(sys.argv[3]) if len(sys.argv) > 3 else 0
engine = f3d.Engine.create_egl()
engine.window.size = 1280, 720
gl = ctypes.CDLL("libGL.so.1")


def first_frame() -> None:
    engine.window.camera.elevation(35).reset_to_bounds()
    engine.window.render_to_image().save(target)


def next_frame() -> None:
    engine.window.camera.azimuth(2)
    engine.window.render()
    gl.glFinish()


phases = {"load": timed(lambda: engine.scene.add(source)), "first_frame": timed(first_frame)}
if frames:
    phases["frame"] = timed(next_frame, frames)
report(f3d=f3d.Engine.get_lib_info().version, **phases)

"""Write a stress scene as a GLB file.

  city N      N props in blocks of 100, sharing 50 meshes and 20 materials; 64 point lights
  unique N    N turned parts, each with its own mesh of 504 triangles
  scan N      one bumpy closed mesh of about N triangles
  chain N     a hierarchy N nodes deep, each a small box
  crowd N     N skinned characters of 4,992 triangles and 32 joints each, with one clip that sways them all
  textured N  N boxes, each with its own 2048x2048 PNG base colour texture

The same arguments give the same bytes (for a given numpy and zlib).
"""

import argparse
from pathlib import Path

import numpy as np

from .glb import Glb
from .scenes import KINDS

SEED = 1


def main() -> None:
    parser = argparse.ArgumentParser(
        "scripts/make-scene", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("count", metavar="N", type=int, help="size of the scene, as above")
    parser.add_argument("out", metavar="OUT.glb", type=Path, help="file to write")
    args = parser.parse_args()
    if args.count < 1:
        parser.error("N must be at least 1")
    glb = Glb()
    KINDS[args.kind](glb, np.random.default_rng(SEED), args.count)
    glb.write(args.out)


main()

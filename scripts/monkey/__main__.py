"""Drives the real window with seeded random keys, drags, commands, resizes, saves and reloads.

It works in rounds, each on a copy of the next scene and starting in four views, one or two. After each, the window
saves a document and exports a GLB, and the document, reopened, must export the same bytes. It fails if not, or on a
panic, a wgpu error, a hang or steady growth in memory. The same seed gives the same inputs, though not the same timing.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from .desktop import SCREEN, Desktop, Failure
from .inputs import BACK_OUT, Inputs, command

ASSETS = Path(__file__).parents[2] / "assets"
RELOAD_SHARE = 0.01
SWITCH_SHARE = 0.1
GROWTH = 1.5


class Soak:
    def __init__(self, desktop: Desktop, seed: int, pause_s: float) -> None:
        self.desktop, self.home, self.pause_s = desktop, desktop.home, pause_s
        ids = [line.split()[0] for line in desktop.maquette("commands").splitlines() if line.strip()]
        self.inputs = Inputs(seed, [name for name in ids if name.replace("-", "").isalnum() and name.islower()])
        self.model = self.home / "models/scene.glb"
        self.versions: list[bytes] = []
        self.switches_tabs = False
        self.model.parent.mkdir()
        shutil.copy(ASSETS / "sample.glb", self.home / "models/prop.glb")
        shutil.copy(ASSETS / "icon.png", self.home / "picture.png")

    def open(self, scene: Path, number: int) -> None:
        """Copies the scene, with a second version for reloads to switch to, and has the window open it.

        It opens in one lit view, so that readings of memory compare: four views or tracing take far more.
        """
        desktop, self.model = self.desktop, self.model.with_stem(f"scene-{number}")
        desktop.maquette("convert", scene, self.model)
        desktop.maquette("edit", self.model, "-e", "keys a g y 0 . 1 Enter", "-o", "moved.glb")
        desktop.maquette("convert", self.model, "start.ron")
        self.versions = [self.model.read_bytes(), (self.home / "moved.glb").read_bytes()]
        self.answer_dialogs_with(f"round-{number}")
        if desktop.editor:
            for step in (command("view-layout 1"), command("shading-lit"), f"{BACK_OUT} ctrl+o"):
                self.send(step)
        else:
            desktop.start("start.ron")
        desktop.wait_for(lambda: "start.ron" in desktop.xdotool("getwindowname $window"), "the scene to open")
        self.send(self.inputs.standard_size())
        desktop.let_it_catch_up(0.5, 20)

    def set_views(self, count: int) -> None:
        self.send(command(f"view-layout {count}"))
        self.desktop.let_it_catch_up(0.5, 20)

    def add_tab(self) -> None:
        """Pastes the scene into a new tab, between which and the first the inputs then switch."""
        self.send(f"{BACK_OUT} a ctrl+c ctrl+t sleep 0.5 key ctrl+v sleep 0.5 key ctrl+shift+Tab")
        self.switches_tabs = True

    def play(self, count: int) -> None:
        for _ in range(count):
            if self.switches_tabs and self.inputs.random.random() < SWITCH_SHARE:
                self.send("key ctrl+Tab")
            if self.inputs.random.random() < RELOAD_SHARE:
                self.rewrite_model()
            else:
                self.send(self.inputs.next())
            if self.desktop.has_quit():
                self.desktop.start("start.ron")

    def rewrite_model(self) -> None:
        """As a slow exporter would, leaving it half written for a moment."""
        self.versions.reverse()
        self.model.write_bytes(self.versions[0][: len(self.versions[0]) // 2])
        self.send(f"sleep {self.inputs.random.choice([0, 0.5])}")
        self.model.write_bytes(self.versions[0])

    def check_save(self, number: int) -> None:
        desktop, stem = self.desktop, f"check-{number}"
        self.send(f"{self.inputs.standard_size()} windowfocus $window mousemove {SCREEN[0] // 2} {SCREEN[1] // 2}")
        for settling in (BACK_OUT, command("reload")):
            desktop.let_it_catch_up(0.5, 10)
            self.send(settling)
        desktop.let_it_catch_up(0.5, 10)
        self.answer_dialogs_with(stem)
        self.send(f"{BACK_OUT} ctrl+shift+s")
        desktop.wait_for((self.home / f"{stem}.ron").exists, "the save")
        desktop.maquette("convert", f"{stem}.ron", "again.ron")
        self.expect_same(f"{stem}.ron", "again.ron")
        # Some scenes are rightly refused, such as a merge that would lose an unknown extension.
        exporting = desktop.run(desktop.binary, "convert", f"{stem}.ron", "again.glb")
        if exporting.returncode == 1:
            print(f"  not exported: {exporting.stderr.strip()}")
            return
        # With a file named, the export is plain, whatever the dialog was left at.
        self.send(command(f"export {stem}.glb"))
        desktop.wait_for((self.home / f"{stem}.glb").exists, "the export")
        self.expect_same(f"{stem}.glb", "again.glb")

    def expect_same(self, from_window: str, reopened: str) -> None:
        if (self.home / from_window).read_bytes() != (self.home / reopened).read_bytes():
            raise Failure(f"{from_window}, from the window, differs from {reopened}, from the reopened document")

    def answer_dialogs_with(self, stem: str) -> None:
        (self.home / "stem").write_text(f"{stem}\n")

    def send(self, words: str) -> None:
        with (self.home / "inputs.log").open("a") as log:
            print(words, file=log)
        self.desktop.xdotool(words)
        self.desktop.let_it_catch_up(0.02, self.pause_s)


def check_memory(sizes_mib: list[float]) -> None:
    """Compares the first third of the readings with the last."""
    third = len(sizes_mib) // 3
    if third < 2:
        print("too few rounds to judge memory")
        return
    early, late = median(sizes_mib[:third]), median(sizes_mib[-third:])
    if late > early * GROWTH:
        raise Failure(f"memory grew from {early:.0f} to {late:.0f} MiB")


def soak(desktop: Desktop, options: argparse.Namespace) -> None:
    run, sizes_mib = Soak(desktop, options.seed, options.pause), []
    for number, done in enumerate(range(0, options.inputs, options.round)):
        scene, count = options.scenes[number % len(options.scenes)], min(options.round, options.inputs - done)
        run.open(scene.resolve(), number)
        sizes_mib.append(desktop.resident_mib())
        run.set_views([4, 1, 2][number % 3])
        if options.two_tabs and number == 0:
            run.add_tab()
        print(f"inputs {done + 1} to {done + count} on {scene.name}, from {sizes_mib[-1]:.0f} MiB", flush=True)
        run.play(count)
        run.check_save(number)
    desktop.has_quit()
    command_count = len(run.inputs.command_ids)
    print(f"{min(run.inputs.commands_sent, command_count)} of {command_count} commands were chosen in the palette")
    # Allocators keep their high-water mark, so only the rounds after one pass through the scenes can be compared.
    check_memory(sizes_mib[len(options.scenes) :])


def main() -> None:
    parser = argparse.ArgumentParser("scripts/soak", description=__doc__)
    parser.add_argument("scenes", nargs="*", type=Path, default=[ASSETS / "sample.glb"], help="default: the sample")
    parser.add_argument("--inputs", type=int, default=5000, help="how many, counting a whole gesture as one")
    parser.add_argument("--round", type=int, default=250, help="inputs to a round")
    parser.add_argument("--pause", type=float, default=0.1, help="the most seconds to wait for a frame after each")
    parser.add_argument("--two-tabs", action="store_true", help="open a second tab, and switch often")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--binary", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()

    home = Path(tempfile.mkdtemp(prefix="maquette-soak-"))
    desktop = Desktop(options.binary.resolve(), home)
    try:
        soak(desktop, options)
    except Failure as failure:
        if shutil.which("import"):
            desktop.run("import", "-window", "root", "screen.png")
        sys.exit(f"FAILED: {failure}\nThe inputs, the log and the files are in {home}")
    finally:
        desktop.close()
    shutil.rmtree(home)
    print(f"{options.inputs} inputs passed with seed {options.seed}")


main()

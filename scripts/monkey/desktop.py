"""The editor's window on a private X server, with a private home folder."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

SCREEN = (1280, 800)
PATIENCE_S = 120
TROUBLE = re.compile(r"panicked|validation error|wgpu error|device (was )?lost", re.IGNORECASE)


class Failure(Exception):
    """Something that the editor must never do."""


class Desktop:
    def __init__(self, binary: Path, home: Path) -> None:
        self.binary, self.home, self.log = binary, home, home / "editor.log"
        (home / "bin").mkdir()
        shutil.copy(Path(__file__).with_name("zenity"), home / "bin")
        # Without -noreset the server drops its clients whenever xdotool leaves.
        server = f"Xvfb -displayfd 1 -screen 0 {SCREEN[0]}x{SCREEN[1]}x24 -nolisten tcp -noreset"
        self.server = subprocess.Popen(server.split(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert self.server.stdout
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "WAYLAND_"))}
        self.environment = inherited | {
            "DISPLAY": f":{int(self.server.stdout.readline())}",
            "HOME": str(home),
            "XDG_RUNTIME_DIR": str(home),
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "PATH": f"{home / 'bin'}:{os.environ['PATH']}",
        }
        self.editor: subprocess.Popen[bytes] | None = None
        self.window = ""

    def close(self) -> None:
        for process in filter(None, [self.editor, self.server]):
            process.terminate()
            process.wait()

    def run(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        command = list(map(str, arguments))
        return subprocess.run(command, cwd=self.home, env=self.environment, capture_output=True, text=True)

    def maquette(self, *arguments: object) -> str:
        result = self.run(self.binary, *arguments)
        if result.returncode != 0:
            raise Failure(f"maquette {' '.join(map(str, arguments))}: {result.stderr.strip()}")
        return result.stdout

    def xdotool(self, words: str) -> str:
        return self.run("xdotool", *words.replace("$window", self.window).split()).stdout.strip()

    def start(self, file: str) -> None:
        with self.log.open("ab") as log:
            self.editor = subprocess.Popen([self.binary, file], cwd=self.home, env=self.environment, stderr=log)
        search = f"search --onlyvisible --pid {self.editor.pid}"
        self.wait_for(lambda: self.xdotool(search), "the window")
        self.window = self.xdotool(search).split()[0]
        self.xdotool("windowmove $window 0 0 windowfocus $window")

    def has_quit(self) -> bool:
        """Whether it left of its own accord, as a random click on Quit makes it. Fails on any sign of trouble."""
        assert self.editor
        status, log = self.editor.poll(), self.log.read_text(errors="replace")
        if status or TROUBLE.search(log):
            raise Failure(f"the editor's exit status is {status}, and it printed:\n{log[-3000:]}")
        return status == 0

    def wait_for(self, condition: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            if self.has_quit() or time.monotonic() > deadline:
                raise Failure(f"gave up waiting for {what}")
            time.sleep(0.1)

    def let_it_catch_up(self, quiet_s: float, limit_s: float) -> None:
        """Waits until the editor has used no processor time for a while. An animation never lets it."""
        deadline, before = time.monotonic() + limit_s, None
        while time.monotonic() < deadline and before != (ticks := self._statistics()[11:13]):
            before = ticks
            time.sleep(quiet_s)

    def resident_mib(self) -> float:
        return int(self._statistics()[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20

    def _statistics(self) -> list[str]:
        """The fields of proc_pid_stat(5) that follow the name."""
        assert self.editor
        return Path(f"/proc/{self.editor.pid}/stat").read_text().rpartition(")")[2].split()

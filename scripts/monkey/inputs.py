"""Random input, as xdotool commands. It leans towards what an artist does, so that it gets deep into edits."""

from random import Random

from .desktop import SCREEN

EDIT_KEYS = """a alt+a ctrl+i bracketleft bracketright shift+d Delete h shift+h alt+h alt+h ctrl+p alt+p ctrl+g End
    ctrl+c ctrl+v ctrl+x ctrl+z ctrl+z ctrl+shift+z shift+r alt+g alt+r alt+s ctrl+m ctrl+l alt+l shift+Tab"""
VIEW_KEYS = """1 3 7 ctrl+1 5 0 9 4 8 f Home Home minus equal alt+z space shift+f m b shift+c slash
    ctrl+alt+q ctrl+alt+q ctrl+alt+q ctrl+alt+w alt+f"""
PANEL_KEYS = """F1 F2 F3 F6 F10 shift+F10 ctrl+f ctrl+b ctrl+h ctrl+comma comma period shift+s shift+a z
    Tab Up Down Down Left Right Return Return Escape Escape BackSpace"""
FILE_KEYS = "ctrl+s ctrl+s ctrl+s ctrl+shift+s ctrl+e ctrl+shift+o ctrl+o F12 shift+F12"
GESTURE_KEYS = "x y z x y z shift+x shift+z c g r s 0 1 2 5 9 period minus slash asterisk Tab BackSpace"
KEY_NAMES = {"-": "minus", ".": "period", " ": "space"}

RELEASE_ALL = "mouseup 1 mouseup 2 mouseup 3 keyup shift keyup ctrl keyup alt"
BACK_OUT = f"{RELEASE_ALL} key Escape Escape Escape"


class Inputs:
    def __init__(self, seed: int, command_ids: list[str]) -> None:
        self.random = Random(seed)
        self.words = sorted({word for name in command_ids for word in name.split("-")} - {"quit"})
        self.command_ids = [name for name in command_ids if name != "quit"]
        self.random.shuffle(self.command_ids)
        self.commands_sent = 0
        self.size = SCREEN

    def next(self) -> str:
        kinds = [
            (14, lambda: f"{self._point(0.25)} click 1"),
            (10, lambda: f"{self._point(0)} click {self.random.choice([1, 1, 1, 1, 3, 4, 5])}"),
            (14, self._drag),
            (14, self._gesture),
            (14, lambda: self._key(EDIT_KEYS)),
            (6, lambda: self._key(VIEW_KEYS)),
            (9, lambda: self._key(PANEL_KEYS)),
            (2, lambda: self._key(FILE_KEYS)),
            (3, self._search),
            (9, self._next_command),
            (6, lambda: BACK_OUT),
            (1, lambda: "windowfocus 0 sleep 0.05 windowfocus $window"),
            (1, self._resize),
        ]
        weights, makers = zip(*kinds, strict=True)
        return str(self.random.choices(makers, weights)[0]())

    def standard_size(self) -> str:
        self.size = SCREEN
        return f"windowsize $window {SCREEN[0]} {SCREEN[1]}"

    def _point(self, margin: float) -> str:
        x, y = (int(side * self.random.uniform(margin, 1 - margin)) for side in self.size)
        return f"mousemove {x} {y}"

    def _key(self, keys: str) -> str:
        return f"key {self.random.choice(keys.split())}"

    def _drag(self) -> str:
        margin, button = self.random.choice([0, 0.25, 0.42]), self.random.choice([1, 1, 1, 1, 2, 2, 3])
        held = self.random.choice(["", "", "", "keydown shift", "keydown ctrl", "keydown alt"])
        path = " sleep 0.02 ".join(self._point(margin) for _ in range(3))
        return f"{self._point(margin)} sleep 0.02 {held} mousedown {button} {path} {RELEASE_ALL}"

    def _gesture(self) -> str:
        moves = [
            self.random.choice([self._point(0.3), self._key(GESTURE_KEYS)]) for _ in range(self.random.randint(1, 5))
        ]
        ending = self.random.choice(["key Return", "key Return", "click 1", "key Escape", "click 3", ""])
        return f"{self._point(0.3)} {self._key('g g r s')} {' '.join(moves)} {ending}"

    def _next_command(self) -> str:
        """Goes round all the commands, so that a long run misses none."""
        name = self.command_ids[self.commands_sent % len(self.command_ids)]
        self.commands_sent += 1
        return command(name)

    def _search(self) -> str:
        return command(self.random.choice(self.words), self.random.choice([0, 0, 1, 2, 4]))

    def _resize(self) -> str:
        self.size = (self.random.randint(500, SCREEN[0]), self.random.randint(300, SCREEN[1]))
        return f"windowsize $window {self.size[0]} {self.size[1]}"


def command(text: str, rows_down: int = 0) -> str:
    """Types `text` into the palette, and runs the row that far below the first."""
    keys = " ".join(KEY_NAMES.get(letter, letter) for letter in text)
    return f"{BACK_OUT} F3 {keys} {'Down ' * rows_down}Return"

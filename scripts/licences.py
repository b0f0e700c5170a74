"""Prints the licences of the crates and fonts built into the program. Each distinct text is printed once."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

NOTICE_NAME = re.compile(r"(.*[-_])?(licen[cs]e|copying|copyright|notice|ofl|ufl)([-_.]|$)", re.IGNORECASE)
RULE = "=" * 80


def output_of(root: Path, command: str) -> str:
    return subprocess.run(command.split(), cwd=root, check=True, stdout=subprocess.PIPE, text=True).stdout


def linked_packages(root: Path) -> list[dict[str, Any]]:
    tree = output_of(root, "cargo tree --locked --package maquette --edges normal,no-proc-macro --prefix none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(output_of(root, "cargo metadata --locked --format-version 1 --filter-platform host-tuple"))
    return [package for package in metadata["packages"] if (package["name"], f"v{package['version']}") in linked]


def notices(package: dict[str, Any]) -> list[Path]:
    """Licence files at any depth, since fonts and vendored C code bring their own."""
    folder = Path(package["manifest_path"]).parent

    def is_notice(file: Path) -> bool:
        folders = file.relative_to(folder).parts[:-1]
        is_named = bool(NOTICE_NAME.match(file.name)) or "licenses" in map(str.lower, folders)
        is_beside_font = "fonts" in folders and file.suffix == ".txt"
        return (is_named or is_beside_font) and file.suffix != ".rs" and not {"tests", "target"} & set(folders)

    return sorted(file for file in folder.rglob("*") if file.is_file() and is_notice(file))


def main(root: Path) -> None:
    print("Maquette is built with the following. Their licence texts come after this list.\n")
    owners: dict[str, list[str]] = defaultdict(list)
    for package in linked_packages(root):
        files, name = notices(package), f"{package['name']} {package['version']}"
        if package["source"]:
            print(f"{name}: {package['license']} {package['repository'] or ''}".rstrip())
            if not files:
                authors = ", ".join(package["authors"]) or "its contributors"
                print(f"    By {authors}. It ships no licence file; the licence's standard text applies.")
        for file in files:
            place = file.relative_to(Path(package["manifest_path"]).parent)
            owners[file.read_text(errors="replace").strip()].append(f"{name} ({place})")
    # These come inside crates that leave their notices out.
    for file in sorted(root.glob("assets/licences/*.txt")):
        owners[file.read_text().strip()].append(file.stem)
    for text, names in owners.items():
        print("", RULE, *names, RULE, text, sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

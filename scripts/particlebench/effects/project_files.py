"""The files of a game's project, as its engine sees them."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

_GODOT_PROJECT = "project.godot"
_UNITY_CACHES = {"Library", "Temp", "Logs", "obj"}


@dataclass
class Walk:
    """What a search passed over."""

    ignored: list[Path] = field(default_factory=list)
    unreadable: list[tuple[Path, str]] = field(default_factory=list)

    def files(self, folder: Path, is_wanted: Callable[[str], bool]) -> Iterator[Path]:
        """In a fixed order, so that the same project gives the same workload."""
        # os.walk is recursive before Python 3.12.
        pending = [(folder, godot_project(folder) is not None)]
        while pending:
            parent, in_godot = pending.pop()
            try:
                with os.scandir(parent) as found:
                    entries = {entry.name: entry for entry in found}
            except OSError as error:
                self.unreadable.append((parent, f"cannot be read: {error.strerror}"))
                continue
            is_project = _GODOT_PROJECT in entries
            if parent != folder and (".gdignore" in entries or (in_godot and is_project)):
                self.ignored.append(parent)
                continue
            in_godot = in_godot or is_project
            folders = []
            for name in sorted(name for name in entries if not _is_hidden(entries[name])):
                path = parent / name
                if not entries[name].is_dir(follow_symlinks=False):
                    if is_wanted(name) and os.path.isfile(path):
                        yield path
                    elif is_wanted(name) and not os.path.isdir(path):
                        self.unreadable.append((path, "is a broken link or not a plain file"))
                elif not in_godot and _unity_ignores(name, entries):
                    self.ignored.append(path)
                else:
                    folders.append((path, in_godot))
            pending += reversed(folders)


def godot_project(folder: Path) -> Path | None:
    return next((each for each in folders_up(folder) if _is_godot_project(each)), None)


def unity_asset_folders(folder: Path) -> list[Path]:
    """Those of the project around a folder. Packages that it downloaded hold prefabs too."""
    for each in folders_up(folder):
        if os.path.isdir(each / "Assets"):
            return [each / "Assets", each / "Packages", each / "Library" / "PackageCache"]
    return []


def folders_up(folder: Path) -> list[Path]:
    real = Path(os.path.realpath(folder))
    return [real, *real.parents]


def _is_godot_project(folder: Path) -> bool:
    return os.path.isfile(folder / _GODOT_PROJECT)


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    if sys.platform == "win32":
        if entry.stat(follow_symlinks=False).st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN:
            return True
    return entry.name.startswith(".")


def _unity_ignores(name: str, siblings: dict[str, os.DirEntry[str]]) -> bool:
    if "Assets" in siblings and "ProjectSettings" in siblings:
        return name not in ("Assets", "Packages")
    return (name.endswith("~") or name.lower() == "cvs"
            or ("Assets" in siblings and name in _UNITY_CACHES))

"""Follows the files that a Godot scene or a Unity prefab instances. The rules are the same."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, NoReturn, TypeVar

from particlebench.cli import InputError
from particlebench.effects.fields import printable
from particlebench.effects.file_text import HEAD_BYTES, LARGEST_SCENE, as_text, read_text
from particlebench.effects.project_files import Walk
from particlebench.effects.workload import Effect, NoParticles

DEEPEST_NESTING = 64
# Engines instance these as scenes, but they hold no particles.
MODELS = (".glb", ".gltf", ".blend", ".fbx", ".dae", ".obj", ".3ds", ".max", ".ma", ".mb", ".psb",
          ".st", ".st9", ".spm", ".ase", ".aseprite")


class CannotExpand(InputError):
    """Refuses every file that holds this one, where a missing or damaged one gets a note."""


@dataclass
class Nested:
    """A file, with all that it instances."""

    emitters: int = 0
    depth: int = 1
    unfollowed: int = 0  # instances
    instanced: set[str] = field(default_factory=set)  # real paths of the files with particles
    notes: dict[str, None] = field(default_factory=dict)  # in order, and each once

    def as_effect(self, engine: str, if_empty: str) -> Effect:
        effect = Effect(engine, notes=list(self.notes), files=1 + len(self.instanced),
                        instanced=self.instanced, unfollowed=self.unfollowed)
        if not self.emitters:
            self._refuse(if_empty)
        return effect

    def _refuse(self, if_empty: str) -> NoReturn:
        notes = list(self.notes)[:3]
        if not self.unfollowed:
            raise NoParticles("; ".join([if_empty, *notes]))
        reason = f"may hold particles in instances that are not followed ({self.unfollowed:,})"
        raise InputError("; ".join([reason, *notes]))


@dataclass
class Project:
    """What one import has read, so that nothing is read twice."""

    folder: Path | None = None  # that the user named
    files: dict[str, Nested | str] = field(default_factory=dict)  # or why one cannot be read
    _indexes: dict[tuple[Path, re.Pattern[str]], dict[str, Path]] = field(default_factory=dict)

    def find_by_id(self, wanted: str, folders: Sequence[Path], suffixes: tuple[str, ...],
                   pattern: re.Pattern[str]) -> Path | None:
        """The file whose first lines match with that id as the pattern's group."""
        for folder in folders:
            if (folder, pattern) not in self._indexes:
                paths = Walk().files(folder, lambda name: name.lower().endswith(suffixes))
                self._indexes[folder, pattern] = {id_in(path, pattern): path for path in paths}
            if path := self._indexes[folder, pattern].get(wanted):
                return path
        return None


def id_in(path: Path, pattern: re.Pattern[str]) -> str:
    with suppress(OSError), path.open("rb") as file:
        if found := pattern.search(as_text(file.read(HEAD_BYTES))):
            return found[1]
    return ""


File = TypeVar("File", bound=Nested)


class NestedReader(Generic[File]):
    noun = "scene"

    def __init__(self, file: File, path: Path | None, project: Project,
                 holders: Sequence[str] = ()) -> None:
        """`holders` are the real paths of the files around this one, from the outermost."""
        self.file, self.path, self.project = file, path, project
        self.holders = [*holders, os.path.realpath(path) if path else ""]

    def read_inner(self, text: str, path: Path) -> File:
        raise NotImplementedError

    def follow(self, path: Path) -> File | str:
        """The file, or why it cannot be read."""
        real = os.path.realpath(path)
        if real in self.holders:
            cycle = [*self.holders[self.holders.index(real):], real]
            names = " > ".join(printable(os.path.basename(each)) for each in cycle)
            raise CannotExpand(f"has {self.noun}s that instance each other in a cycle: {names}")
        inner = self.project.files.get(real)
        if len(self.holders) + (inner.depth if isinstance(inner, Nested) else 1) > DEEPEST_NESTING:
            raise CannotExpand(f"nests over the limit of {DEEPEST_NESTING} {self.noun}s")
        if inner is None:
            inner = self.project.files[real] = self._read(path)
        if not isinstance(inner, type(self.file)):
            return inner if isinstance(inner, str) else f"is not a {self.noun}"
        self.file.depth = max(self.file.depth, inner.depth + 1)
        self.file.notes |= inner.notes
        if inner.emitters:
            self.file.instanced |= {real, *inner.instanced}
        return inner

    def place(self, name: str, inner: File | str) -> File | None:
        """Counts one instance of what `follow` gave."""
        if isinstance(inner, str):
            self.file.unfollowed += 1
            self.note(f"the {self.noun} '{printable(name, 200)}' is not followed, since it {inner}")
            return None
        self.file.unfollowed += inner.unfollowed
        self.file.emitters += inner.emitters
        return inner

    def note(self, note: str) -> None:
        if len(self.holders) > 1:
            note = f"in {printable(os.path.basename(self.holders[-1]))}, {note}"
        self.file.notes[note] = None

    def _read(self, path: Path) -> File | str:
        try:
            return self.read_inner(read_text(path, LARGEST_SCENE), path)
        except CannotExpand:
            raise
        except InputError as error:
            return str(error)


def over_the_limit(limit: str) -> InputError:
    return CannotExpand(f"is over the limit of {limit}, counting each instance")

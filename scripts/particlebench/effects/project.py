"""Imports files and folders as one workload, and reports on standard error."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from particlebench.cli import InputError
from particlebench.effects.combine import keep_busiest, merged, replay_one_shots
from particlebench.effects.detect import FORMATS, has_effect_suffix, read_effect_file
from particlebench.effects.fields import printable
from particlebench.effects.nesting import Project
from particlebench.effects.project_files import Walk
from particlebench.effects.summary import describe, some_of
from particlebench.effects.workload import Effect, NoParticles, workload_text

# A large project has thousands of scenes and prefabs with no particles.
MOST_EMPTY_FILES_LISTED = 20

_LONGEST_PATH = 300


def default_name(paths: Sequence[Path]) -> str:
    first = Path(os.path.abspath(paths[0]))
    name = printable(first.name if os.path.isdir(first) else first.stem) or "effects"
    return name if len(paths) == 1 else f"{name} and {len(paths) - 1} more"


def import_workload(name: str, paths: Sequence[Path]) -> str:
    """The text of the workload file."""
    with suppress(MemoryError):
        return _import_workload(name, paths)
    raise InputError("ran out of memory; import fewer files at a time")


def _import_workload(name: str, paths: Sequence[Path]) -> str:
    alone = len(paths) == 1 and not os.path.isdir(paths[0])
    skipped: list[str] = []
    effect = _read(paths[0], Project()) if alone else _read_all(paths, skipped)
    warning = keep_busiest(effect)
    if effect.files > 1:
        replay_one_shots(effect)
    lines = [*describe(effect), *skipped, *([f"warning: {warning}"] if warning else [])]
    print("\n".join(lines), file=sys.stderr)
    return workload_text(name, effect)


def _shown(path: Path | str) -> str:
    return printable(str(path), _LONGEST_PATH)


def _read(path: Path, project: Project) -> Effect:
    try:
        return read_effect_file(path, project)
    except OSError as error:
        raise InputError(f"cannot read {_shown(path)}: {error.strerror}") from None
    except InputError as error:
        raise type(error)(f"{_shown(path)}: {error}") from None
    except MemoryError:
        pass  # leaving the handler frees what was read
    raise InputError(f"{_shown(path)}: ran out of memory while reading it")


def _read_all(paths: Sequence[Path], skipped: list[str]) -> Effect:
    effects: dict[str, Effect] = {}
    empty: list[str] = []
    seen: set[str] = set()
    labels: dict[str, str] = {}  # by real path
    project = Project()
    for given in paths:
        is_folder = os.path.isdir(given)
        project.folder = given if is_folder else None
        for path in _effect_files(given, skipped) if is_folder else [given]:
            if (real := os.path.realpath(path)) in seen:
                continue
            seen.add(real)
            label = _shown(path.relative_to(given) if is_folder else path.name)
            try:
                effect = _read(path, project)
                labels[real] = f"{label} #{len(effects) + 1}" if label in effects else label
                effects[labels[real]] = effect
            except InputError as error:
                if is_folder and isinstance(error, NoParticles):
                    empty.append(label)
                    if len(empty) > MOST_EMPTY_FILES_LISTED:
                        continue
                skipped.append(f"skipped: {error}")
    if unlisted := empty[MOST_EMPTY_FILES_LISTED:]:
        skipped.append(f"skipped: {len(unlisted):,} more with no particles: {some_of(unlisted)}")
    if not effects:
        sys.stderr.writelines(line + "\n" for line in skipped)
        wanted = "no effect that can be used" if skipped else f"nothing named like {FORMATS}"
        raise InputError(f"{some_of([_shown(path) for path in paths])}: found {wanted}")
    return _without_instanced(effects, labels, {os.path.realpath(path) for path in paths})


def _without_instanced(
    effects: dict[str, Effect], labels: dict[str, str], named: set[str]
) -> Effect:
    """A scene that another one holds is counted there, and by itself only if the user named it."""
    instanced = {real for effect in effects.values() for real in effect.instanced}
    unnamed = instanced - named
    held = {label: None for real, label in labels.items() if real in unnamed}
    whole = merged({label: effect for label, effect in effects.items() if label not in held})
    whole.files = len(instanced.union(labels))
    if held:
        whole.notes.insert(0, f"counted only where instanced or inherited: {some_of(list(held))}")
    return whole


def _effect_files(folder: Path, skipped: list[str]) -> Iterator[Path]:
    walk = Walk()
    yield from walk.files(folder, has_effect_suffix)
    skipped += [f"skipped: {_shown(path)}: {reason}" for path, reason in walk.unreadable]
    if ignored := [_shown(path.relative_to(folder)) for path in walk.ignored]:
        skipped.append(f"passed over, as the engine does: {some_of(ignored)}")

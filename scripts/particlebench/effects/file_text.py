"""An effect file's bytes as text that a reader can trust."""

import re
from pathlib import Path

from particlebench.cli import InputError
from particlebench.effects.fields import line_number
from particlebench.files import decode

LARGEST_SCENE = 256 << 20
HEAD_BYTES = 4096

_UNREADABLE = (
    (re.compile(rb"RS[RC]C"), "is a binary Godot file; save the scene as .tscn"),
    (re.compile(rb"Unity(FS|Web|Raw)\0|\0.{15,60}\d\.\d+\.\d+[a-z]\d+[\w-]*\0", re.DOTALL),
     "is a binary Unity asset; set Asset Serialization to Force Text and save it again"),
    (re.compile(rb"version https://git-lfs"), "is a Git LFS pointer; run git lfs pull"))
# Each starts with its marker and then looks back for the line's start, which searches fastest.
_CONFLICT_MARKERS = [re.compile(rf"{sign * 7}(?<![^\n].{{7}})(?!\S)") for sign in "<=>"]


def read_text(path: Path, limit: int) -> str:
    """For a file that another one names."""
    try:
        with path.open("rb") as file:
            check_head(file.read(HEAD_BYTES), path.stat().st_size, limit)
        text = as_text(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot be opened: {error.strerror}") from None
    refuse_merge_conflict(text)
    return text


def check_head(head: bytes, size: int, limit: int) -> None:
    for signature, reason in _UNREADABLE:
        if signature.match(head):
            raise InputError(reason)
    if size > limit:
        raise InputError(f"is over the limit of {limit >> 20} MiB")


def as_text(data: bytes) -> str:
    text = decode(data).lstrip("\N{ZERO WIDTH NO-BREAK SPACE}").rstrip("\0\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def refuse_merge_conflict(text: str) -> None:
    starts = [0]
    for marker in _CONFLICT_MARKERS:
        if (found := marker.search(text, starts[-1])) is None:
            return
        starts.append(found.start())
    raise InputError(
        f"has a merge conflict on line {line_number(text, starts[1])}; resolve it first")

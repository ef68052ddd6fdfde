"""Reads a user's file as text, and replaces a file so that a full disk or Ctrl-C loses nothing."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from particlebench.cli import InputError


def decode(data: bytes) -> str:
    """Any Unicode encoding. Other bytes become escapes: a guess could garble a sound file."""
    return data.decode(json.detect_encoding(data), "backslashreplace")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives the path to write to. A device, such as /dev/stdout, is written in place."""
    in_place = path.exists() and not path.is_file()
    target = path if in_place else path.resolve()
    draft = target if in_place else target.with_name(f".{os.getpid()}.part{target.suffix}")
    try:
        yield draft
        if not in_place:
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if not in_place and draft.exists():
            draft.unlink()

"""Opens a heaptrack recording as a stream of lines, whatever its compression."""

import gzip
import io
import os
import subprocess
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from particlebench.cli import InputError

LONGEST_LINE = 16 << 20  # template names are long, but a foreign file may have no line end at all

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_GZIP_MAGIC = b"\x1f\x8b"


@contextmanager
def open_recording(path: Path) -> Iterator[Iterator[bytes]]:
    """The lines end in an EOFError if the compressed data was cut off."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    with file:
        start = file.peek(len(_ZSTD_MAGIC))
        if start.startswith(_ZSTD_MAGIC):
            with _start_zstd(file) as zstd:
                try:
                    yield _zstd_lines(zstd)
                finally:
                    zstd.kill()
        elif start.startswith(_GZIP_MAGIC):
            try:
                yield _lines(gzip.GzipFile(fileobj=file))
            except (zlib.error, gzip.BadGzipFile):
                raise InputError("is a damaged gzip file") from None
        else:
            yield _lines(file)


def _lines(stream: IO[bytes] | io.BufferedIOBase) -> Iterator[bytes]:
    return iter(partial(stream.readline, LONGEST_LINE), b"")


def _start_zstd(file: io.BufferedReader) -> "subprocess.Popen[bytes]":
    if not file.seekable():
        raise InputError("is a pipe of zstd data; pass it through `zstd -dc` first")
    os.lseek(file.fileno(), 0, os.SEEK_SET)  # the buffer has read ahead
    try:
        return subprocess.Popen(
            ["zstd", "-dc"], stdin=file, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    except FileNotFoundError:
        raise InputError("needs the zstd program; install the package zstd") from None


def _zstd_lines(zstd: "subprocess.Popen[bytes]") -> Iterator[bytes]:
    assert zstd.stdout is not None and zstd.stderr is not None
    yield from _lines(zstd.stdout)
    if b"premature end" in zstd.stderr.read():
        raise EOFError
    if zstd.wait() != 0:
        raise InputError("is a damaged zstd file")

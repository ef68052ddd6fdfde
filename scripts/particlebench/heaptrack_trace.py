"""Turns the lines of a heaptrack recording into the rows of a trace.

Numbers are hexadecimal, and `c MILLISECONDS` is a time stamp. A raw recording has
`+ SIZE STACK ADDRESS` and `- ADDRESS`. An ordinary one has no addresses: each `a SIZE STACK`
declares the next kind of block, and `+ KIND` and `- KIND` refer to it.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction

from particlebench.cli import InputError
from particlebench.heaptrack_recording import LONGEST_LINE

NEWEST_FILE_VERSION = 3
LARGEST_BLOCK = 1 << 30  # the limit of harness/workload/trace.cpp

_VERSION_LINE = re.compile(rb"(?:\xef\xbb\xbf)?v [0-9a-f]+(?: ([0-9a-f]{1,8}))?\s*")
_SYSTEM_LINE = re.compile(rb"I [0-9a-f]+ [0-9a-f]+\s*")
_LONGEST_HEAD = 10_000
_LEFT_OUT = 0  # in place of the id of a block that is not in the trace


class TraceWriter:
    def __init__(self, write: Callable[[str], object], frame_ms: Fraction) -> None:
        self.allocations = 0
        self.frees = 0
        self.frames = 0  # those with an operation
        self.unmatched_frees = 0
        self.oversized_blocks = 0
        self.cut_short = False
        self.has_addresses = False
        self._write = write
        self._frame_ms = frame_ms
        self._frame = 0
        self._written_frame = -1
        self._kind_sizes: list[int] = []
        self._live_by_kind: defaultdict[int, list[int]] = defaultdict(list)
        self._live_by_address: dict[int, int] = {}

    def convert(self, lines: Iterator[bytes]) -> None:
        try:
            self._convert_lines(lines)
        except EOFError:
            self.cut_short = True
        if self.allocations == 0:
            raise InputError("is cut short before its first allocation" if self.cut_short
                             else "records no allocation that a trace can hold")

    def _convert_lines(self, lines: Iterator[bytes]) -> None:
        _check_version(next(lines, b""))
        handlers = {b"+": self._on_allocation,
                    b"-": self._on_free,
                    b"a": self._on_kind,
                    b"c": self._on_time_stamp}
        for number, line in enumerate(_without_command(lines), 2):
            if len(line) == LONGEST_LINE:
                raise InputError(f"line {number} is over the limit of {LONGEST_LINE >> 20} MiB")
            handler = handlers.get(line[:1])
            if handler is None:
                continue
            if not line.endswith(b"\n"):
                self.cut_short = True  # its last number may have lost digits
                continue
            try:
                if b"-" in line[1:]:
                    raise ValueError("negative number")
                handler([int(word, 16) for word in line[1:].split()])
            except (ValueError, IndexError):
                shown = ascii(line.strip()[:60].decode("latin-1"))
                raise InputError(f"line {number} is damaged: {shown}") from None

    def _on_kind(self, numbers: list[int]) -> None:
        size, _stack = numbers
        self._kind_sizes.append(size)

    def _on_time_stamp(self, numbers: list[int]) -> None:
        (milliseconds,) = numbers
        if milliseconds.bit_length() > 48:
            raise ValueError("impossible time")
        self._frame = max(self._frame, milliseconds // self._frame_ms)

    def _on_allocation(self, numbers: list[int]) -> None:
        if len(numbers) == 1:
            kind = numbers[0]
            self._live_by_kind[kind].append(self._allocate(self._kind_sizes[kind]))
            return
        size, _stack, address = numbers
        self.has_addresses = True
        # An address that is handed out again was freed, even if heaptrack missed it.
        self._free(self._live_by_address.get(address, _LEFT_OUT))
        self._live_by_address[address] = self._allocate(size)

    def _on_free(self, numbers: list[int]) -> None:
        (key,) = numbers
        if key in self._live_by_address:
            self._free(self._live_by_address.pop(key))
        elif blocks := self._live_by_kind.get(key):
            # The recording does not say which of them; most blocks die young.
            self._free(blocks.pop())
        else:
            self.unmatched_frees += 1

    def _allocate(self, size: int) -> int:
        if size > LARGEST_BLOCK:
            self.oversized_blocks += 1
            return _LEFT_OUT
        self.allocations += 1
        self._write_row(f"alloc,{self.allocations},{size}")
        return self.allocations

    def _free(self, block: int) -> None:
        if block != _LEFT_OUT:
            self.frees += 1
            self._write_row(f"free,{block},")

    def _write_row(self, operation: str) -> None:
        if self._frame != self._written_frame:
            if self.frames == 0:
                self._write("frame,op,id,bytes\n")
            self.frames += 1
            self._written_frame = self._frame
        self._write(f"{self._frame},{operation}\n")


def _without_command(lines: Iterator[bytes]) -> Iterator[bytes]:
    """Blanks the recorded command, which may have line breaks. The system's details follow it."""
    head: list[bytes] = []
    try:
        for line in lines:
            head.append(line)
            if _SYSTEM_LINE.fullmatch(line):
                start = next((i for i, one in enumerate(head) if one.startswith(b"X ")), len(head))
                head[start:] = [b"\n"] * (len(head) - start)
                break
            if len(head) == _LONGEST_HEAD or len(line) == LONGEST_LINE:
                break
    except EOFError:
        yield from head
        raise
    yield from head
    yield from lines


def _check_version(first_line: bytes) -> None:
    if not first_line:
        raise InputError("is empty")
    match = _VERSION_LINE.fullmatch(first_line)
    if match is None:
        raise InputError("is not a heaptrack recording, which starts with a version line")
    version = int(match[1] or b"0", 16)
    if version > NEWEST_FILE_VERSION:
        raise InputError(f"has heaptrack file version {version}, and this script reads up to "
                         f"{NEWEST_FILE_VERSION}")

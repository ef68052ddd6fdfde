"""Makes a trace for `particlebench alloc --trace` from a heaptrack recording."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import TextIO

from particlebench.cli import InputError
from particlebench.files import replacing
from particlebench.heaptrack_recording import open_recording
from particlebench.heaptrack_trace import TraceWriter

EXAMPLE = """example:
  heaptrack --raw -o game ./game
  import-heaptrack game.raw.zst --out game.csv
  particlebench alloc --trace game.csv"""

SHORTEST_FRAME_MS = 1
LONGEST_FRAME_MS = 3_600_000


def main(argv: Sequence[str]) -> int:
    arguments = _parser().parse_args(argv)
    recording: Path = arguments.recording
    out: Path | None = arguments.out
    if out is not None and out.exists() and recording.exists() and out.samefile(recording):
        raise InputError(f"--out {out} would replace the recording")
    with _open_output(out) as output:
        writer = TraceWriter(output.write, arguments.frame_ms)
        try:
            with open_recording(recording) as lines:
                writer.convert(lines)
        except InputError as error:
            raise InputError(f"{recording}: {error}") from None
    print("\n".join(_describe(writer)), file=sys.stderr)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="import-heaptrack",
                                     description=__doc__,
                                     epilog=EXAMPLE,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "recording", metavar="RECORDING", type=Path, help=".zst, .gz or plain; raw or not")
    parser.add_argument("--out", metavar="FILE", type=Path, help="default: standard output")
    parser.add_argument("--frame-ms",
                        metavar="MS",
                        type=_frame_length,
                        default=Fraction(1000, 60),
                        help="the length of a frame in milliseconds; default: 1000/60")
    return parser


def _frame_length(text: str) -> Fraction:
    try:
        # Fraction would spend minutes on an exponent such as 1e999999999.
        milliseconds = Fraction(0 if "e" in text.lower() else text)
    except (ValueError, ZeroDivisionError):
        milliseconds = Fraction(0)
    if not SHORTEST_FRAME_MS <= milliseconds <= LONGEST_FRAME_MS:
        raise argparse.ArgumentTypeError(
            f"needs a number from {SHORTEST_FRAME_MS} to {LONGEST_FRAME_MS:,}, "
            f"such as 33.3 or 1000/30, not {text!r}")
    return milliseconds


@contextmanager
def _open_output(path: Path | None) -> Iterator[TextIO]:
    """A failed import leaves a file as it was, since half a trace would still replay."""
    if path is None:
        yield sys.stdout
    else:
        with replacing(path) as draft, draft.open("w", encoding="ascii") as file:
            yield file


def _describe(writer: TraceWriter) -> list[str]:
    lines = [
        f"allocations: {writer.allocations:,}; frees: {writer.frees:,}; frames: {writer.frames:,}"]
    if writer.unmatched_frees:
        lines.append(f"note: frees with no allocation, left out: {writer.unmatched_frees:,}")
    if writer.oversized_blocks:
        lines.append(f"note: blocks over 1 GiB, left out: {writer.oversized_blocks:,}")
    if writer.cut_short:
        lines.append("note: the recording is cut short, so the trace ends where it does")
    if not writer.has_addresses:
        lines.append("note: each free takes the newest block of its size and call stack; "
                     "record with `heaptrack --raw` for the exact order")
    return lines

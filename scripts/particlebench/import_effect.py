"""Prints a particlebench workload from a particle editor's file."""

import argparse
import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from particlebench.cli import InputError, run
from particlebench.effects.detect import LARGEST_FILE, read_effect
from particlebench.effects.fields import printable
from particlebench.effects.workload import Effect, Emitter, Range, as_workload

EXAMPLE = """example:
  import-effect fire.pex > fire.json
  particlebench run --workload fire.json"""

# A list with no object in it, which reads best on one line.
_LIST_OF_NUMBERS = re.compile(r"\[\n[-+.,e\d\s\[\]]*\]")


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="import-effect",
        description=__doc__,
        epilog=EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "file",
        metavar="FILE",
        type=Path,
        help="a Particle Designer .plist, a Starling .pex or a libGDX 2D .p",
    )
    path: Path = parser.parse_args(argv).file
    shown = printable(str(path), 300)
    try:
        with path.open("rb") as file:
            effect = read_effect(file.read(LARGEST_FILE + 1))
    except OSError as error:
        raise InputError(f"cannot read {shown}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{shown}: {error}") from None
    text = json.dumps(as_workload(printable(path.stem), effect), indent=2)
    print(_LIST_OF_NUMBERS.sub(lambda match: json.dumps(json.loads(match[0])), text))
    print("\n".join(describe(effect)), file=sys.stderr)
    return 0


def describe(effect: Effect) -> list[str]:
    return [
        f"{effect.format_name} effect",
        *(
            f"{emitter.name}: rate {_rate(emitter)}; life {_life(emitter)}; "
            f"cap {emitter.cap}; {_timing(emitter)}"
            for emitter in effect.emitters
        ),
        *(f"note: {note}" for note in effect.notes),
        "ignored: motion, size, colour and texture; --kernel and --size set the work per particle",
    ]


def _span(value: Range) -> str:
    return f"{value.low:g}" if value.spread == 0 else f"{value.low:g} to {value.high:g}"


def _rate(emitter: Emitter) -> str:
    text = f"{_span(emitter.rate)} a second"
    if emitter.rate_curve:
        text += ", times a curve"
    if emitter.min_live:
        text += f", topped up to {emitter.min_live} live"
    return text


def _life(emitter: Emitter) -> str:
    life = emitter.life
    text = f"{_span(life.within(0, float('inf')))} s"
    if emitter.life_per_cycle and life.spread > 0:
        text += " per cycle"
    if emitter.life_curve:
        text += ", times a curve"
    if life.high <= 0:
        text += ", all dead at birth"
    elif life.low < 0:
        text += f", {-life.low / (2 * life.spread):.0%} dead at birth"
    return text


def _timing(emitter: Emitter) -> str:
    if emitter.duration is None:
        return "endless"
    text = f"{'loops over' if emitter.loop else 'one shot of'} {_span(emitter.duration)} s"
    return f"{text} after a delay of {_span(emitter.delay)} s" if emitter.delay.high else text


if __name__ == "__main__":
    run(main)

"""What a reader produces, and its form as workload JSON (see docs/workloads.md)."""

import json
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from particlebench.cli import InputError

# The limits of harness/workload/workloads.cpp.
MOST_EMITTERS = 256
LARGEST_WORKLOAD = 4 << 20
MOST_CURVE_POINTS = 1000
MOST_BURSTS = 1000
MOST_PARTICLES = 1_000_000_000
HIGHEST_RATE = 1e12
LONGEST_LIFE = 2000.0
LONGEST_TIME = 86400.0

FRAME = 1 / 60  # the program's default, assumed where an engine's count depends on it

Curve = list[tuple[float, float]]

# A list with no object in it, which reads best on one line.
_LIST_OF_NUMBERS = re.compile(r"\[\n[-+.,e\d\s\[\]]*\]")


class Range(NamedTuple):
    """A uniform draw."""

    low: float = 0
    high: float = 0

    @property
    def spread(self) -> float:
        return (self.high - self.low) / 2

    @property
    def mean(self) -> float:
        return self.low + self.spread

    @property
    def clamped_mean(self) -> float:
        """The mean, with draws below 0 counted as 0."""
        if self.low >= 0:
            return self.mean
        return self.high**2 / (4 * self.spread) if self.high > 0 else 0

    def times(self, factor: float) -> "Range":
        return Range(*sorted((self.low * factor, self.high * factor)))

    def plus(self, other: "Range") -> "Range":
        return Range(self.low + other.low, self.high + other.high)

    def within(self, lowest: float, highest: float) -> "Range":
        return Range(*(min(max(end, lowest), highest) for end in self))


class Burst(NamedTuple):
    time: float
    size: Range


def count_with_mean(mean: float) -> Range:
    """A burst's count is rounded, so a fraction needs a draw that rounds to it on average."""
    if abs(mean - round(mean)) < 1e-6:
        return Range(round(mean), round(mean))
    return Range(mean - 0.5, mean + 0.5) if mean >= 0.5 else Range(0, 0.5 / (1 - mean))


@dataclass
class Emitter:
    """Times are in seconds. A life below 0 is dead at birth, and no duration is endless."""

    name: str
    cap: int
    life: Range
    life_per_cycle: bool = False
    life_curve: Curve = field(default_factory=list)
    rate: Range = Range()
    rate_curve: Curve = field(default_factory=list)
    bursts: list[Burst] = field(default_factory=list)
    min_live: int = 0
    delay: Range = Range()
    duration: Range | None = None
    loop: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def one_shot(self) -> bool:
        return self.duration is not None and not self.loop


@dataclass
class Effect:
    format_name: str
    emitters: list[Emitter] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    files: int = 1
    instanced: set[str] = field(default_factory=set)  # real paths of the scenes that it holds
    unfollowed: int = 0  # instances of files that could not be read


class NoParticles(InputError):
    """A sound file with no effect in it, as most of a project's files are."""


def fit_to_limits(effect: Effect) -> None:
    """Cuts times that stand for "for ever" down to the limits, and refuses other excess."""
    if not effect.emitters:
        raise InputError("; ".join(["has no emitter that can spawn", *effect.notes[:3]]))
    for emitter in effect.emitters:
        if emitter.cap > MOST_PARTICLES:
            raise InputError(f"a cap of {emitter.cap:,} is over the limit of {MOST_PARTICLES:,}")
        if max(len(emitter.rate_curve), len(emitter.life_curve)) > MOST_CURVE_POINTS:
            raise InputError(f"a curve is over the limit of {MOST_CURVE_POINTS:,} points")
        emitter.rate = emitter.rate.within(0, HIGHEST_RATE)
        if emitter.life.high > LONGEST_LIFE:
            emitter.notes.append(f"life is cut to the limit of {LONGEST_LIFE:g} s")
            emitter.life = emitter.life.times(LONGEST_LIFE / emitter.life.high)
        if max(emitter.delay.high, (emitter.duration or Range()).high) > LONGEST_TIME:
            emitter.notes.append("delay and duration are cut to the limit of a day")
        emitter.delay = emitter.delay.within(0, LONGEST_TIME)
        if emitter.duration is not None:
            emitter.duration = emitter.duration.within(0, LONGEST_TIME)
            emitter.bursts = [
                Burst(min(max(time, 0), emitter.duration.high), count.within(0, MOST_PARTICLES))
                for time, count in emitter.bursts]


def workload_text(name: str, effect: Effect) -> str:
    text = json.dumps(as_workload(name, effect), indent=2)
    return _LIST_OF_NUMBERS.sub(lambda match: json.dumps(json.loads(match[0])), text) + "\n"


def as_workload(name: str, effect: Effect) -> dict[str, object]:
    source = f"a {effect.format_name} file"
    if effect.files > 1:
        source = f"{effect.files:,} {effect.format_name} files"
    return {"schema": 1,
            "name": name,
            "description": f"Imported from {source}",
            "emitters": [_emitter_json(emitter) for emitter in effect.emitters]}


def _emitter_json(emitter: Emitter) -> dict[str, object]:
    optional: dict[str, object] = {
        "rate": _range_json(emitter.rate),
        "rate_curve": _curve_json(emitter.rate_curve),
        "bursts": [
            {"time": _rounded(time), "count": _range_json(count)} for time, count in emitter.bursts
        ],
        "life_curve": _curve_json(emitter.life_curve),
        "min_live": emitter.min_live,
        "delay": _range_json(emitter.delay),
        "loop": emitter.loop}
    keys: dict[str, object] = {"name": emitter.name,
                               "cap": emitter.cap,
                               "life": _life_json(emitter)}
    keys.update((key, value) for key, value in optional.items() if value)
    if emitter.duration is not None:
        keys["duration"] = _range_json(emitter.duration)
    return keys


def _life_json(emitter: Emitter) -> object:
    life = emitter.life
    if life.low + life.high < 0:
        # A workload's mean cannot be negative, so keep the mean of what is left above 0.
        life = Range(-4 * life.clamped_mean, 4 * life.clamped_mean)
    if life.spread == 0:
        return _rounded(life.high)
    keys: dict[str, object]
    if life.low < 0:
        mean = _rounded(life.low + life.spread)
        spread = min(_rounded(life.spread), LONGEST_LIFE - mean)
        keys = {"distribution": "clamped", "mean": mean, "spread": spread}
    else:
        keys = {"distribution": "uniform", "min": _rounded(life.low), "max": _rounded(life.high)}
    if emitter.life_per_cycle:
        keys["per_cycle"] = True
    return keys


def _range_json(value: Range) -> float | list[float]:
    low, high = _rounded(value.low), _rounded(value.high)
    return low if low == high else [low, high]


def _curve_json(curve: Curve) -> list[list[float]]:
    return [[_rounded(time), _rounded(factor)] for time, factor in curve]


def _rounded(value: float) -> float:
    """Editors save 32-bit floats, so 0.01 arrives as 0.009999999776."""
    short = float(f"{value:.7g}")
    return int(short) if short.is_integer() else short

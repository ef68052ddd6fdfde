"""libGDX's values that vary over emitter time, and their nearest form as a range times a curve."""

import bisect
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from particlebench.cli import InputError
from particlebench.effects.fields import Fields
from particlebench.effects.workload import MOST_CURVE_POINTS, Curve, Range

_STEP_WIDTH = 1e-6
_PIECES_NEAR_ZERO = 8


@dataclass(frozen=True)
class ScaledValue:
    low: Range = Range()
    high: Range = Range()
    relative: bool = False
    times: tuple[float, ...] = (0,)
    scaling: tuple[float, ...] = (1,)

    @property
    def is_random(self) -> bool:
        return self.low.spread > 0 or self.high.spread > 0

    def at(self, progress: float) -> Range:
        scale = self._scale(progress)
        return self.low.times(1 if self.relative else 1 - scale).plus(self.high.times(scale))

    def corners(self) -> list[float]:
        steps = [time - _STEP_WIDTH for time, same in zip(self.times, self.times[1:])
                 if time == same]
        return [*self.times, *steps]

    def _scale(self, progress: float) -> float:
        after = bisect.bisect_right(self.times, progress)
        if after == 0:
            return self.scaling[0]
        if after == len(self.times):
            return self.scaling[-1]
        start, end = self.times[after - 1], self.times[after]
        first, last = self.scaling[after - 1], self.scaling[after]
        return first + (last - first) * (progress - start) / (end - start)


def read_range(section: Fields, end: str) -> Range:
    return Range(*sorted((section.number(f"{end}Min"), section.number(f"{end}Max"))))


def truncated(draw: Range) -> Range:
    """The least and the most whole number that the draw can be cut down to."""
    low = math.trunc(draw.low)
    return Range(low, max(low, math.ceil(draw.high) - 1))


def read_scaled_value(section: Fields) -> ScaledValue:
    times, scaling = _read_list(section, "timeline"), _read_list(section, "scaling")
    if len(scaling) < len(times):
        raise InputError(f"{section.where}scalingCount is less than timelineCount")
    if list(times) != sorted(times):
        raise InputError(f"{section.where}the timeline is out of order")
    return ScaledValue(
        read_range(section, "low"),
        read_range(section, "high"),
        section.flag("relative", False),
        times,
        scaling[: len(times)],
    )


def _read_list(section: Fields, name: str) -> tuple[float, ...]:
    count = int(section.number(f"{name}Count"))
    if not 1 <= count <= MOST_CURVE_POINTS:
        raise InputError(f"{section.where}{name}Count must be from 1 to {MOST_CURVE_POINTS:,}")
    return tuple(section.number(f"{name}{index}") for index in range(count))


def as_range_and_curve(
    value_at: Callable[[float], Range], corners: Iterable[float]
) -> tuple[Range, Curve]:
    """The range where the value is highest, and a curve that gives the right mean elsewhere."""
    times = sorted({0.0, 1.0, *(time for time in corners if 0 < time < 1)})
    # Clamping at 0 bends what would be a straight line.
    for start, end in zip(times[:-1], times[1:]):
        if min(value_at(start).low, value_at(end).low) < 0:
            times += [start + (end - start) * piece / _PIECES_NEAR_ZERO
                      for piece in range(1, _PIECES_NEAR_ZERO)]
    means = {time: value_at(time).clamped_mean for time in sorted(times)}
    peak = max(means, key=lambda time: means[time])
    if math.isclose(min(means.values()), means[peak]):
        return value_at(peak), []
    return value_at(peak), [(time, mean / means[peak]) for time, mean in means.items()]

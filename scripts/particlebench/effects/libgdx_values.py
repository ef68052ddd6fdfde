"""libGDX's values that vary over emitter time."""

import math
from dataclasses import dataclass, replace

from particlebench.cli import InputError
from particlebench.effects.curves import interpolate
from particlebench.effects.fields import Fields
from particlebench.effects.workload import MOST_CURVE_POINTS, Range

_STEP_WIDTH = 1e-6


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
        scale = interpolate(self.times, self.scaling, progress)
        return self.low.times(1 if self.relative else 1 - scale).plus(self.high.times(scale))

    def corners(self) -> list[float]:
        steps = [time - _STEP_WIDTH for time, same in zip(self.times, self.times[1:])
                 if time == same]
        return [*self.times, *steps]

    def read_ahead(self, lead: float) -> "ScaledValue":
        """The value that is `lead` of a cycle further on."""
        if lead >= 1 and lead >= self.times[-1]:
            return replace(self, times=(0,), scaling=self.scaling[-1:])
        return replace(self, times=tuple(time - lead for time in self.times))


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
    return ScaledValue(read_range(section, "low"),
                       read_range(section, "high"),
                       section.flag("relative", False),
                       times,
                       scaling[: len(times)])


def _read_list(section: Fields, name: str) -> tuple[float, ...]:
    count = int(section.number(f"{name}Count"))
    if not 1 <= count <= MOST_CURVE_POINTS:
        raise InputError(f"{section.where}{name}Count must be from 1 to {MOST_CURVE_POINTS:,}")
    return tuple(section.number(f"{name}{index}") for index in range(count))

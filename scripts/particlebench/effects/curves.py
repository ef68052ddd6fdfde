"""Values that vary over a cycle, in the form that a workload holds: a range times a curve."""

import bisect
import math
from collections.abc import Callable, Iterable, Sequence

from particlebench.effects.workload import Curve, Range

_PIECES_NEAR_ZERO = 8


def interpolate(times: Sequence[float], values: Sequence[float], time: float) -> float:
    """Linear between the points, and flat outside them."""
    after = bisect.bisect_right(times, time)
    if after == 0:
        return values[0]
    if after == len(times):
        return values[-1]
    start, end = times[after - 1], times[after]
    first, last = values[after - 1], values[after]
    return first + (last - first) * (time - start) / (end - start)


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


def average(curve: Curve) -> float:
    if not curve:
        return 1
    pieces = zip([(0, curve[0][1]), *curve], [*curve, (1, curve[-1][1])])
    return sum((end - start) * (first + last) / 2 for (start, first), (end, last) in pieces)

"""Unity's MinMaxCurve: a constant, a curve over the cycle, or a draw between two of either."""

from dataclasses import dataclass
from typing import NamedTuple

from particlebench.cli import InputError
from particlebench.effects.curves import interpolate
from particlebench.effects.fields import LARGEST_NUMBER
from particlebench.effects.unity_yaml import Values
from particlebench.effects.workload import Range

MOST_KEYS = 200

_CONSTANT, _CURVE, _TWO_CURVES, _TWO_CONSTANTS = range(4)
_MOST_PIECES = 8  # between two keys
_STEP_WIDTH = 1e-6


class _Line(NamedTuple):
    times: list[float]
    values: list[float]


class _Key(NamedTuple):
    time: float
    value: float
    in_slope: float
    out_slope: float


@dataclass(frozen=True)
class MinMaxCurve:
    """Never below 0, since it is a time or a count."""

    bounds: tuple[_Line, _Line]
    is_curved: bool = False

    def at(self, progress: float) -> Range:
        return Range(*sorted(max(interpolate(*line, progress), 0) for line in self.bounds))

    def corners(self) -> list[float]:
        return [time for line in self.bounds for time in line.times]


def between(first: float, second: float) -> MinMaxCurve:
    return MinMaxCurve((_Line([0], [first]), _Line([0], [second])))


def read_min_max_curve(parent: Values, key: str) -> MinMaxCurve:
    if isinstance(parent.mapping.get(key), str):
        return between(parent.number(key), parent.number(key))
    values = parent.child(key)
    state, scalar = values.number("minMaxState"), values.number("scalar")
    if state == _CONSTANT:
        return between(scalar, scalar)
    if state == _TWO_CONSTANTS and "minScalar" in values:
        return between(values.number("minScalar"), scalar)
    if state not in (_CURVE, _TWO_CURVES, _TWO_CONSTANTS):
        raise InputError(f"{values.where}minMaxState must be from 0 to 3, not {state:g}")
    upper = _read_line(values.child("maxCurve"), scalar)
    lower = upper if state == _CURVE else _read_line(values.child("minCurve"), scalar)
    if state == _TWO_CONSTANTS:
        return between(lower.values[0], upper.values[0])
    return MinMaxCurve((lower, upper), is_curved=True)


def _read_line(curve: Values, scalar: float) -> _Line:
    keys = [
        _Key(key.number("time"), key.number("value"),
             key.number("inSlope", 0), key.number("outSlope", 0))
        for key in curve.children("m_Curve")]
    keys.sort(key=lambda key: key.time)  # those that share a time keep their order
    if len(keys) > MOST_KEYS:
        raise InputError(f"{curve.where}m_Curve is over the limit of {MOST_KEYS} keys")
    if not keys:
        return _Line([0], [0])
    pieces = min(_MOST_PIECES, MOST_KEYS // len(keys))
    points = [point for pair in zip(keys, keys[1:]) for point in _segment(*pair, pieces)]
    points.append((keys[-1].time, keys[-1].value))
    return _Line([time for time, _ in points], [value * scalar for _, value in points])


def _segment(start: _Key, end: _Key, pieces: int) -> list[tuple[float, float]]:
    """Points on the cubic Hermite piece from one key up to the next. An infinite slope steps."""
    width, rise = end.time - start.time, end.value - start.value
    if max(abs(start.out_slope), abs(end.in_slope)) >= LARGEST_NUMBER:
        return [(start.time, start.value), (max(end.time - _STEP_WIDTH, start.time), start.value)]
    early, late = start.out_slope * width - rise, end.in_slope * width - rise
    shares = [piece / pieces for piece in range(pieces)] if early or late else [0]
    bulges = [t * (1 - t) * (early - t * (early + late)) for t in shares]
    return [(start.time + t * width, start.value + t * rise + by) for t, by in zip(shares, bulges)]

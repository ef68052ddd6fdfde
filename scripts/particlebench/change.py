"""Judges the change in one case between two runs against their noise."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

from particlebench import columns
from particlebench.labels import Row

SMALLEST_CHANGE = 1.02
# Runs whose probes found other floors did not mean the same by quiet.
FLOOR_TOLERANCE = 0.05
NOT_COMPARED = "not compared"
NOT_COMPARABLE = "not comparable"


@dataclass(frozen=True)
class Gap:
    """The logarithm of new over old, and how far that may be off."""

    log: float
    margin: float

    @property
    def is_clear(self) -> bool:
        return abs(self.log) > max(self.margin, math.log(SMALLEST_CHANGE))

    @property
    def bound(self) -> str:
        return f"within {max(1, math.ceil(100 * math.expm1(abs(self.log) + self.margin)))}%"


@dataclass(frozen=True)
class Change:
    """One case in both files."""

    old: Row
    new: Row
    column: str
    verdict: str
    least: float = math.nan  # New over old, less what the machine's own speed may explain.
    is_noise: bool = False

    @property
    def factor(self) -> float:
        if math.isnan(self.least):
            return math.nan
        return float(self.new[self.column] / self.old[self.column])

    @cached_property
    def gap(self) -> Gap | None:
        """In time, whatever the verdict goes by. None unless both did the same work."""
        old, new = self.old, self.new
        column = _time_column(old, new)
        if math.isnan(self.least) or not new[column] / old[column] > 0:
            return None
        margin = math.hypot(noise(old, column), noise(new, column))
        if column == "seconds" and on_one_machine(old, new):
            # Neither run's own noise shows how the machine changed between them.
            margin += _largest(new["probe_multiply_ns"] / old["probe_multiply_ns"],
                               new["probe_floor"] / old["probe_floor"])
        return Gap(math.log(new[column] / old[column]), margin)

    def regressed(self, allowed: float) -> bool:
        if self.verdict == "slower":
            return self.least > 1 + allowed
        return self.verdict in ("newly fails", "newly lossy")


def _largest(*factors: float) -> float:
    return max([0, *(abs(math.log(factor)) for factor in factors if factor > 0)])


def noise(row: Row, column: str) -> float:
    """The logarithm of the factor by which the row's figure may be off."""
    ratio = column if column == "build_ratio" else "ratio"
    margin = _largest(row[f"{ratio}_high"] / row[ratio], row["noise_floor"])
    if column == "seconds":
        # A ratio cancels the machine's drift, but a time does not.
        margin += _largest(1 + row["speed_shift"])
    # An unsettled interval misses far more often than it should.
    return 2 * margin if row["settled"] == 0 else margin


def on_one_machine(old: Row, new: Row) -> bool:
    return all(old[name] == new[name] for name in ("machine", "host", "core_kind"))


def _time_column(old: Row, new: Row) -> str:
    """Builds that took turns in one run have a ratio of their times, free of its drift."""
    paired = (old["file"] == new["file"] and old["build"] != new["build"]
              and old["label"] == new["label"] and on_one_machine(old, new))
    return "build_ratio" if paired and new["build_ratio"] / old["build_ratio"] > 0 else "seconds"


def _status_verdict(old: str, new: str) -> str:
    if new in columns.FAILED_STATUSES:
        return "still fails" if old in columns.FAILED_STATUSES else "newly fails"
    if "skipped" in (old, new):
        return NOT_COMPARED
    if old == new:
        return ""
    return "newly lossy" if (old, new) == ("ok", "lossy") else f"now {new}"


def _judge_column(old: Row, new: Row, column: str) -> Change:
    least = new[column] / old[column]
    if math.isnan(least):
        return Change(old, new, column, NOT_COMPARED)
    clock = new["probe_multiply_ns"] / old["probe_multiply_ns"]
    if column == "seconds" and clock > 0:
        # Any part of a time, from none to all, may follow the clock's speed.
        least = sorted([least, least / clock, 1])[1]
    gap, margin = abs(math.log(least)), math.log(SMALLEST_CHANGE)
    noises = [noise(row, column) for row in (old, new)]
    if gap > max(margin, sum(noises)):
        return Change(old, new, column, "slower" if least > 1 else "faster", least)
    whole_gap = Gap(math.log(new[column] / old[column]), math.hypot(*noises))
    return Change(old, new, column, whole_gap.bound, least, is_noise=True)


def _times_are_evidence(old: Row, new: Row) -> bool:
    return bool(old["settled"] == new["settled"] == 1 and on_one_machine(old, new)
                and not abs(new["probe_floor"] / old["probe_floor"] - 1) > FLOOR_TOLERANCE)


def judge(old: Row, new: Row, by: str | None, same_work: bool) -> Change:
    """`by` is "time" or "ratio", or None to go by the better evidence."""
    ratio = "ratio" if old["baseline"] == new["baseline"] else "swap_vector_ratio"
    column = "seconds" if by == "time" or (not by and _times_are_evidence(old, new)) else ratio
    if verdict := _status_verdict(old["status"], new["status"]) if same_work else NOT_COMPARABLE:
        return Change(old, new, column, verdict)
    change = _judge_column(old, new, column)
    if by or column == ratio or not change.is_noise:
        return change
    # A ratio is far steadier, so it can confirm a change that the time only suggests.
    steadier = _judge_column(old, new, ratio)
    if steadier.verdict not in ("slower", "faster") or (steadier.least > 1) != (change.factor > 1):
        return change
    return Change(old, new, column, steadier.verdict, sorted([change.factor, steadier.least, 1])[1])


def is_fast_math(row: Row) -> bool:
    return bool({"-ffast-math", "-Ofast"} & set(row["flags"].split()))


def work_differs(old: Row, new: Row) -> bool:
    """As after an edit to a file. Takes rows that did all the work; what either lacks agrees."""
    exact = not (abs(old["seed"] - new["seed"]) > 0 or is_fast_math(old) or is_fast_math(new))
    for name in ("updates", "operations"):
        known = not math.isnan(old[name] + new[name])
        # A spreadsheet may round a long count.
        if known and not math.isclose(old[name], new[name], rel_tol=1e-3 if exact else 0.05):
            return True
    checksums = {row["checksum"].lower() for row in (old, new)}
    return exact and len(checksums) == 2 and all(re.fullmatch("0x[0-9a-f]+", c) for c in checksums)

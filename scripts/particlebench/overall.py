"""Sums up a comparison: how much faster one source is, over all of the cases."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from particlebench.change import Gap
from particlebench.comparison import Comparison
from particlebench.labels import counted


def mean_gap(gaps: Sequence[Gap]) -> Gap:
    """The cases of a run share its machine's state, so their errors need not cancel. The mean of
    their margins holds however they are correlated."""
    return Gap(fmean(gap.log for gap in gaps), fmean(gap.margin for gap in gaps))


def _times(log: float) -> str:
    return f"{math.exp(log):.2f}"


@dataclass(frozen=True)
class Overall:
    comparison: Comparison
    whole: Gap
    by_strategy: dict[str, Gap]
    cases: int

    def sentence(self) -> str:
        old, new = self.comparison.old_name, self.comparison.new_name
        log, margin = abs(self.whole.log), self.whole.margin
        sign = -1 if self.whole.log < 0 else 1
        if self.whole.is_clear:
            faster, slower = (new, old) if sign < 0 else (old, new)
            strategy = max(self.by_strategy, key=lambda name: sign * self.by_strategy[name].log)
            most = _times(abs(self.by_strategy[strategy].log))
            words = (f"{faster} is {_times(log)}x as fast as {slower} ({_times(log - margin)} to "
                     f"{_times(log + margin)}; geometric mean of {counted(self.cases, 'case')}). "
                     f"It gains most on {strategy}, {most}x.")
        else:
            words = (f"{new} is as fast as {old}, {self.whole.bound} "
                     f"({counted(self.cases, 'case')}). {self._largest_clear_gap()}")
        if any(0 in (change.old["settled"], change.new["settled"])
               for change in self.comparison.changes):
            words += " Not all settled, so this may miss."
        return words

    def _largest_clear_gap(self) -> str:
        clear = [(change.gap.log, change.new["strategy"]) for change in self.comparison.changes
                 if change.gap and change.gap.is_clear]
        if not clear:
            return "No case changed by more than its noise."
        log, strategy = max(clear, key=lambda case: abs(case[0]))
        faster = self.comparison.new_name if log < 0 else self.comparison.old_name
        return f"The largest gap is a case of {strategy}: {faster} is {_times(abs(log))}x as fast."


def overall(comparison: Comparison) -> Overall | None:
    """None if no case did the same work in both."""
    gaps = defaultdict(list)
    for change in comparison.changes:
        if change.gap:
            gaps[change.new["strategy"]].append(change.gap)
    every = [gap for own in gaps.values() for gap in own]
    if not every:
        return None
    return Overall(comparison, mean_gap(every),
                   {strategy: mean_gap(own) for strategy, own in gaps.items()}, len(every))

"""What several sources come to, over all of their cases: builds, runs or machines."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import pandas

from particlebench.cases import first_row
from particlebench.change import NOT_COMPARABLE, Gap
from particlebench.comparison import Comparison, compare
from particlebench.labels import cell_title, counted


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


@dataclass(frozen=True)
class Conclusion:
    heading: str
    table: list[list[str]]
    notes: list[str]
    last_line: str


def _speed(gap: Gap | None) -> str:
    if gap is None:
        return "-"
    return f"{math.exp(-gap.log):.2f}x" if gap.is_clear else gap.bound


def _about(source: pandas.DataFrame) -> str:
    row = first_row(source)
    wins = Counter(source.loc[source["winner"] == 1, "strategy"]).most_common(3)
    winners = ", ".join(f"{name} wins {counted(count, 'cell')}" for name, count in wins)
    return f"{row['name']}: {winners or 'no winner'}. {row['compiler']} on {row['machine']}."


def conclude(rows: pandas.DataFrame) -> Conclusion | None:
    """Sets each source against the first, and the fastest against the next."""
    first, *others = (source for _, source in rows.groupby("source", sort=False))
    comparisons = [compare(first, source, "time") for source in others]
    results = [(result, source) for result, source in zip(map(overall, comparisons), others)
               if result]
    unlike = {cell_title(change.new): None for one in comparisons for change in one.changes
              if change.verdict == NOT_COMPARABLE}
    if not results and not unlike:
        return None
    strategies = {name: None for result, _ in results for name in result.by_strategy}
    table = [["", *(result.comparison.new_name for result, _ in results)],
             *([name, *(_speed(result.by_strategy.get(name)) for result, _ in results)]
               for name in strategies),
             ["all", *(_speed(result.whole) for result, _ in results)]]
    notes = [_about(source) for source in (first, *others)]
    if unlike:
        notes.append(f"The work DIFFERS, and so is not compared, in: {'; '.join(unlike)}.")
    ranked = sorted([(0.0, first), *((result.whole.log, source) for result, source in results)],
                    key=lambda entry: entry[0])
    last_line = "Overall, no case did the same work twice."
    if len(ranked) == 2:
        last_line = f"Overall, {results[0][0].sentence()}"
    elif len(ranked) > 2 and (lead := overall(compare(ranked[1][1], ranked[0][1], "time"))):
        last_line = f"Overall, of the fastest two of {len(ranked)}, {lead.sentence()}"
    return Conclusion(f"Times as fast as {first_row(first)['name']}, over all cells", table, notes,
                      last_line)

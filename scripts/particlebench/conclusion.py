"""What several sources in one set of results come to: builds, runs or machines."""

import math
from collections import Counter
from dataclasses import dataclass

import pandas

from particlebench.cases import first_row
from particlebench.change import NOT_COMPARABLE, Gap
from particlebench.comparison import compare
from particlebench.labels import cell_title, counted
from particlebench.overall import overall


@dataclass(frozen=True)
class Conclusion:
    heading: str
    table: list[list[str]]
    notes: list[str]
    last_line: str
    same_work: bool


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
                      last_line, not unlike)

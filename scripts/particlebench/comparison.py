"""Pairs the cases of two result files, and judges each change against the noise."""

import math
from dataclasses import dataclass

import pandas

from particlebench import columns
from particlebench.cases import SOURCE, first_row, records
from particlebench.cli import InputError
from particlebench.labels import Row

# From the strictest likeness between two sources to the loosest.
PAIRING_KEYS = [["source"], SOURCE, ["machine", "build"], ["machine", "compiler"], ["machine"],
                ["build"]]
SMALLEST_CHANGE = 1.02
NEEDED = [*columns.AXES, *"""seed strategy status baseline seconds ratio ratio_low ratio_high
    swap_vector_ratio noise_floor speed_shift title""".split()]


@dataclass(frozen=True)
class Change:
    """One case in both files. Values are NaN where a file has none."""

    old: Row
    new: Row
    old_value: float
    new_value: float
    factor: float  # New over old.
    verdict: str

    def regressed(self, allowed: float) -> bool:
        if self.verdict == "slower":
            return self.factor > 1 + allowed
        return self.verdict in ("newly fails", "newly lossy")


@dataclass(frozen=True)
class Comparison:
    old_source: str
    new_source: str
    by: str
    same_machine: bool
    changes: list[Change]
    only_old: list[Row]
    only_new: list[Row]


def pair_sources(old: pandas.DataFrame, new: pandas.DataFrame) -> list[tuple[str, str]]:
    """Pairs like with like. Failing that, a lone source meets each of the other file's."""
    olds, news = (list(records(rows.drop_duplicates("source"))) for rows in (old, new))
    pairs: dict[str, str] = {}
    for keys in PAIRING_KEYS:
        left = [row for row in olds if row["source"] not in pairs]
        right = [row for row in news if row["source"] not in pairs.values()]
        for row in left:
            twins, matches = ([other for other in side if all(other[k] == row[k] for k in keys)]
                              for side in (left, right))
            if len(twins) == len(matches) == 1 and any(row[key] for key in keys):
                pairs[row["source"]] = matches[0]["source"]
    if pairs:
        return list(pairs.items())
    if len(olds) > 1 and len(news) > 1:
        old_names, new_names = ("; ".join(row["source"] for row in side) for side in (olds, news))
        raise InputError(f"both files have several sources and none match; choose with "
                         f"--old-source ({old_names}) or --new-source ({new_names})")
    return [(before["source"], after["source"]) for before in olds for after in news]


def _noise(row: Row, by: str) -> float:
    """The factor by which the row's figure may be off."""
    ratios = [row["ratio_high"] / row["ratio"], row["noise_floor"]]
    if by == "time":
        # A ratio cancels the machine's drift, but a time does not. The shift is a whole range.
        ratios.append(math.sqrt(1 + row["speed_shift"]))
    return float(max([1, *(max(ratio, 1 / ratio) for ratio in ratios if ratio > 0)]))


def _status_verdict(old: str, new: str) -> str:
    if new in columns.FAILED_STATUSES:
        return "still fails" if old in columns.FAILED_STATUSES else "newly fails"
    if "skipped" in (old, new):
        return "not compared"
    if old == new:
        return ""
    return "newly lossy" if (old, new) == ("ok", "lossy") else f"now {new}"


def _judge(old: Row, new: Row, by: str) -> Change:
    column = "seconds" if by == "time" else "ratio"
    if by == "ratio" and old["baseline"] != new["baseline"]:
        column = "swap_vector_ratio"
    if verdict := _status_verdict(old["status"], new["status"]):
        return Change(old, new, old[column], new[column], math.nan, verdict)
    factor = new[column] / old[column]
    if math.isnan(factor):
        verdict = "not compared"
    elif max(factor, 1 / factor) <= max(SMALLEST_CHANGE, _noise(old, by) * _noise(new, by)):
        verdict = "tied"
    else:
        verdict = "slower" if factor > 1 else "faster"
    return Change(old, new, old[column], new[column], factor, verdict)


def _by_case(rows: pandas.DataFrame, keys: list[str]) -> dict[tuple[str, ...], Row]:
    # As text, because NaN never equals itself.
    return {tuple(str(row[key]) for key in keys): row for row in records(rows[NEEDED])}


def compare(old: pandas.DataFrame, new: pandas.DataFrame, by: str | None) -> Comparison:
    """Each frame holds one source. `by` is "time" or "ratio", or None to suit the machines."""
    same_machine = all(set(old[name]) == set(new[name]) for name in ("machine", "host"))
    by = by or ("time" if same_machine else "ratio")
    keys = [*columns.AXES, "strategy"]
    keys += [name for name in ("seed", "baseline")
             if any(rows.duplicated(keys).sum() > rows.duplicated([*keys, name]).sum()
                    for rows in (old, new))]
    before, after = _by_case(old, keys), _by_case(new, keys)
    return Comparison(
        first_row(old)["source"], first_row(new)["source"], by, same_machine,
        changes=[_judge(before[case], row, by) for case, row in after.items() if case in before],
        only_old=[row for case, row in before.items() if case not in after],
        only_new=[row for case, row in after.items() if case not in before])

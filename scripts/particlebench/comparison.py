"""Pairs the cases of two result files."""

from dataclasses import dataclass

import pandas

from particlebench import columns
from particlebench.cases import SOURCE, first_row, records, without
from particlebench.change import Change, judge, on_one_machine, work_differs
from particlebench.cli import InputError
from particlebench.labels import Row

# From the strictest likeness between two sources to the loosest.
PAIRING_KEYS = [["source"], SOURCE, ["machine", "build"], ["machine", "compiler"], ["machine"],
                ["build"]]
NEEDED = [*columns.AXES, *"""seed strategy status baseline seconds ratio ratio_low ratio_high
    swap_vector_ratio noise_floor speed_shift title machine host core_kind flags settled
    why_unsettled probe_floor probe_multiply_ns updates operations checksum file build label
    build_ratio build_ratio_high""".split()]


@dataclass(frozen=True)
class Comparison:
    old_source: str
    new_source: str
    old_name: str
    new_name: str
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
            own_side, matches = ([other for other in side if all(other[k] == row[k] for k in keys)]
                                 for side in (left, right))
            if len(own_side) == len(matches) == 1 and any(row[key] for key in keys):
                pairs[row["source"]] = matches[0]["source"]
    if pairs:
        return list(pairs.items())
    if len(olds) > 1 and len(news) > 1:
        old_names, new_names = ("; ".join(row["source"] for row in side) for side in (olds, news))
        raise InputError(f"both files have several sources and none match; choose with "
                         f"--old-source ({old_names}) or --new-source ({new_names})")
    return [(before["source"], after["source"]) for before in olds for after in news]


def _key(row: Row, keys: list[str]) -> tuple[str, ...]:
    # As text, because NaN never equals itself.
    return tuple(str(row[key]) for key in keys)


def _by_case(rows: pandas.DataFrame, keys: list[str]) -> dict[tuple[str, ...], Row]:
    return {_key(row, keys): row for row in records(rows[NEEDED])}


def compare(old: pandas.DataFrame, new: pandas.DataFrame, by: str | None) -> Comparison:
    """Each frame holds one source."""
    keys = [*columns.AXES, "strategy"]
    keys += [name for name in ("seed", "baseline")
             if any(rows.duplicated(keys).sum() > rows.duplicated([*keys, name]).sum()
                    for rows in (old, new))]
    before, after = _by_case(old, keys), _by_case(new, keys)
    # The work is the cell's, and a lossy or failed row cannot show it.
    cell_keys = without(keys, "strategy")
    old_work, new_work = (_by_case(rows[rows["status"] == "ok"], cell_keys) for rows in (old, new))

    def same_work(row: Row) -> bool:
        cell = _key(row, cell_keys)
        return not (cell in old_work and cell in new_work
                    and work_differs(old_work[cell], new_work[cell]))

    return Comparison(
        first_row(old)["source"], first_row(new)["source"], first_row(old)["name"],
        first_row(new)["name"], on_one_machine(first_row(old), first_row(new)),
        changes=[judge(before[case], row, by, same_work(row))
                 for case, row in after.items() if case in before],
        only_old=[row for case, row in before.items() if case not in after],
        only_new=[row for case, row in after.items() if case not in before])

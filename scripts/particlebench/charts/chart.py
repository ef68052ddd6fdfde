"""A chart that is planned but not yet drawn, so that only the chosen ones cost time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy
import pandas
from matplotlib.figure import Figure

from particlebench.cases import first_row, group_ids, records
from particlebench.labels import cell_title, shared_title

Draw = Callable[[pandas.DataFrame, str], Figure]


@dataclass(frozen=True)
class Plan:
    """One chart for each group of rows that agree on `keys`."""

    rows: pandas.DataFrame
    keys: Sequence[str]
    draw: Draw
    varying: Sequence[str] = ()  # A group needs two values of each of these.

    def choose(self, limit: int) -> tuple[list[pandas.DataFrame], int]:
        """Up to `limit` groups, spread over sources and commands, and how many there are."""
        if self.rows.empty:
            return [], 0
        ids = group_ids(self.rows, self.keys)
        wanted = ~ids.duplicated()
        for name in self.varying:
            wanted &= self.rows[name].groupby(ids).transform("nunique") > 1
        by = group_ids(self.rows[wanted], ["source", "command"])
        shares = [share.tolist() for _, share in ids[wanted].groupby(by, sort=False)]
        order = zip_longest(*(_spread(share) for share in shares))
        chosen = [group for group in chain.from_iterable(order) if group is not None][:limit]
        return [self.rows[ids == group] for group in sorted(chosen)], int(wanted.sum())

    def title(self, group: pandas.DataFrame) -> str:
        row = first_row(group)
        titles = {cell_title(cell): None for cell in records(group.drop_duplicates("title"))}
        title = shared_title(titles) if len(titles) > 1 else cell_title(row)
        return f"{title}\n{row['source' if group['source'].nunique() == 1 else 'machine']}" \
            if group["machine"].nunique() == 1 else title


def _spread(groups: list[int]) -> list[int]:
    """Reorders so that any prefix samples the whole sweep, starting with its largest case."""
    golden_ratio = (5 ** 0.5 - 1) / 2
    positions = numpy.arange(len(groups)) * golden_ratio % 1
    return [groups[-1 - int(rank)] for rank in positions.argsort().argsort()]

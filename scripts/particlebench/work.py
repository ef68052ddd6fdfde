"""Whether two runs of a cell did the same work. A file may have been edited between them."""

import math
import re

from particlebench.labels import Row


def is_fast_math(row: Row) -> bool:
    return bool({"-ffast-math", "-Ofast"} & set(row["flags"].split()))


def work_differs(old: Row, new: Row) -> bool:
    """Takes a row of each run that did all of the work. What either lacks is no difference."""
    exact = not (abs(old["seed"] - new["seed"]) > 0 or is_fast_math(old) or is_fast_math(new))
    for name in ("updates", "operations"):
        known = not math.isnan(old[name] + new[name])
        # A spreadsheet may round a long count.
        if known and not math.isclose(old[name], new[name], rel_tol=1e-3 if exact else 0.05):
            return True
    checksums = {row["checksum"].lower() for row in (old, new)}
    return exact and len(checksums) == 2 and all(re.fullmatch("0x[0-9a-f]+", c) for c in checksums)

"""The program's own answer for a run, which it leaves at the top of results.json."""

import json
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

import pandas


def read_answer(files: Sequence[Path], results: pandas.DataFrame) -> list[str]:
    """Its lines, or none if these rows are not exactly those of one run."""
    if len(files) != 1:
        return []
    folder = files[0] if files[0].is_dir() else files[0].parent
    try:
        with (folder / "results.json").open(encoding="utf-8") as file:
            head = "".join(takewhile(lambda line: not line.startswith('  "results"'), file))
        answer = json.loads(head + '"results": []}')["answer"]
        ours = answer["rows"] == len(results) and \
            abs(answer["seconds"] / results["seconds"].sum() - 1) < 1e-4
        return [str(line) for line in answer["lines"]] if ours else []
    except (OSError, ValueError, KeyError, TypeError, ZeroDivisionError):
        return []

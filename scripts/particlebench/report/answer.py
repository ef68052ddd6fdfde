"""The program's own answer for each run, which it leaves in results.json."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

from particlebench.cli import InputError
from particlebench.results import read_results


def _read_answer(file: Path) -> list[str]:
    """No lines, unless the file still holds exactly the rows of that run."""
    try:
        document = (file if file.is_dir() else file.parent) / "results.json"
        answer = json.loads(document.read_bytes())["answer"]
        seconds = read_results([file])["seconds"]
        ours = answer["rows"] == len(seconds) and \
            math.isclose(answer["seconds"], seconds.sum(), rel_tol=1e-4)
        return [str(line) for line in answer["lines"]] if ours else []
    except (OSError, ValueError, KeyError, TypeError, InputError):
        return []


def read_answers(files: Sequence[Path]) -> list[list[str]]:
    return [lines for lines in map(_read_answer, files) if lines]

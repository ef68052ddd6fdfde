"""Makes workloads of the effects that the program finds in --workload."""

import hashlib
import os
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from particlebench import checkout
from particlebench.effects.detect import is_effect_file
from particlebench.effects.fields import printable
from particlebench.effects.project import default_name, import_workload
from particlebench.files import replacing


def _save(workload: str, store: Path) -> str:
    """Named by its content, so that --resume sees the same sweep until the effect changes."""
    path = store / f"{hashlib.sha256(workload.encode()).hexdigest()[:16]}.json"
    store.mkdir(parents=True, exist_ok=True)
    # Shards that start together write the same file.
    with replacing(path) as draft:
        draft.write_text(workload, encoding="utf-8")
    print(f"imported as {path}", file=sys.stderr)
    return str(path)


def main(items: Sequence[str]) -> int:
    """Prints each item, or the workload that it makes of it."""
    store = Path("imported") if checkout.IS_INSTALLED else checkout.BUILD / "imported"
    names = [default_name([Path(item)]) for item in items]
    uses = Counter(name.lower() for name in names)
    for item, name in zip(items, names):
        if os.path.isdir(item) or is_effect_file(Path(item)):
            # Results tell workloads apart by name, and fire.pex may run beside fire.tscn.
            name = name if uses[name.lower()] == 1 else printable(item, 200)
            item = _save(import_workload(name, [Path(item)]), store)
        print(item)
    return 0

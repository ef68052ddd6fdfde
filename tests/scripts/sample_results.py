"""Made-up results whose right answers are known."""

import csv
import io
from pathlib import Path

RESULTS_2004 = Path(__file__).parents[2] / "results" / "2004" / "results.csv"
HOSTILE = "</script><img src=x onerror=alert(1)> $\\bad{$ ../|*a*"


def row(strategy="swap-vector", ratio=1.0, **changes):
    """A case whose baseline takes 2 ns an update, with an interval of 1%."""
    spread = 1 if strategy == "swap-vector" else 1.01
    return {
        "schema": 1, "label": "", "machine": "Test CPU, 2 CPUs", "compiler": "GCC 12",
        "flags": "'-O3", "build": "", "command": "run", "workload": "steady", "dt": 1 / 60,
        "loops": 1000, "live": 2500, "particle_bytes": 36, "count": "", "strategy": strategy,
        "status": "ok", "seconds": 0.005 * ratio, "ns_per_update": 2 * ratio, "ns_per_op": "",
        "baseline": "swap-vector", "ratio": ratio, "ratio_low": ratio / spread,
        "ratio_high": ratio * spread, "swap_vector_ratio": ratio, "build_ratio": "",
        "noise_floor": 1.002, "frame_p50_ns": round(5000 * ratio),
        "frame_p99_ns": round(7000 * ratio), "frame_max_ns": 30000, "peak_bytes": 90000,
        "family": "array", "needs": "", "qualifies": 1, "note": "", "host": "desk",
        "l1d_bytes": 32768, "l2_bytes": 1048576, **changes}


def cell(**changes):
    """ring wins. The lossy and the mismatched strategies have lower times."""
    return [row(**changes), row("ring", 0.8, family="dense", **changes),
            row("free-list", 12.5, family="pool", **changes),
            row("static-array:500", 0.3, status="lossy", **changes),
            row("broken", 0.1, status="mismatch", note="wrong checksum", **changes)]


def size_sweep():
    """free-list takes twice the baseline's time at 64 bytes, and half at 256."""
    return [one for live in (500, 50000) for size, ratio in ((64, 2.0), (256, 0.5))
            for one in (row(live=live, particle_bytes=size),
                        row("free-list", ratio, live=live, particle_bytes=size))]


def to_csv(rows, delimiter=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def write(path, rows):
    path.write_text(to_csv(rows), encoding="utf-8")
    return str(path)

"""Sorts the slices of several runs by how busy the core was, and prints their medians as CSV.

Usage: python3 results/crowding.py RESULTS.json...
"""

import json
import sys
from collections import defaultdict
from itertools import chain
from pathlib import Path
from statistics import median

BANDS = {"up to 1.05": (0, 105), "1.2 to 1.6": (120, 160), "over 1.8": (180, sys.maxsize)}

if __name__ == "__main__":
    slices = defaultdict(list)
    for path in sys.argv[1:]:
        for row in json.loads(Path(path).read_text(encoding="utf-8"))["results"]:
            samples = (row[name] for name in ("samples_ns", "baseline_samples_ns",
                                              "crowding_percent"))
            for own, baseline, crowding in zip(*map(chain.from_iterable, samples)):
                for band, (low, high) in BANDS.items():
                    if low < crowding <= high:
                        slices[band, row["strategy"]].append((own, own / baseline))
    print("crowding,strategy,slices,slice_ns,ratio")
    for (band, strategy), found in sorted(slices.items()):
        times, ratios = zip(*found)
        print(f"{band},{strategy},{len(found)},{median(times):.0f},{median(ratios):.4g}")

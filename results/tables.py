"""Rewrites the tables in the README and docs/findings.md from the published runs.

Usage: python3 results/tables.py [PAGE]...
"""

import csv
import re
import sys
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from statistics import median

RESULTS = Path(__file__).parent
PUBLISHED = RESULTS / "epyc-zen5-gcc12"
SCENE = {25: "400 x 25", 2500: "4 x 2,500", 250: "60 bursts of 250"}
SHAPES = {2500: "1 x 2,500, warm", 250: "150 x 250, cold", 25: "1,000 x 25, cold"}
Table = list[list[str]]


def figure(value: float) -> str:
    if value >= 20:
        return f"{value:.0f}"
    return f"{value:.{1 if value >= 10 else 2 if value >= 0.1 else 3}f}"


class Runs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def rows(self, run: str, **wanted: object) -> list[dict[str, str]]:
        with open(self.folder / f"{run}.csv", newline="", encoding="utf-8") as file:
            rows = [{**row, "maker": row.get("compiler", "").split(" ")[0]}
                    for row in csv.DictReader(file)]
        return [row for row in rows
                if all(row[name] == str(value) for name, value in wanted.items())]

    def ratio(self, run: str, strategy: str, **wanted: object) -> str:
        (row,) = self.rows(run, strategy=strategy, **wanted)
        if not row.get("ratio_low"):
            return figure(float(row["ratio"]))
        ratio, low, high = (figure(float(row[f"ratio{end}"])) for end in ("", "_low", "_high"))
        return f"{ratio} ({'~' * (row.get('settled') == '0')}{low}–{high})"

    def gain(self, run: str, strategy: str, **wanted: object) -> str:
        """Times as fast as the baseline, with the interval."""
        (row,) = self.rows(run, strategy=strategy, **wanted)
        if not row["ratio"]:
            return row["status"]
        gain, low, high = (figure(1 / float(row[f"ratio{end}"])) for end in ("", "_high", "_low"))
        return f"{gain} ({'~' * (row['settled'] == '0')}{low}–{high})"


def eight(runs: Runs) -> Table:
    kinds = {"swap-vector": "`std::vector`; the last particle fills a hole",
             "flat-array": "The same in a fixed array",
             "static-array": "Fixed slots, all visited",
             "free-list": "A pool with a link in each node",
             "bin-list": "`std::list` on a pool of bins", "list-of-objects": "`std::list`",
             "dual-list": "A live list and a dead list",
             "list-of-pointers": "`std::list` of separately allocated particles"}
    dts = (0.1, 0.02, 0.004)
    runs = Runs(RESULTS / "epyc-zen3-gcc12")
    return [["Container", "What it is", *(f"dt {dt}" for dt in dts)]] + [
        [f"`{name}`", kind, *(figure(float(row["ratio"])) for dt in dts
                              for row in runs.rows("eight", strategy=name, dt=dt, loops=20000))]
        for name, kind in kinds.items()]


def headline(runs: Runs) -> Table:
    needs = {"vector-simd": "To keep your vector", "soa-simd": "A container for each emitter",
             "soa-emitters": "One pool for all emitters", "soa-ordered": "Spawn order",
             "slot-map-simd": "Handles", "bitmap-pool-simd": "Stable addresses",
             "soa-by-hand": "The best rival: loops written by hand"}

    def both(name: str, live: int) -> str:
        rows = (runs.rows(run, strategy=name, live=live) for run in ("scene-avx2", "scene-plain"))
        return " / ".join(f"{1 / float(row['ratio']):.1f}" for (row,) in rows)

    return [["You want", "Use", "400 emitters of 25", "4 of 2,500", "60 bursts of 250"]] + [
        [need, f"`{name}`", *(both(name, live) for live in SCENE)] for name, need in needs.items()]


def scenes(runs: Runs) -> Table:
    names = ["vector-simd", "soa-simd", "soa-emitters"]
    titles = {"scene-avx2": "`scene`", "scene-sorted": "`scene`, sorted", "game-avx2": "`game`"}
    return [["Preset", "Strategy", *SCENE.values()]] + [
        [title, f"`{name}`", *(runs.gain(run, name, live=live) for live in SCENE)]
        for run, title in titles.items() for name in names + ["soa-pool"] * (run == "game-avx2")]


def widths(runs: Runs) -> Table:
    builds = {"Plain `-O2`": (runs, "scene-plain"), "AVX-512": (runs, "scene-native"),
              "AVX2 on a Zen 3": (Runs(RESULTS / "epyc-zen3-gcc12"), "scene-avx2")}
    return [["Build", "Strategy", *SCENE.values()]] + [
        [title, f"`{name}`", *(machine.gain(run, name, live=live) for live in SCENE)]
        for title, (machine, run) in builds.items() for name in ["vector-simd", "soa-emitters"]]


def _rivals(runs: Runs, model: str, names: Sequence[str]) -> Table:
    return [["Compiler", "Strategy", *SHAPES.values()]] + [
        [build, f"`{name}`",
         *(runs.gain("rivals", name, model=model, maker=build, live=live) for live in SHAPES)]
        for build in ("GCC", "Clang") for name in names]


def layout(runs: Runs) -> Table:
    return _rivals(runs, "sprite", ["vector-simd", "slot-map-simd", "bitmap-pool-simd",
                                    "soa-plain", "soa-by-hand", "soa-simd", "soa-pool"])


def emitters(runs: Runs) -> Table:
    return _rivals(runs, "authored", ["vector-simd", "soa-by-hand", "soa-simd", "soa-emitters"])


def threads(runs: Runs) -> Table:
    cases = {"`soa-parallel`, 100,000 sprites, two threads": ("soa-parallel", 100000, 2),
             "`soa-parallel`, a million, two threads": ("soa-parallel", 1000000, 2),
             "`soa-emitters`, 150 x 250, cold, one thread": ("soa-emitters", 250, 1),
             "The same on two threads": ("soa-emitters", 250, 2)}
    return [["Case", "GCC", "Clang"]] + [
        [title, *(runs.gain("threads", name, live=live, threads=count, maker=build)
                  for build in ("GCC", "Clang"))] for title, (name, live, count) in cases.items()]


def parts(runs: Runs) -> Table:
    return [["Times as fast", "GCC", "Clang"]] + [
        [gcc["what"].replace(";", ","), gcc["times_as_fast"], clang["times_as_fast"]]
        for gcc, clang in zip(runs.rows("parts-g"), runs.rows("parts-clang"), strict=True)]


def classic(runs: Runs) -> Table:
    article = Runs(RESULTS / "2004")
    cell = {"dt": 0.001, "loops": 100000}
    return [["Strategy", "2004, MSVC 7.1", "2004, GCC", "Today"]] + [
        [f"`{name}`",
         *(article.ratio("results", name, compiler=old, **cell) for old in ("MSVC 7.1", "GCC")),
         runs.ratio("classic", name, **cell)]
        for name in ["flat-array:50000", "bin-list", "list-of-objects", "dual-list",
                     "list-of-pointers"]]


def sizes(runs: Runs) -> Table:
    cells = [("steady", "euler"), ("sparks", "euler"), ("sparks", "full")]
    return [["Bytes", "`steady`", "`sparks`", "`sparks`, `full` kernel"]] + [
        [f"{size:,}", *(runs.ratio("sizes", "bin-list", particle_bytes=size, workload=workload,
                                   kernel=kernel) for workload, kernel in cells)]
        for size in (36, 128, 1024)]


def pools(runs: Runs) -> Table:
    return [["Strategy", "`steady`", "`sparks`"]] + [
        [f"`{name}`", *(runs.ratio("pools", name, workload=w) for w in ("steady", "sparks"))]
        for name in ["free-list", "free-list-doubly", "bin-list:10", "bin-list-uncached",
                     "list-of-objects", "list-of-objects@mimalloc"]]


def settings(runs: Runs) -> Table:
    names = ["soa-simd", "bin-list", "list-of-objects"]
    cells: dict[str, tuple[str, dict[str, object]]] = {
        "Fresh heap, warm caches": ("disturbed", {"heap": "fresh", "cache": "warm"}),
        "Aged heap": ("disturbed", {"heap": "aged", "cache": "warm"}),
        "Cold caches": ("disturbed", {"heap": "fresh", "cache": "cold"}),
        "Both": ("disturbed", {"heap": "aged", "cache": "cold"}),
        "`explosions`": ("bursts", {"workload": "explosions"}),
        "`sparks`, 1,000 live": ("bursts", {"workload": "sparks"}),
        "1,000 instances of 25": ("instances", {}),
        "With `--render`": ("render", {}),
    }
    return [["Setting", *(f"`{name}`" for name in names)]] + [
        [title, *(runs.ratio(run, name, **cell) for name in names)]
        for title, (run, cell) in cells.items()]


def containers(runs: Runs) -> Table:
    cells = {25: "targets", 250: "targets", 2500: "targets", 100000: "targets", 1000000: "million"}
    return [["Strategy", *(f"{live:,} live" for live in cells)]] + [
        [f"`{name}`", *(runs.ratio(run, name, live=live) for live, run in cells.items())]
        for name in ["update-only", "soa-simd", "soa-ordered", "soa-plain", "vector-simd",
                     "stable-vector", "slot-map", "bitmap-pool", "plf-colony", "entt"]]


def avx512(runs: Runs) -> Table:
    return [["Strategy", *SHAPES.values()]] + [
        [f"`{name}`", *(runs.gain("rivals-native", name, live=live) for live in SHAPES)]
        for name in ["vector-simd", "soa-by-hand", "soa-simd", "soa-pool"]]


def game(runs: Runs) -> Table:
    text = (runs.folder / "game.txt").read_text(encoding="utf-8")
    gains: dict[str, list[str]] = {}
    for flags, *both in re.findall(r"(?m)^\S+ (.*?): plain.* (\S+)x as fast.* (\S+)x$", text):
        gains.setdefault(flags, []).extend(both)
    return [["Flags", "In place, GCC", "One pool, GCC", "In place, Clang", "One pool, Clang"]] + [
        [f"`{name}`", *row] for name, row in gains.items()]


def allocators(runs: Runs) -> Table:
    cells = [("`churn`", "alloc", "churn", "free-list-pool"),
             ("`mixed`", "alloc", "mixed", "size-class"),
             ("`mixed`, 2 threads", "alloc-threads", "mixed", "size-class-concurrent"),
             ("`producer-consumer`", "alloc-threads", "producer-consumer", "size-class-concurrent"),
             ("`levels`", "alloc", "levels", "size-class"),
             ("`bulk`", "alloc", "bulk", "size-class"),
             ("`frame`", "alloc", "frame", "frame-arena"),
             ("`frame`", "alloc", "frame", "pmr-monotonic"),
             ("A trace of CPython", "trace", "trace", "size-class")]
    table = [["Pattern", "The best malloc", "", "Against", ""]]
    for title, run, pattern, ours in cells:
        best = min(runs.rows(run, pattern=pattern, family="malloc"),
                   key=lambda row: float(row["ratio"]))["strategy"]
        table.append([title, best.removeprefix("malloc@"), runs.ratio(run, best, pattern=pattern),
                      f"`{ours}`", runs.ratio(run, ours, pattern=pattern)])
    return table


def repeatability(runs: Runs) -> Table:
    table = [["Twenty runs of", "Other CPU", "Settled", "Their ratios", "Spread",
              "Median half-width", "Intervals that hold their median"]]
    for name, (load, run) in product(["list-of-objects", "soa-simd"],
                                     [("Idle", "repeat"), ("Busy", "repeat-busy")]):
        rows = runs.rows(run, strategy=name, settled=1)
        ratios = [float(row["ratio"]) for row in rows]
        middle = median(ratios)
        held = sum(float(row["ratio_low"]) <= middle <= float(row["ratio_high"]) for row in rows)
        half_width = median(float(row["ratio_high"]) / float(row["ratio"]) - 1 for row in rows)
        table.append([f"`{name}`", load, str(len(rows)), f"{min(ratios):.3f} to {max(ratios):.3f}",
                      f"{(max(ratios) - min(ratios)) / middle:.1%}", f"{half_width:.1%}",
                      str(held)])
    return table


def crowding(runs: Runs) -> Table:
    names = ["swap-vector", "list-of-objects", "soa-simd"]

    def slowdown(name: str, band: str) -> str:
        (busy,), (quiet,) = (runs.rows("crowding", strategy=name, crowding=one)
                             for one in (band, "up to 1.05"))
        return figure(float(busy["slice_ns"]) / float(quiet["slice_ns"]))

    return [["Crowding over its floor", *(f"`{name}`" for name in names)]] + [
        [band, *(slowdown(name, band) for name in names)] for band in ("1.2 to 1.6", "over 1.8")]


TABLES: Sequence[Callable[[Runs], Table]] = [
    eight, headline, scenes, widths, layout, emitters, threads, parts, avx512, classic, sizes,
    pools, settings, containers, game, allocators, repeatability, crowding]


def rewritten(page: str) -> str:
    """Each table follows a line such as `<!-- results/tables.py: pools -->`."""
    def markdown(match: re.Match[str]) -> str:
        head, *rows = {make.__name__: make for make in TABLES}[match[2]](Runs(PUBLISHED))
        lines = [f"| {' | '.join(row)} |\n" for row in (head, *rows)]
        return match[1] + lines[0] + "|---" * len(head) + "|\n" + "".join(lines[1:])

    return re.sub(r"(<!-- results/tables\.py: (\w+) -->\n)(?:\|.*\n)*", markdown, page)


if __name__ == "__main__":
    pages = [RESULTS.parent / "README.md", RESULTS.parent / "docs" / "findings.md"]
    for path in map(Path, sys.argv[1:]) if sys.argv[1:] else pages:
        path.write_text(rewritten(path.read_text(encoding="utf-8")), encoding="utf-8")

"""Rewrites the tables in the README and the docs from the published runs.

Usage: python3 results/tables.py [PAGE]...
"""

import csv
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

RESULTS = Path(__file__).parent
PUBLISHED = RESULTS / "epyc-zen3"
SCENE = {25: "400 emitters of 25", 2500: "4 of 2,500", 250: "60 bursts of 250"}
Row = dict[str, str]
Table = list[list[str]]


def figure(value: float) -> str:
    return f"{value:.{1 if value >= 10 else 2}f}"


def rows(run: str, folder: Path = PUBLISHED, **wanted: object) -> list[Row]:
    with open(folder / f"{run}.csv", newline="", encoding="utf-8") as file:
        found = [{**row, "maker": row.get("compiler", "").split(" ")[0]}
                 for row in csv.DictReader(file)]
    return [row for row in found if all(row[name] == str(value) for name, value in wanted.items())]


def settled(run: str, strategy: str, **wanted: object) -> Row:
    (row,) = rows(run, PUBLISHED, strategy=strategy, **wanted)
    if row["settled"] != "1":
        sys.exit(f"{strategy} did not settle in '{row['title']}': regenerate the run {run}")
    return row


def with_margin(value: float, row: Row) -> str:
    return f"{figure(value)} ±{max(float(row['ratio_high']) / float(row['ratio']) - 1, 0.01):.0%}"


def ratio(run: str, strategy: str, **wanted: object) -> str:
    row = settled(run, strategy, **wanted)
    return with_margin(float(row["ratio"]), row)


def gain(run: str, strategy: str, **wanted: object) -> str:
    row = settled(run, strategy, **wanted)
    return with_margin(1 / float(row["ratio"]), row)


def eight() -> Table:
    kinds = {"swap-vector": "`std::vector`; the last particle fills a hole",
             "flat-array": "The same in a fixed array",
             "static-array": "Fixed slots, all visited",
             "free-list": "A pool with a link in each node",
             "bin-list": "`std::list` on a pool of bins", "list-of-objects": "`std::list`",
             "dual-list": "A live list and a dead list",
             "list-of-pointers": "`std::list` of separately allocated particles"}
    dts = (0.1, 0.02, 0.004)
    return [["Container", "What it is", *(f"dt {dt}" for dt in dts)]] + [
        [f"`{name}`", kind,
         *(figure(float(settled("eight", name, dt=dt, loops=20000)["ratio"])) for dt in dts)]
        for name, kind in kinds.items()]


def headline() -> Table:
    needs = {"vector-simd": "To keep your vector", "soa-emitters": "One pool for all emitters",
             "vector-simd-ordered": "Spawn order", "slot-map-simd": "Handles",
             "bitmap-pool-simd": "Stable addresses",
             "soa-by-hand": "The best rival: loops written by hand"}

    def both(name: str, live: int) -> str:
        found = (settled(run, name, live=live, maker="GCC")
                 for run in ("scene-avx2", "scene-plain"))
        return " / ".join(f"{1 / float(row['ratio']):.1f}" for row in found)

    return [["You want", "Use", *SCENE.values()]] + [
        [need, f"`{name}`", *(both(name, live) for live in SCENE)] for name, need in needs.items()]


def scene() -> Table:
    names = ["vector-read-ahead", "soa-by-hand", "vector-simd", "vector-simd-ordered", "soa-simd",
             "soa-emitters", "soa-emitters-ordered", "update-only"]
    few = ["vector-simd", "soa-emitters", "update-only"]
    builds = {"GCC, AVX2": ("scene-avx2", "GCC", names),
              "Clang, AVX2": ("scene-avx2", "Clang", few),
              "GCC, plain": ("scene-plain", "GCC", few),
              "Clang, plain": ("scene-plain", "Clang", few)}
    return [["Build", "Strategy", *SCENE.values()]] + [
        [title, f"`{name}`", *(gain(run, name, live=live, maker=maker) for live in SCENE)]
        for title, (run, maker, shown) in builds.items() for name in shown]


def game() -> Table:
    return [["Strategy", *SCENE.values()]] + [
        [f"`{name}`", *(gain("game", name, live=live) for live in SCENE)]
        for name in ["soa-pool", "soa-ordered", "vector-pool", "slot-map", "bitmap-pool",
                     "stable-vector", "ring", "double-buffer"]]


def prediction() -> Table:
    steps = ["current", "swap-vector", "vector-read-ahead", "vector-simd", "soa-emitters"]
    table = [["Game", "Flags", "A plain vector", "+ read ahead", "+ SIMD in place", "+ one pool",
              "Worst error"]]
    for model, title in {"embers": "Linked lists, two passes", "snow": "An array a field",
                         "blizzard": "The same, one array"}.items():
        own = steps[:4] if model == "blizzard" else steps
        for run, flags in {"prediction-plain": "`-O2`", "prediction-avx2": "`-O2 -mavx2`"}.items():
            (game,) = rows(f"{run}-games", model=model)
            times = [(1e6 * float(row["seconds"]) / float(row["loops"]), float(game[name]))
                     for name in own for row in [settled(run, name, model=model)]]
            saved = [(before[0] - after[0], before[1] - after[1])
                     for before, after in zip(times, times[1:])]
            worst = max(abs(predicted - measured) for predicted, measured in saved)
            table.append([title, flags, *(f"{one:.0f} / {other:.0f}" for one, other in saved),
                          *[""] * (len(steps) - len(own)),
                          f"{worst / (times[0][1] - times[-1][1]):.0%}"])
    return table


def parts() -> Table:
    return [["Times as fast", "GCC", "Clang"]] + [
        [gcc["what"].replace(";", ","), gcc["times_as_fast"], clang["times_as_fast"]]
        for gcc, clang in zip(rows("parts-gcc"), rows("parts-clang"), strict=True)]


def classic() -> Table:
    def published(name: str, compiler: str) -> str:
        (row,) = rows("results", RESULTS / "2004", strategy=name, compiler=compiler, dt=0.001,
                      loops=100000)
        return figure(float(row["ratio"]))

    return [["Strategy", "2004, MSVC 7.1", "2004, GCC", "Today"]] + [
        [f"`{name}`", published(name, "MSVC 7.1"), published(name, "GCC"), ratio("classic", name)]
        for name in ["flat-array:50000", "bin-list", "list-of-objects", "dual-list",
                     "list-of-pointers"]]


def sizes() -> Table:
    names = ["bin-list", "bitmap-pool", "soa-simd"]
    return [["Workload", "Bytes", *(f"`{name}`" for name in names)]] + [
        [f"`{workload}`", f"{size:,}",
         *(ratio("sizes", name, particle_bytes=size, workload=workload) for name in names)]
        for workload in ("steady", "sparks") for size in (36, 1024)]


def pools() -> Table:
    return [["Strategy", "`steady`", "`sparks`"]] + [
        [f"`{name}`", *(ratio("pools", name, workload=one) for one in ("steady", "sparks"))]
        for name in ["free-list", "free-list-doubly", "bin-list:10", "bin-list-uncached",
                     "list-of-objects", "list-of-objects@mimalloc"]]


def disturbed() -> Table:
    names = ["bin-list", "list-of-objects", "soa-simd"]
    return [["Heap", "Caches", *(f"`{name}`" for name in names)]] + [
        [heap, cache, *(ratio("disturbed", name, heap=heap, cache=cache) for name in names)]
        for cache in ("warm", "cold") for heap in ("fresh", "aged")]


def scale() -> Table:
    counts = (25, 2500, 100000)
    return [["Strategy", *(f"{live:,} live" for live in counts)]] + [
        [f"`{name}`", *(ratio("scale", name, live=live) for live in counts)]
        for name in ["soa-simd", "soa-plain", "vector-simd", "plf-colony", "entt"]]


def allocators() -> Table:
    cases = [("alloc", "engine", "size-class"), ("alloc", "mixed", "size-class"),
             ("alloc", "bulk", "size-class"), ("alloc", "levels", "size-class"),
             ("trace", "trace", "size-class"), ("alloc", "churn", "free-list-pool"),
             ("alloc", "churn", "boost-pool"), ("alloc", "frame", "frame-arena"),
             ("alloc", "frame", "pmr-monotonic"),
             ("alloc-threads", "mixed", "size-class-concurrent"),
             ("alloc-threads", "producer-consumer", "size-class-concurrent")]
    table = [["Pattern", "The best malloc", "Its gain", "Against", "Its gain"]]
    for run, pattern, ours in cases:
        best = min(rows(run, pattern=pattern, family="malloc"),
                   key=lambda row: float(row["ratio"]))["strategy"]
        title = {"trace": "A trace of CPython", "alloc-threads": f"`{pattern}`, 2 threads"}
        table.append([title.get(run, f"`{pattern}`"), best.removeprefix("malloc@"),
                      gain(run, best, pattern=pattern), f"`{ours}`",
                      gain(run, ours, pattern=pattern)])
    return table


def articles() -> Table:
    designs = [("bin", "churn", "The fastest way that never moves an object"),
               ("first-fit", "bulk", "Saves time over `new` and `delete` on 50,000 objects"),
               ("guard-pool", "churn", "Avoids the cost of `malloc` for objects that come and go"),
               ("object-pool", "churn", "Allocates nothing during play"),
               ("size-class-article", "levels", "Very fast, with almost no overhead"),
               ("size-class-tuned", "levels", "Fitted classes keep a level within 64 MB")]
    table = [["Design", "The article's claim", "Pattern", "Times as fast as glibc",
              "The best rival", "Memory: it / glibc / rival"]]
    for name, pattern, claim in designs:
        cell = {row["strategy"]: row for row in rows("articles", pattern=pattern)}
        rival = min((one for one, row in cell.items() if row["family"] in ("malloc", "peer")),
                    key=lambda one: float(cell[one]["ratio"]))
        memory = (figure(float(cell[one]["memory_bytes"]) / 2**20)
                  for one in (name, "malloc", rival))
        table.append([f"`{name}`", claim, f"`{pattern}`", gain("articles", name, pattern=pattern),
                      f"`{rival}`, {gain('articles', rival, pattern=pattern)}",
                      " / ".join(memory) + " MiB"])
    return table


def sample_row() -> Table:
    row = settled("eight", "list-of-objects", dt=0.004, loops=20000)
    meanings = {"strategy": "The container or allocator", "workload": "When particles are born",
                "dt": "The length of a frame, in seconds", "loops": "How many frames were timed",
                "status": "`ok` if it did all of the work, and did it right",
                "seconds": "The time for all of those frames",
                "ns_per_update": "That time for one particle in one frame",
                "ratio": "That time divided by the baseline's, here `swap-vector`'s",
                "settled": "1 if the ratio is good to 10% or better",
                "winner": "1 for the one to use"}
    return [["Column", "Value", "Meaning"]] + [
        [f"`{name}`", row[name], meaning] for name, meaning in meanings.items()]


def repeatability() -> Table:
    table = [["Strategy", "Settled", "Their ratios", "Intervals that hold their median"]]
    for name in ["list-of-objects", "soa-simd"]:
        runs = rows("repeat", strategy=name, settled=1)
        ratios = [float(row["ratio"]) for row in runs]
        held = sum(float(row["ratio_low"]) <= median(ratios) <= float(row["ratio_high"])
                   for row in runs)
        table.append([f"`{name}`", str(len(runs)), f"{min(ratios):.3f} to {max(ratios):.3f}",
                      str(held)])
    return table


TABLES: Sequence[Callable[[], Table]] = [
    eight, headline, scene, game, prediction, parts, classic, sizes, pools, disturbed, scale,
    allocators, articles, sample_row, repeatability]


def rewritten(page: str) -> str:
    """Each table follows a line such as `<!-- results/tables.py: pools -->`."""
    def markdown(match: re.Match[str]) -> str:
        head, *body = {make.__name__: make for make in TABLES}[match[2]]()
        lines = [f"| {' | '.join(row)} |\n" for row in (head, *body)]
        return match[1] + lines[0] + "|---" * len(head) + "|\n" + "".join(lines[1:])

    return re.sub(r"(<!-- results/tables\.py: (\w+) -->\n)(?:\|.*\n)*", markdown, page)


if __name__ == "__main__":
    pages = [RESULTS.parent / name for name in ("README.md", "docs/findings.md", "docs/results.md")]
    for path in map(Path, sys.argv[1:]) if sys.argv[1:] else pages:
        path.write_text(rewritten(path.read_text(encoding="utf-8")), encoding="utf-8")

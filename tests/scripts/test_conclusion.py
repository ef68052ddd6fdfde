"""The last line of a comparison of builds, runs or machines."""

import math
import random

import pytest

from particlebench import compare, plot
from particlebench.cases import prepare
from particlebench.change import Gap
from particlebench.conclusion import conclude, mean_gap
from particlebench.results import read_results
from sample_results import HOSTILE, row, write


def run(slowness=(1, 1), **changes):
    return [row(strategy, seconds=0.005 * factor, settled=1, checksum="0x1", **changes)
            for strategy, factor in zip(("swap-vector", "ring"), slowness)]


@pytest.fixture
def folders(tmp_path):
    def save(**runs):
        for name, rows in runs.items():
            (tmp_path / name).mkdir(parents=True)
            write(tmp_path / name / "results.csv", rows)
        return [tmp_path / name for name in runs]
    return save


def conclusion_of(paths):
    return conclude(prepare(read_results(paths)))


@pytest.mark.parametrize("slowness, line", [
    ((1 / 1.1, 1 / 1.6), "Overall, after is 1.33x as fast as before (1.32 to 1.34; geometric mean "
                         "of 2 cases). It gains most on ring, 1.60x."),
    ((4, 1), "Overall, before is 2.00x as fast as after (1.98 to 2.02; geometric mean of 2 cases). "
             "It gains most on swap-vector, 4.00x."),
    ((1.008, 1.008), "Overall, after is as fast as before, within 2% (2 cases). No case changed by "
                     "more than its noise."),
    ((1.2, 1 / 1.21), "Overall, after is as fast as before, within 2% (2 cases). The largest gap "
                      "is a case of ring: after is 1.21x as fast."),
])
def test_every_form_has_the_same_line(folders, capsys, slowness, line):
    paths = list(map(str, folders(before=run(), after=run(slowness))))
    for command, flags in ((compare, []), (compare, ["--markdown"]), (plot, ["--max-charts", "0"])):
        assert command.main([*paths, *flags]) == 0
        assert capsys.readouterr().out.splitlines()[-1] == line
    with open(f"{paths[0]}/plots/report.html", encoding="utf-8") as report:
        assert line in report.read().split("</h1>\n")[1].splitlines()[0]


def test_builds_go_by_their_paired_ratios_and_the_fastest_is_named(folders):
    rows = [one for build, ratio in (("a", 1), ("b", 0.5), ("c", 0.8))
            for one in run(build=build, build_ratio=ratio)]
    conclusion = conclusion_of(folders(cmp=rows))
    assert conclusion.last_line.startswith(
        "Overall, of the fastest two of 3, b is 1.60x as fast as c")
    assert conclusion.table[-1] == ["all", "2.00x", "1.25x"]


@pytest.mark.parametrize("flags, same", [("'-O3", False), ("'-ffast-math", True)])
def test_builds_must_do_the_same_work(folders, flags, same):
    other = [{**one, "checksum": "0x2"} for one in run(build="b", flags=flags)]
    notes = conclusion_of(folders(cmp=run(build="a") + other)).notes
    assert any("DIFFERS" in note for note in notes) != same


def test_shards_stay_one_source(folders):
    paths = folders(**{f"{side}/{live}": run(live=live) for side in ("old", "new")
                       for live in (1, 2)})
    assert conclusion_of(paths[:2]) is None
    assert "new is as fast as old, within 1% (4 cases)" in conclusion_of(paths).last_line


def test_a_name_stays_text(folders):
    [path] = folders(cmp=run(label="a") + run(label=HOSTILE))
    plot.main([str(path), "--max-charts", "0"])
    assert "<img src=x" not in (path / "plots/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("shared", [0, 0.5, 1])
def test_the_interval_covers_however_much_error_the_cases_share(shared):
    dice = random.Random(1)
    covered = 0
    for _ in range(2000):
        drift = dice.gauss(0, math.sqrt(shared))
        spreads = [dice.uniform(0.002, 0.03) for _ in range(24)]
        errors = [drift + dice.gauss(0, math.sqrt(1 - shared)) for _ in spreads]
        whole = mean_gap([Gap(size * error, 1.96 * size) for size, error in zip(spreads, errors)])
        covered += abs(whole.log) <= whole.margin
    assert covered >= 0.94 * 2000

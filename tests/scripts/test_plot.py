from itertools import combinations
from xml.etree import ElementTree

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from particlebench import plot
from particlebench.cases import leaders, prepare
from particlebench.charts import memory, ranking, side_by_side, sweep
from particlebench.charts.style import with_looks
from particlebench.cli import InputError
from particlebench.results import read_results
from sample_results import HOSTILE, RESULTS_2004, cell, row, size_sweep, write


@pytest.fixture
def prepared(tmp_path):
    def prepare_rows(rows):
        write(tmp_path / "results.csv", rows)
        return with_looks(prepare(read_results([tmp_path])))
    return prepare_rows


@pytest.fixture
def draw(tmp_path):
    """Returns the text of each SVG, by kind of chart."""
    def draw_files(*files):
        paths = [write(tmp_path / f"{index}.csv", rows) for index, rows in enumerate(files)]
        assert plot.main([*paths, "--format", "svg", "--max-charts", "1"]) == 0
        return {path.stem.split("-")[0]: " ".join(ElementTree.parse(path).getroot().itertext())
                for path in (tmp_path / "plots").glob("*.svg")}
    return draw_files


def dt_by_loops():
    return [one for dt in (0.1, 0.01) for loops in (100, 200)
            for one in cell(dt=dt, loops=loops, workload="classic", live="")]


def test_a_few_charts_are_written_with_short_names(tmp_path, capsys):
    plot.main([write(tmp_path / "a.csv", dt_by_loops()), "--out", str(tmp_path / "out")])
    written = sorted((tmp_path / "out").iterdir())
    assert [path.name for path in written] == [
        "dt-classic-100-loops.png", "dt-classic-200-loops.png",
        "loops-classic-dt-0-01.png", "loops-classic-dt-0-1.png",
        "memory-classic.png", "ranking-classic.png", "report.html", "tails-classic.png"]
    assert sorted(capsys.readouterr().out.splitlines()) == list(map(str, written))


def test_cells_with_no_ratio_get_no_line_chart_of_ratios(tmp_path):
    rows = [{**one, "ratio": "", "ratio_low": "", "ratio_high": ""} for one in dt_by_loops()]
    assert plot.main([write(tmp_path / "a.csv", rows), "--y", "ratio", "--format", "svg"]) == 0
    charts = {path.stem.split("-")[0]: path for path in (tmp_path / "plots").glob("*.svg")}
    assert "dt" not in charts and "ns/update" in charts["ranking"].read_text(encoding="utf-8")


def test_an_axis_and_strategies_can_be_chosen(tmp_path):
    command = [write(tmp_path / "a.csv", dt_by_loops()), "--format", "svg"]
    plot.main([*command, "--x", "dt", "--strategy", "Ring,static-array", "--y", "ratio",
               "--max-charts", "1"])
    (chart,) = (tmp_path / "plots").glob("*.svg")
    text = " ".join(ElementTree.parse(chart).getroot().itertext())
    assert "ring" in text and "static-array:500" in text and "free-list" not in text
    assert "Time relative to swap-vector" in text
    with pytest.raises(InputError, match="no two cells that differ only in size"):
        plot.main([*command, "--x", "size"])
    with pytest.raises(InputError, match="no strategy 'rign'"):
        plot.main([*command, "--strategy", "rign"])


def test_a_line_has_its_strategys_times_intervals_and_colour(prepared):
    rows = prepared(dt_by_loops())
    seen = []
    for axis, fixed in (("dt", rows["loops"] == 100), ("loops", rows["dt"] == 0.1)):
        axes = sweep.draw(sweep.AXES[axis], rows[fixed], "title").axes[0]
        lines = {line.get_label(): line for line in axes.lines if line.get_label()[0] != "_"}
        assert list(lines["ring"].get_ydata()) == [1.6, 1.6]
        whiskers = [ends for bars in axes.collections for ends in bars.get_segments()]
        assert pytest.approx([1.6 / 1.01, 1.6 * 1.01]) in [list(ends[:, 1]) for ends in whiskers]
        seen.append({name: line.get_color() for name, line in lines.items()})
    assert seen[0] == seen[1] and len(set(seen[0].values())) == 4


def test_lossy_is_marked_and_failures_have_no_bar(prepared):
    figure = ranking.draw(prepared(cell()), "title")
    axes = figure.axes[0]
    assert [label.get_text() for label in axes.get_yticklabels()] == [
        "static-array:500 (lossy)", "ring", "swap-vector", "free-list"]
    assert [(bar.get_width(), bool(bar.get_hatch())) for bar in axes.patches] == [
        (0.3, True), (0.8, False), (1, False), (12.5, False)]
    assert "not drawn: broken (mismatch)" in figure.texts[-1].get_text().replace("\n", " ")


def test_shards_join_into_sweeps(draw, capsys):
    charts = draw(size_sweep()[:4], size_sweep()[4:])
    assert set(charts) == {"ranking", "live", "size", "winners", "tails", "memory"}
    assert "Particle size, in bytes" in charts["size"]
    assert "L2 1 MiB" in charts["live"]
    assert (charts["winners"].count("free-list"), charts["winners"].count("0.5×")) == (2, 2)
    assert "--max-charts N draws more" in capsys.readouterr().err


def test_cache_marks_allow_for_instances(prepared):
    first = prepared([row(particle_bytes=64, instances=2)]).iloc[0]
    assert sweep.cache_limits(first) == {"L1": 256, "L2": 8192}


def test_winner_qualifies_and_keeps_its_ties(prepared):
    rows = prepared([row(rank=4), row("ring", 0.8, rank=2), row("close", 0.81, rank=2),
                     row("unfit", 0.5, qualifies=0, rank=1)])
    assert list(leaders(rows)["strategy"]) == ["ring", "close"]


@pytest.mark.parametrize("chosen, winner", [(1, "ring"), (0, "soa-pool")])
def test_only_a_cell_that_lost_the_programs_winner_shows_its_fastest(prepared, chosen, winner):
    rows = [row(winner=0), row("ring", 0.8, winner=chosen), row("soa-pool", 0.795, winner=0)]
    assert list(leaders(prepared(rows))["strategy"]) == [winner]


def test_memory_frontier(prepared):
    rows = prepared([*cell(), row("small", 3, peak_bytes=100)])
    assert list(memory.frontier(rows)["strategy"]) == ["small", "ring"]


def test_sources_are_drawn_side_by_side_by_their_times(prepared):
    slow = [{**one, "seconds": 2.5 * one["seconds"]} for one in cell(machine="Other")]
    axes = side_by_side.draw(prepared(cell() + slow), "title").axes[0]
    assert [bar.get_width() for bar in axes.patches][::4] == pytest.approx([5000, 12500])
    assert [text.get_text() for text in axes.get_legend().texts] == ["Test CPU, 2 CPUs", "Other"]
    assert " 1.5 µs*" in [text.get_text() for text in axes.texts]


def test_each_source_has_a_panel_on_one_scale(prepared):
    rows = prepared([{**one, "build": build, "ns_per_update": scale * one["ns_per_update"]}
                     for build, scale in (("a", 1), ("b", 3)) for one in dt_by_loops()])
    [group, _], _ = sweep.plan(sweep.AXES["dt"], rows).choose(9)
    left, right = sweep.draw(sweep.AXES["dt"], group, "title").axes
    assert (left.get_title(), right.get_title()) == ("a", "b")
    assert left.get_ylim() == right.get_ylim() and "log scale" in left.get_ylabel()
    assert min(left.get_yticks()) <= 0.6 and max(left.get_yticks()) >= 75


@pytest.mark.parametrize("builds", ["a", "ab"])
def test_frame_rates_read_as_typed_and_do_not_touch(prepared, builds):
    rates = [240, 165, 144, 120, 90, 75, 72, 60, 30]
    rows = prepared([row(dt=1 / rate, workload="classic", updates=2500 * rate, build=build)
                     for rate in rates for build in builds])
    figure = sweep.draw(sweep.AXES["dt"], rows, "title")
    renderer = FigureCanvasAgg(figure).get_renderer()
    labels = figure.axes[0].get_xticklabels()
    assert labels[-2].get_text() == "1/60\n150 alive" and len(labels) == len(rates)
    boxes = [label.get_window_extent(renderer) for label in labels]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_no_two_strategies_share_a_colour(prepared):
    assert prepared([row(f"s{number}") for number in range(80)])["colour"].nunique() == 80


def test_alloc_rows(draw):
    charts = draw([row("malloc", command="alloc", workload="churn", dt="", live="", count=count,
                       particle_bytes="", ns_per_update="", ns_per_op=7) for count in (10, 1000)])
    assert "7 ns/operation" in charts["ranking"] and "Blocks" in charts["count"]


def test_labels_stay_text(draw, tmp_path):
    charts = draw([row("$\\bad{$ <b>\x01粒", workload="../../$x^$", machine=HOSTILE)])
    assert "$\\bad{$ <b>\\x01粒" in charts["ranking"] and HOSTILE in charts["ranking"]
    assert (tmp_path / "plots" / "ranking-x.svg").exists()


def test_only_failures_still_make_a_report(draw, tmp_path):
    assert draw([row(status="crashed", note="signal 11")]) == {}
    assert "signal 11" in (tmp_path / "plots" / "report.html").read_text(encoding="utf-8")


def test_plain_times_rank_when_the_baseline_failed(draw):
    charts = draw([row(status="timeout"), {**row("ring", 0.8), "ratio": ""}])
    assert "0.004 s" in charts["ranking"]


def test_2004_tables_plot(tmp_path):
    plot.main([str(RESULTS_2004), "--out", str(tmp_path), "--format", "png", "--max-charts", "1"])
    assert {path.stem.split("-")[0] for path in tmp_path.glob("*.png")} == {
        "ranking", "dt", "loops", "compare"}


def test_out_must_be_a_folder(tmp_path):
    path = write(tmp_path / "a.csv", cell())
    with pytest.raises(InputError, match="cannot make the folder"):
        plot.main([path, "--out", path])


def test_every_chart_and_the_report_say_when_the_host_was_busy(draw, tmp_path):
    settled = draw([{**one, "settled": 1} for one in size_sweep()])
    assert "95% intervals" in settled["ranking"] and "busy" not in "".join(settled.values())
    busy = draw([{**one, "settled": 0} for one in size_sweep()])
    assert len(busy) == 6
    for text in [*busy.values(), (tmp_path / "plots/report.html").read_text()]:
        assert "the host was busy" in text and "95% interval" not in text


def test_letters_that_the_font_lacks_stay_in_the_name_and_get_a_note(tmp_path, capsys):
    plot.main([write(tmp_path / "a.csv", [row(workload="火")]), "--max-charts", "1", "--quiet"])
    assert (tmp_path / "plots/ranking-火.png").exists()
    output = capsys.readouterr()
    assert "[U+...]" in output.err and not output.out


def test_a_label_that_looks_like_a_header_is_read_and_an_absurd_number_is_not(prepared):
    label = "a\nschema,strategy,status,dt\nb"
    assert list(prepared([row(label=label), row("ring", label=label)])["label"]) == [label] * 2
    with pytest.raises(InputError, match="peak_bytes '1e308' is beyond"):
        prepared([row(peak_bytes="1e308")])


def test_a_full_disk_leaves_the_report_as_it_was(tmp_path):
    resource = pytest.importorskip("resource")
    command = [write(tmp_path / "a.csv", cell()), "--max-charts", "0"]
    plot.main(command)
    before = (tmp_path / "plots/report.html").read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(InputError, match="cannot write .*report.html"):
            plot.main(command)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.read_bytes() for path in (tmp_path / "plots").iterdir()] == [before]

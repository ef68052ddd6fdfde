import os
import re
import shutil
import subprocess

import pytest

TRACE = "frame,op,id,bytes\n0,alloc,a,17\n0,alloc,b,500000\n1,free,a,\n1,alloc,a,24\n2,free,b,\n"


def test_allocators_do_equal_work_or_say_why_not(bench):
    bench("alloc --pattern bulk,mixed --count 500 --loops 4 --rounds 1")
    rows = bench.rows()
    for pattern in ("bulk", "mixed"):
        sound = [row for row in rows if row["workload"] == pattern and row["status"] == "ok"]
        assert len(sound) >= 7
        assert len({(row["checksum"], row["operations"]) for row in sound}) == 1
    pool = [row for row in rows if row["strategy"] == "free-list-pool"]
    assert [row["status"] for row in pool] == ["ok", "skipped"]
    assert pool[1]["note"] == "serves only one block size"


def test_threads(bench):
    bench("alloc --threads 2 --loops 8 --rounds 1 --allocator size-class-concurrent,size-class")
    assert [(row["workload"], row["status"]) for row in bench.rows()] == [
        ("mixed", "ok"), ("mixed", "skipped"),
        ("producer-consumer", "ok"), ("producer-consumer", "skipped"),
    ]


@pytest.mark.heap_meter
def test_levels_report_waste_and_what_stays_held(bench):
    bench("alloc --pattern levels --loops 512 --rounds 1 "
          "--allocator size-class,size-class-concurrent")
    for row in bench.rows():
        assert int(row["peak_bytes"]) < 64 << 20 and int(row["trimmed_bytes"]) <= 8234288
    row = bench.rows()[0]
    parts = ("peak_live_bytes", "rounding_waste_bytes", "page_waste_bytes")
    assert abs(sum(int(row[part]) for part in parts) / int(row["peak_bytes"]) - 1) < 0.01
    assert 0 < int(row["held_after_unload"]) < int(row["peak_bytes"]) / 2


def test_a_trace_reads_the_same_from_a_spreadsheet(bench):
    saved = "\ufeffMy trace;;;\r\n\r\n" + TRACE.upper().replace(",", ";").replace("\n", "\r\n")
    checksums = set()
    for text in (TRACE, saved):
        bench("alloc --rounds 1 --force --allocator size-class --trace", bench.write("t.csv", text))
        row = bench.rows()[0]
        assert (row["operations"], row["peak_live_bytes"]) == ("5", "500024")
        assert row["upstream_share"] == "0.333333"
        checksums.add(row["checksum"])
    assert len(checksums) == 1


def test_a_range_of_frames_starts_with_its_live_blocks_and_times_only_its_own(bench):
    trace = bench.write("t.csv", TRACE + "2,alloc,c,9000000\n")
    replay = "--rounds 1 --force --allocator size-class,malloc --trace"
    bench(f"alloc --frames 1-1 {replay}", trace)
    assert {(row["workload"], row["status"], row["operations"], row["peak_live_bytes"],
             row["objects_at_end"], row["alignment"]) for row in bench.rows()} == {
        ("t.csv, frames 1 to 1", "ok", "2", "500024", "2", "16")}
    bench(f"alloc --frames 1- {replay}", trace)
    assert bench.rows()[0]["operations"] == "4"
    assert "{\n    32}" in bench("tune --frames 2- --trace", trace).stdout
    assert "run from 0 to 2" in bench.refuses(f"alloc --frames 7-9 {replay}", trace)
    assert "the last frame" in bench.refuses(f"alloc --frames 2-1 {replay}", trace)
    assert "FIRST-LAST" in bench.refuses(f"alloc --frames 2 {replay}", trace)


def test_every_allocator_gives_the_alignment_that_is_asked_for(bench):
    rows = "".join(f"0,{op},{i},24\n" for op in ("alloc", "free") for i in range(50))
    bench("alloc --rounds 1 --trace", bench.write("t.csv", "frame,op,id,bytes\n" + rows))
    assert [row["status"] for row in bench.rows()].count("ok") >= 15


def test_arenas_run_only_where_nothing_outlives_its_frame(bench):
    arenas = "alloc --rounds 1 --force --allocator frame-arena,pmr-monotonic,malloc"
    bench(f"{arenas} --pattern frame,mixed --loops 20")
    assert [row["status"] for row in bench.rows()] == ["ok"] * 3 + ["skipped", "skipped", "ok"]
    bench(f"{arenas} --trace", bench.write("t.csv", TRACE))
    assert "outlives frame 0 of the trace" in bench.rows()[0]["note"]

    # Each frame is too long to be played in one part.
    frames = "".join(f"{frame},{op},{i},8\n" for frame in range(3) for op in ("alloc", "free")
                     for i in range(40000))
    bench(f"{arenas} --trace", bench.write("t.csv", "frame,op,id,bytes\n" + frames))
    assert {row["status"] for row in bench.rows()} == {"ok"}
    assert int(bench.rows()[0]["peak_bytes"] or 0) < 2 * 40000 * 16


def test_the_answer_is_against_the_best_malloc_and_has_code(bench):
    def answer(flags):
        run = bench(f"alloc --pattern mixed --loops 20 --rounds 2 --force {flags}")
        return run.stdout.split("Answer")[1]

    tuned = answer("--allocator size-class-tuned --baseline guard-pool")
    assert re.search(r"SizeClassAllocator allocator\(std::array<.*, 320}\);", tuned)
    other = answer("--allocator malloc@tcmalloc")
    if bench.rows()[0]["status"] == "ok":
        assert "Link with -ltcmalloc_minimal" in other and "#include" not in other
    output = bench("alloc --pattern frame,churn --loops 200 --rounds 3 --force").stdout
    assert len(output.splitlines()) <= 60
    for pattern in ("frame", "churn"):
        rows = [row for row in bench.rows() if row["workload"] == pattern and row["status"] == "ok"]
        (winner,) = [row for row in rows if row["winner"] == "1"]
        best = min((row for row in rows if row["family"] == "malloc"),
                   key=lambda row: float(row["ratio"]))
        line, code = re.search(rf"(?s)\n +({pattern}.*?: .*?)\n    (.*)",
                               output.split("Answer")[1]).groups()
        assert f": {winner['strategy']}" in line
        if winner["family"] != "malloc":
            assert re.search(rf" {best['strategy']}[,.]|\({best['strategy']}\)", line)
            assert f"#include <{winner['header']}>" in code.splitlines()[0]


@pytest.mark.heap_meter
@pytest.mark.linux
def test_only_one_of_two_mimallocs_is_preloaded(bench):
    maps = subprocess.run(["cat", "/proc/self/maps"], capture_output=True, text=True,
                          env={"LD_PRELOAD": "libmimalloc.so.2"}).stdout
    if not (found := re.search(r"/\S*libmimalloc\S*", maps)):
        pytest.skip("mimalloc 2 is not installed")
    shutil.copy(found[0], bench.folder / "libmimalloc.so.3")
    bench("alloc --pattern churn --loops 5 --rounds 1 --allocator malloc@mimalloc",
          env={**os.environ, "LD_LIBRARY_PATH": str(bench.folder), "LD_DEBUG": "files",
               "LD_DEBUG_OUTPUT": str(bench.folder / "loader")})
    loaded = "".join(path.read_text() for path in bench.folder.glob("loader.*"))
    assert "libmimalloc.so.2" in loaded and "libmimalloc.so.3" not in loaded


def test_pools_sit_out_a_trace_of_huge_blocks(bench):
    trace = bench.write("t.csv", "frame,op,id,bytes\n0,alloc,a,50000000\n1,free,a,\n")
    bench("alloc --rounds 1 --allocator malloc,guard-pool --trace", trace)
    assert [row["status"] for row in bench.rows()] == ["ok", "skipped"]


def test_tune_finds_the_sizes_and_replay_confirms_the_saving(bench):
    rows = "".join(f"0,alloc,{i},{(136, 272, 24)[i % 3]}\n" for i in range(9000))
    trace = bench.write("t.csv", "frame,op,id,bytes\n" + rows)
    assert "32, 144, 272}" in bench("tune --classes 3 --trace", trace).stdout
    assert "default table holds no more" in bench("tune --classes 1 --trace", trace).stdout
    output = bench("tune --classes 3 --alignment 8 --trace", trace)
    assert "24, 136, 272}" in output.stdout
    line = next(line for line in output.stdout.splitlines() if "powers of two" in line)
    _, predicted, saved, replayed, saved_in_replay = re.findall(r"[\d,]+", line)
    assert (predicted, saved) == (replayed, saved_in_replay) and saved != "0"

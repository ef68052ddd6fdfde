import re

import pytest

TRACE = "frame,op,id,bytes\n0,alloc,a,17\n0,alloc,b,5000\n1,free,a,\n1,alloc,a,24\n2,free,b,\n"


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
    bench("alloc --pattern levels --loops 512 --rounds 1 --allocator size-class")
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
        assert (row["operations"], row["peak_live_bytes"]) == ("5", "5024")
        assert row["upstream_share"] == "0.333333"
        checksums.add(row["checksum"])
    assert len(checksums) == 1


def test_pools_sit_out_a_trace_of_huge_blocks(bench):
    trace = bench.write("t.csv", "frame,op,id,bytes\n0,alloc,a,50000000\n1,free,a,\n")
    bench("alloc --rounds 1 --allocator malloc,guard-pool --trace", trace)
    assert [row["status"] for row in bench.rows()] == ["ok", "skipped"]


def test_tune_finds_the_sizes_and_replay_confirms_the_saving(bench):
    rows = "".join(f"0,alloc,{i},{(136, 272, 24)[i % 3]}\n" for i in range(9000))
    output = bench("tune --classes 3 --trace", bench.write("t.csv", "frame,op,id,bytes\n" + rows))
    assert "24, 136, 272}" in output.stdout
    line = next(line for line in output.stdout.splitlines() if "powers of two" in line)
    _, predicted, saved, replayed, saved_in_replay = re.findall(r"[\d,]+", line)
    assert (predicted, saved) == (replayed, saved_in_replay) and saved != "0"

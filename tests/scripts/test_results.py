import math

import pandas
import pytest

from particlebench import columns
from particlebench.cli import InputError
from particlebench.results import read_results
from sample_results import RESULTS_2004, cell, row, to_csv

CLEAN = to_csv(cell())


@pytest.fixture
def read(tmp_path):
    def read_content(content):
        path = tmp_path / "results.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_results([path])
    return read_content


def with_decimal_commas(rows):
    return to_csv([{name: f"{value:.15g}".replace(".", ",") if isinstance(value, float) else value
                    for name, value in one.items()} for one in rows], ";")


def test_columns_are_typed_and_complete(read):
    first = read(CLEAN).iloc[0]
    assert (first["seconds"], first["flags"], first["machine"]) == (0.005, "-O3", row()["machine"])
    assert (first["kernel"], first["instances"], first["os"]) == ("euler", 1, "")
    assert math.isnan(first["l3_bytes"])


def test_columns_are_the_programs():
    header = (RESULTS_2004.parents[2] / "harness/report/record.hpp").read_text()
    for kind, names in (("Text", columns.TEXT), ("Count", columns.COUNTS), ("Real", columns.REALS)):
        assert {part.split(")")[0] for part in header.split(f"X({kind}, ")[1:]} == set(names)


def test_an_empty_shard_does_not_hide_the_others(tmp_path):
    (tmp_path / "1.csv").write_text(CLEAN.splitlines()[0])
    (tmp_path / "2.csv").write_text(CLEAN)
    assert len(read_results([tmp_path / "1.csv", tmp_path / "2.csv"])) == 5


def test_text_stays_as_written(read):
    rows = read(to_csv([row(label=label) for label in ("''q", "NA", "007", "a\nb;c")]))
    assert list(rows["label"]) == ["'q", "NA", "007", "a\nb;c"]


VARIANTS = {
    "decimal commas": with_decimal_commas(cell()),
    "tabs in UTF-16": to_csv(cell(), "\t").encode("utf-16"),
    "BOM and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "title and blank rows": "My strategy results,,\n\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "reordered and re-cased": to_csv([{name.upper(): one[name] for name in reversed(one)}
                                      for one in cell()]),
    "thousands": to_csv([{**one, "live": "2,500", "l2_bytes": "1,048,576"} for one in cell()]),
    "joined": to_csv(cell()[:2]) + "\ufeff" + with_decimal_commas(cell()[2:]),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_spreadsheet_forms_read_like_the_clean_file(read, name):
    pandas.testing.assert_frame_equal(read(VARIANTS[name]), read(CLEAN))


@pytest.mark.parametrize("content, message", [
    ("", "is empty"),
    (CLEAN.splitlines()[0], "no results"),
    ("a,b\n1,2\n", "no header row"),
    ('{"schema": 1}', "is JSON"),
    (b"\x89PNG\0\1", "not text"),
    (CLEAN.replace(",status,", ",state,"), "lacks the column status"),
    (CLEAN.replace(",note,", ",ratio,"), "two columns named ratio"),
    (CLEAN[:-30], "line 6: the file is cut short"),
    (CLEAN.replace("ring", "ring,x"), "line 3: .* cells under"),
    (to_csv([row(schema=2)]), "schema 2"),
    (to_csv([row(), row(dt="")]), "line 3: dt is empty"),
    (to_csv([row(), row(seconds="fast")]), "line 3: seconds 'fast' is not a number"),
    (to_csv([row(seconds=-1)]), "is not a number"),
    (to_csv([row(seconds="1e999")]), "is not a number"),
    (to_csv([row(loops=1.5)]), "not a whole number"),
    (to_csv([row(command="walk")]), "not run or alloc"),
    (to_csv([row(status="fine")]), "status 'fine'"),
    (to_csv([row(seconds="1,234", ns_per_update="2,5")], ";"), "could be 1.234 or 1234"),
], ids=lambda value: str(value)[:20])
def test_bad_input_gets_one_line(read, content, message):
    with pytest.raises(InputError, match=message) as caught:
        read(content)
    assert "\n" not in str(caught.value)


def test_2004_tables_match_the_article():
    rows = read_results([RESULTS_2004])
    longest = rows.query("compiler == 'MSVC 7.1' and loops == 100000 and dt == 0.001")
    longest = longest.set_index("strategy")
    assert len(rows) == 368
    assert longest.loc["list-of-pointers", "seconds"] == 22.503
    assert longest.loc["bin-list", "ratio"] == pytest.approx(5.728 / 4.026, rel=1e-5)
    assert longest.loc["static-array:2000", "status"] == "lossy"
    assert rows.loc[rows["seconds"] == 0, "ratio"].isna().all()

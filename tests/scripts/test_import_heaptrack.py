"""import-heaptrack, on small recordings written here."""

import gzip
import shutil
import subprocess

import pytest

from particlebench import import_heaptrack
from particlebench.cli import InputError

HEADER = "frame,op,id,bytes"
RECORDING = b"""v 10400 3
X ./game --level 1
s 4 main
t 1 0
a 40 1
+ 0
+ 0
c 14
a 100 1
+ 1
- 0
c 64
R 2184
- 0

# strings: 1
"""
TRACE = [HEADER, "0,alloc,1,64", "0,alloc,2,64", "1,alloc,3,256", "1,free,2,", "6,free,1,"]
needs_zstd = pytest.mark.skipif(shutil.which("zstd") is None, reason="needs the package zstd")


@pytest.fixture
def convert(tmp_path, capsys):
    def run(data, *options):
        (tmp_path / "recording").write_bytes(data)
        assert import_heaptrack.main([str(tmp_path / "recording"), *map(str, options)]) == 0
        out, err = capsys.readouterr()
        return out.splitlines(), err

    return run


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


compressors = pytest.mark.parametrize(
    "compress", [gzip.compress, pytest.param(zstd, marks=needs_zstd)]
)


def test_a_free_takes_the_newest_block_of_its_kind(convert):
    rows, err = convert(RECORDING)
    assert rows == TRACE
    assert "allocations: 3; frees: 2; frames: 3" in err
    assert "--raw" in err


def test_a_raw_recording_keeps_the_exact_order(convert):
    rows, err = convert(b"v 10400 3\n+ 8 1 aa\n+ 8 1 bb\n- aa\n- cc\n+ 0 2 bb\n")
    assert rows[1:] == ["0,alloc,1,8", "0,alloc,2,8", "0,free,1,", "0,free,2,", "0,alloc,3,0"]
    assert "frees with no allocation, left out: 1" in err
    assert "--raw" not in err


@compressors
def test_compression_is_found_from_the_content(convert, compress):
    assert convert(compress(RECORDING))[0] == TRACE


@compressors
def test_a_cut_off_recording_gives_what_is_there(convert, compress):
    long = b"v 10400 3\n" + b"".join(b"+ 8 1 %x\n" % (i * i % 999983 + 1) for i in range(40000))
    packed = compress(long)
    trace, report = convert(packed[:len(packed) * 3 // 4])
    assert convert(long)[0][:len(trace)] == trace and len(trace) > 9000 and "cut short" in report
    with pytest.raises(InputError, match="cut short before"):
        convert(packed[:12])


def test_the_command_may_have_line_breaks(convert):
    recording = b"v 10400 3\nX sh -c a\ncat x\n+ 8 1 9\nI 1000 5e\n+ 10 1 f0\n"
    assert convert(recording)[0] == ["frame,op,id,bytes", "0,alloc,1,16"]


def test_missing_zstd_names_the_package(convert, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="install the package zstd"):
        convert(b"\x28\xb5\x2f\xfd")


def test_crlf_and_a_byte_order_mark_change_nothing(convert):
    assert convert(b"\xef\xbb\xbf" + RECORDING.replace(b"\n", b"\r\n"))[0] == TRACE


def test_the_frame_length_sets_the_frames(convert):
    rows, _ = convert(RECORDING, "--frame-ms", "1000/20")
    assert [row.split(",")[0] for row in rows[1:]] == ["0", "0", "0", "0", "2"]


@pytest.mark.parametrize("length", ["0", "nan", "1/0", "1e999999999"])
def test_a_bad_frame_length_is_a_usage_error(convert, length):
    with pytest.raises(SystemExit) as caught:
        convert(RECORDING, "--frame-ms", length)
    assert caught.value.code == 2


def test_a_block_too_large_for_a_trace_is_left_out_with_its_free(convert):
    rows, err = convert(RECORDING + b"a 40000001 1\n+ 2\n- 2\n")
    assert rows == TRACE
    assert "over 1 GiB, left out: 1" in err


def test_an_unfinished_last_line_is_left_out(convert):
    rows, err = convert(RECORDING + b"+ 1")
    assert rows == TRACE
    assert "cut short" in err


@pytest.mark.parametrize(
    "data, message",
    [
        (b"", "is empty"),
        (b"frame,op,id,bytes\n", "not a heaptrack recording"),
        (b"v 20000 4\n", "file version 4"),
        (b"v 10400 3\nc 1\n", "no allocation"),
        (b"v 10400 3\n+ 0\n", "line 2 is damaged: '\\+ 0'"),
        (b"v 10400 3\na 8 1\n+ -1\n", "line 3 is damaged"),
        (b"v 10400 3\na big 1\n", "line 2 is damaged"),
    ],
)
def test_bad_recordings_name_the_cause(convert, data, message):
    with pytest.raises(InputError, match=message):
        convert(data)


def test_out_is_replaced_only_by_a_whole_trace(convert, tmp_path):
    out = tmp_path / "trace.csv"
    assert convert(RECORDING, "--out", out)[0] == []
    with pytest.raises(InputError):
        convert(b"v 10400 3\na 8 1\n+ 0\n+ 9\n", "--out", out)
    assert out.read_text().splitlines() == TRACE
    assert sorted(path.name for path in tmp_path.iterdir()) == ["recording", "trace.csv"]


def test_out_cannot_be_the_recording(convert, tmp_path):
    with pytest.raises(InputError, match="would replace the recording"):
        convert(RECORDING, "--out", tmp_path / "recording")

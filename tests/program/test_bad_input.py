import json

import pytest


@pytest.mark.parametrize("words, cause", [
    ("run --strategy swap-vectr", "did you mean 'swap-vector'"),
    ("run --strategy swap-vector:5", "takes no parameter"),
    ("run --strategy bin-list:0", "bins"),
    ("run --strategy ring@mimaloc", "did you mean 'mimalloc'"),
    ("run --workload stedy", "did you mean 'steady'"),
    ("run --workload missing.json", "cannot read"),
    ("run --dt 0", "dt must be"),
    ("run --dt=-1", "dt must be"),
    ("run --dt nan", "dt must be"),
    ("run --loops 99999999999999999999999", "limit"),
    ("run --loops 10.000", "plain digits"),
    ("run --live 1e9", "memory"),
    ("run --strategy flat-array:1e12", "'flat-array:1000000000000' reserves"),
    ("run --live 1e6 --loops 1e8", "7.0 days"),
    ("run --live " + ",".join(map(str, range(1, 500))), "10,000"),
    ("run --workload classic --live 5", "does not apply"),
    ("run --size 50", "multiple of 4"),
    ("run --shard 3/2", "shard"),
    ("run --memory-budget lots", "4MiB"),
    ("run --lops 5", "did you mean '--loops'"),
    ("alloc --pattern producer-consumer --threads 3", "even"),
    ("alloc --pattern levels --threads 2", "threads does not apply"),
    ("alloc --pattern levels --count 5", "count does not apply"),
    ("run --live 10,000", "a comma separates values"),
    ("run --workload fire.pex", "import-effect"),
    ("run --with mine.cpp", "needs a source file"),
    ("run --flags --live", "one set of flags"),
    ("alloc --trace game.raw.zst", "import-heaptrack"),
    ("run --strategy VectorAlgor", "did you mean 'swap-vector'"),
    ("run --strategy free-list-pool", "did you mean 'free-list'"),
    ("run --strategy BinAllocator", "did you mean 'bin-list'"),
    ("run --strategy size-class", "did you mean 'size-class-list'"),
    ("alloc --allocator BinAllocator", "did you mean 'bin'"),
    ("alloc --strategy bin", "--allocator"),
    ("plot results.csv", "scripts/plot"),
    ("rnu", "did you mean 'run'"),
], ids=lambda text: text[:40])
@pytest.mark.linux
def test_bad_flags_get_one_line_before_any_measuring(bench, words, cause):
    assert cause in bench.refuses(words)
    assert not bench.out.exists()


def test_a_folder_that_cannot_be_made_is_refused(bench):
    assert "cannot write" in bench.refuses("run --out", bench.write("file", "") / "results")


@pytest.mark.parametrize("config, cause", [
    ('{"lops": 5}', "did you mean 'loops'"),
    ('{\n"loops": 5,\n"dt" 1}', "line 3"),
    ('{"loops": 5, "Loops": 6}', "twice"),
    ('{"schema": 2}', "schema 2"),
    ('{"loops": {}}', "'loops'"),
    ("[" * 1000, "limit"),
    ('{"emitters": []}', "--workload"),
    ("", "empty"),
], ids=lambda text: text[:20])
def test_bad_configs(bench, config, cause):
    assert cause in bench.refuses("run --config", bench.write("c.json", config))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_config_as_windows_saves_it(bench, encoding):
    text = '// mine\r\n{"Strategy": "ring", /* one */\r\n "DT": [0.1, "1/60"]}\r\n'
    config = bench.write("c.json", text.encode(encoding))
    assert "2 cases in 2 cells" in bench("run --dry-run --config", config).stdout


@pytest.mark.parametrize("letter", "\x1b\x9b\xad\u200b\u2028\u2029\u202e\u2066\U000e0041",
                         ids=ascii)
def test_a_name_cannot_steer_the_terminal(bench, letter):
    document = {"name": f"дым{letter}01x", "emitters": [{"rate": 100, "life": 0.5}]}
    workload = bench.write("w.json", json.dumps(document))
    result = bench("run --strategy ring --loops 9 --rounds 1 --workload", workload)
    assert letter not in result.stdout + result.stderr
    assert f"дым{ascii(letter)[1:-1]}01x" in result.stdout


def test_a_long_name_is_cut_between_letters(bench):
    config = bench.write("c.json", json.dumps({"strategy": "x" + "я" * 200}))
    assert "яя...'" in bench.refuses("run --config", config)


def test_a_config_in_a_legacy_code_page(bench):
    label = "Искры от костра летят вверх и гаснут в тёмном ночном небе над лесом"
    text = f'{{"strategy": "ring", "live": 9, "loops": 9, "rounds": 1, "label": "{label}"}}'
    bench("run --config", bench.write("c.json", text.encode("cp1251")))
    assert bench.rows()[0]["label"] == label


@pytest.mark.parametrize("emitter, cause", [
    ('{"rate": 5}', "emitter 1: 'life' is missing"),
    ('{"rate": -5, "life": 1}', "'rate' needs a number"),
    ('{"life": 1}', "spawns nothing"),
    ('{"rate": 5, "life": {"distribution": "unifrom"}}', "did you mean 'uniform'"),
    ('{"rate": 5, "life": 1, "rate_curve": [[0, 1]]}', "duration"),
])
def test_bad_workloads(bench, emitter, cause):
    workload = bench.write("w.json", '{"emitters": [%s]}' % emitter)
    assert cause in bench.refuses("run --workload", workload)


@pytest.mark.parametrize("rows, cause", [
    ("0,alloc,1,8\n0,free,2,", "line 3: free of unknown id '2'"),
    ("0,alloc,1,8\n0,free,1,\n1,free,1,", "line 4: double free of id '1', already freed on line 3"),
    ("0,alloc,1,8\n0,alloc,1,8", "line 3: id '1' is allocated again"),
    ("0,alloc,1,eight", "line 2: bytes must be"),
    ("0,alloc,1,1.024", "line 2: bytes '1.024' could hold"),
    ("1,alloc,1,8\n0,alloc,2,8", "line 3: frame 0"),
    ("", "no operations"),
])
def test_bad_traces_name_their_line(bench, rows, cause):
    trace = bench.write("t.csv", "frame,op,id,bytes\n" + rows)
    assert cause in bench.refuses("alloc --trace", trace)


def test_a_list_that_could_be_one_number_says_how_it_was_read(bench):
    for words in (["--live", "2,500"], ["--config", bench.write("c.json", '{"live": [2,500]}')]):
        result = bench("run --dry-run", *words)
        assert "values: 2 and 500" in result.stderr and "in 2 cells" in result.stdout
    assert bench("run --dry-run --live 25,2500").stderr == ""
    assert "10000" in bench.refuses("run --live 10,000")


def test_a_trace_may_have_exponents_and_ids_that_start_with_a_hash(bench):
    trace = "id;frame;op;bytes\n# a note\n#1;0;alloc;1,28E+02\n#2;0;alloc;5.12e2\n#1;1;free;\n"
    bench("alloc --rounds 1 --allocator malloc --trace", bench.write("t.csv", trace))
    assert [bench.rows()[0][name] for name in ("operations", "peak_live_bytes")] == ["3", "640"]

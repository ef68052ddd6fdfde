import json
import shlex
import shutil
import subprocess

import pytest
from conftest import BUILD, LAUNCHER


@pytest.mark.parametrize("folder, header, allowed", [
    ("plan", "options/sweep.hpp", True), ("options", "plan/plan.hpp", False),
    ("worker", "runner/judge.hpp", False), ("analysis", "report/record.hpp", False),
])
@pytest.mark.tooling
def test_a_folder_can_include_only_those_that_it_uses(folder, header, allowed):
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    words = next(shlex.split(one["command"]) for one in commands
                 if f"particlebench_{folder}.dir" in one["command"])
    result = subprocess.run([*words[:words.index("-o")], "-E", "-xc++", "-"], cwd=BUILD,
                            input=f'#include "{header}"', capture_output=True, text=True)
    assert (result.returncode == 0) == allowed, result.stderr


@pytest.mark.tooling
def test_the_help_of_bench_builds_nothing(root, tmp_path):
    shutil.copytree(root / "scripts", tmp_path / "scripts")
    result = subprocess.run([tmp_path / "scripts/bench", "--help"], capture_output=True, text=True)
    assert result.returncode == 0 and "--with FILE.cpp" in result.stdout
    assert not (tmp_path / "build").exists()


def test_the_program_tells_a_script_the_folder_that_a_config_names(bench):
    config = bench.write("c.json", '{"live": 25, "loops": 9, "strategy": "ring", "rounds": 1,'
                         '"out": "a b"}')
    subprocess.run([*LAUNCHER, bench.path, "run", "--config", config, "--write-folder-to", "note"],
                   cwd=bench.folder, capture_output=True, check=True)
    assert (bench.folder / (bench.folder / "note").read_text() / "results.csv").exists()

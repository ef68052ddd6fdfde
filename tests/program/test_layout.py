import re
import shutil
import subprocess
import sys

import pytest

# Each folder of the harness, with those that it builds on.
USES = {"core": [], "os": ["core"], "workload": ["os"], "catalog": ["workload"],
        "protocol": ["catalog"], "worker": ["protocol"], "options": ["catalog"],
        "plan": ["options"], "builder": ["options"], "runner": ["plan", "protocol", "builder"],
        "analysis": ["runner"], "report": ["analysis"], "commands": ["report", "worker"]}


def below(folder):
    return {folder}.union(*map(below, USES[folder]))


@pytest.mark.parametrize("folder", USES)
@pytest.mark.tooling
def test_a_folder_includes_only_those_below_it(root, folder):
    text = "".join(path.read_text() for path in (root / "harness" / folder).rglob("*.[ch]pp"))
    included = set(re.findall(r'#include "(\w+)/', text)) - {"particlebench"}
    assert included and included <= below(folder)


@pytest.mark.tooling
def test_the_installed_folders_need_none_of_the_others(root):
    harness = root / "harness"
    assert {path.name for path in harness.iterdir() if path.is_dir()} == {
        *USES, "include", "measured"}
    folders = [root / "strategies/include"]
    for folder in (harness / "include", harness / "measured/include"):
        folders.append(folder)
        for path in folder.rglob("*.[ch]pp"):
            # The one header with no folder is written by each build.
            for name in re.findall(r'#include "(.*/.*)"', path.read_text()):
                assert any((each / name).exists() for each in folders), (path, name)


@pytest.mark.tooling
def test_the_driver_includes_no_container(root):
    files = [path for path in (root / "harness").rglob("*.[ch]pp") if "measured" not in path.parts]
    text = "".join(path.read_text() for path in files)
    assert text and not re.search(r"(?m)^#include .particlebench/containers", text)


@pytest.mark.tooling
def test_the_help_of_bench_builds_nothing(root, tmp_path):
    shutil.copytree(root / "scripts", tmp_path / "scripts")
    result = subprocess.run([tmp_path / "scripts/bench", "--help"], capture_output=True, text=True)
    assert result.returncode == 0 and "--with FILE.cpp" in result.stdout
    assert not (tmp_path / "build").exists()


@pytest.mark.tooling
def test_a_scripts_run_is_plotted_in_the_folder_that_a_config_names(bench, root):
    config = bench.write("c.json", '{"live": 25, "loops": 9, "strategy": "ring", "rounds": 1,'
                         '"out": "a b"}')
    subprocess.run([bench.path, "run", "--config", config, f"--scripts={sys.executable}",
                    f"--scripts={root}/scripts"], cwd=bench.folder, capture_output=True, check=True)
    assert (bench.folder / "a b/plots/report.html").exists()

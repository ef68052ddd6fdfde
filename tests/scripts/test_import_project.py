"""Several effect files as one workload, and effects in the flags of scripts/bench."""

import json
import re
import shutil
from pathlib import Path

import pytest

from particlebench import import_effect
from particlebench.cli import InputError
from particlebench.effects import store
from particlebench.effects.workload import LARGEST_WORKLOAD

SAMPLES = Path(__file__).parent / "effects"
ROOT = Path(__file__).parents[2]


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(store.checkout, "BUILD", tmp_path)
    for sample, name in [
        ("camp.tscn", "Camp.TSCN"),
        ("geyser.prefab", "Assets/geyser.prefab"),
        ("geyser.prefab", "Library/copy.prefab"),
        ("camp.tscn", ".godot/copy.tscn"),
    ]:
        Path("game", name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(SAMPLES / sample, Path("game", name))
    Path("game/menu.tscn").write_text("[gd_scene format=3]\n")
    Path("game/packed.scn").write_bytes(b"RSRC\0")
    Path("game/notes.txt").write_text("no effect")


def imported(capsys, *paths):
    assert import_effect.main([str(path) for path in paths]) == 0
    out, err = capsys.readouterr()
    assert len(out) <= LARGEST_WORKLOAD
    return json.loads(out), err


def stored(capsys, *items):
    assert store.main(items) == 0
    return capsys.readouterr().out.splitlines()


def name_of(path):
    return json.loads(Path(path).read_text())["name"]


def test_a_folder_gives_one_workload_and_reports_what_it_skipped(game, capsys):
    workload, err = imported(capsys, "game")
    assert workload["name"] == "game"
    assert [emitter["name"] for emitter in workload["emitters"]] == [
        "Camp.TSCN: Flames", "Camp.TSCN: Pop", "Assets/geyser.prefab: Geysér"
    ]
    assert re.findall("skipped: (.*)", err) == [
        "game/menu.tscn: has no particle nodes",
        "game/packed.scn: is a binary Godot file; save the scene as .tscn",
    ]


def test_a_one_shot_is_replayed_beside_other_files_loops(game, capsys):
    pop = imported(capsys, "game")[0]["emitters"][1]
    assert (pop["loop"], pop["delay"]) == (True, 1)


def test_a_file_counts_once_and_a_missing_one_is_reported(game, capsys):
    workload, err = imported(capsys, "game/Camp.TSCN", "absent.pex", "game")
    assert len(workload["emitters"]) == 3 and "skipped: cannot read absent.pex" in err


def test_nothing_usable_is_an_error(game):
    with pytest.raises(InputError, match="found no effect that can be used"):
        import_effect.main(["game/menu.tscn", "game/packed.scn"])


@pytest.mark.parametrize(
    "sample, old, new",
    [
        ("camp.tscn", 'name="Pop"', 'name="P{}p"'),
        ("camp.tscn", "amount = 24", "amount = 2{}4"),
        ("geyser.prefab", "Geys", "Ge{}ys"),
        ("geyser.prefab", "  looping", "  SubModule: {{enabled: 1, subEmitterA{}: 1}}\n  looping"),
        ("torch.p", "Glow", "Gl{}ow"),
        ("bubbles.pex", "101", "1{}1"),
        ("smoke.plist", "300.9", "3{}0"),
    ],
)
@pytest.mark.parametrize("letter, escape", [("\u202e", r"\u202e"), ("\U000e0001", r"\U000e0001")])
def test_invisible_letters_are_escaped(tmp_path, capsys, sample, old, new, letter, escape):
    text = (SAMPLES / sample).read_text().replace(old, new.format(letter))
    (tmp_path / sample).write_text(text, encoding="utf-8")
    shutil.copy(SAMPLES / "bubbles.pex", tmp_path / f"a{letter}.pex")
    err = imported(capsys, tmp_path)[1]
    assert err.replace("\n", "").isprintable()
    assert f"a{escape}.pex" in err and escape in err.replace(f"a{escape}.pex", "")


def test_past_256_emitters_the_busiest_are_kept(tmp_path, capsys):
    nodes = (f'[node name="n" type="CPUParticles"]\namount = {n}\n' for n in range(1, 301))
    (tmp_path / "many.tscn").write_text("[gd_scene]\n" + "".join(nodes))
    workload, err = imported(capsys, tmp_path / "many.tscn")
    assert [emitter["cap"] for emitter in workload["emitters"]] == list(range(45, 301))
    assert "256 busiest of 300 emitters are kept, with about 98%" in err


def test_past_the_size_of_a_workload_fewer_are_kept(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("particlebench.effects.combine.LARGEST_WORKLOAD", 10_000)
    for index in range(40):
        shutil.copy(SAMPLES / "geyser.prefab", tmp_path / f"{index}.prefab")
    workload, err = imported(capsys, tmp_path)
    assert 4_000 < len(json.dumps(workload, indent=2)) <= 10_000
    assert f"only the {len(workload['emitters'])} busiest of 40" in err


def test_only_the_effects_in_a_list_are_replaced(game, capsys):
    shutil.copy(SAMPLES / "bubbles.pex", "bubbles.xml")
    workload, folder, file = stored(capsys, "a.json", "game", "bubbles.xml")
    assert (workload, name_of(folder), name_of(file)) == ("a.json", "game", "bubbles")


def test_the_file_stays_the_same_until_the_effect_changes(game, capsys):
    first = stored(capsys, "game/Camp.TSCN")
    assert name_of(first[0]) == "Camp" and stored(capsys, "game/Camp.TSCN") == first
    with open("game/Camp.TSCN", "a") as file:
        file.write("lifetime = 3\n")
    assert stored(capsys, "game/Camp.TSCN") != first


def test_workloads_of_one_stem_get_different_names(game, capsys):
    shutil.copy(SAMPLES / "torch.p", "sparks.p")
    assert name_of(stored(capsys, "sparks.json", "sparks.p")[1]) == "sparks.p"

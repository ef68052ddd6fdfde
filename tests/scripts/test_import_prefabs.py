"""import-effect on Unity's prefab instances, and on projects as their engines see them."""

import json
from pathlib import Path

import pytest

from particlebench import import_effect
from particlebench.cli import InputError

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
RATE = "EmissionModule.rateOverTime.scalar"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def guid(name):
    return Path(name).stem.encode().hex().ljust(32, "0")


def save(name, *documents):
    write(f"Assets/{name}", HEADER + "".join(documents))
    write(f"Assets/{name}.meta", f"fileFormatVersion: 2\nguid: {guid(name)}\n")


def game_object(first, name, father=0):
    return (f"--- !u!1 &{first}\nGameObject:\n  m_Name: {name}\n--- !u!4 &{first + 1}\nTransform:\n"
            f"  m_GameObject: {{fileID: {first}}}\n  m_Father: {{fileID: {father}}}\n")


def system(first, name, rate, father=0, child=0):
    """Its GameObject, its transform and itself have the ids from `first`."""
    return game_object(first, name, father) + f"""--- !u!198 &{first + 2}
ParticleSystem:
  m_GameObject: {{fileID: {first}}}
  lengthInSec: 5
  looping: 1
  InitialModule:
    startLifetime: {{minMaxState: 0, scalar: 2}}
    maxNumParticles: 1000
  EmissionModule:
    enabled: 1
    rateOverTime: {{minMaxState: 0, scalar: {rate}}}
    m_BurstCount: 0
    m_Bursts: []
  SubModule:
    enabled: 1
    subEmitters:
    - emitter: {{fileID: {child}}}
"""


def instance(own_id, source, *overrides, parent=0, components=(), objects=()):
    def to(target):
        return f"{{fileID: {target}, guid: {guid(source)},\n        type: 3}}"

    return "".join([
        f"--- !u!1001 &{own_id}\nPrefabInstance:\n  m_Modification:\n",
        f"    m_TransformParent: {{fileID: {parent}}}\n    m_Modifications:\n",
        *(f"    - target: {to(target)}\n      propertyPath: {path}\n      value: {value}\n"
          "      objectReference: {fileID: 0}\n" for target, path, value in overrides),
        "    m_RemovedComponents:\n", *(f"    - {to(each)}\n" for each in components),
        "    m_RemovedGameObjects:\n", *(f"    - {to(each)}\n" for each in objects),
        f"  m_SourcePrefab: {to(100100000)}\n"])


def save_torch():
    save("fx/torch.prefab", game_object(10, "Torch"), system(20, "Flame", 10, father=11),
         system(30, "Smoke", 3, father=21))


def imported(capsys, *paths):
    import_effect.main(paths)
    output = capsys.readouterr()
    return json.loads(output.out)["emitters"], output.err


def rates(capsys, *paths):
    return [emitter["rate"] for emitter in imported(capsys, *paths)[0]]


def test_each_instance_has_its_own_overrides_and_the_outermost_wins(capsys):
    save_torch()
    save("big.prefab", instance(700, "torch", (22, RATE, 400), (32, RATE, 30)))
    save("hall.unity", instance(1, "torch", (10, "m_Name", "Left")),
         instance(2, "big", (22 ^ 700, RATE, 500)), instance(3, "big"))
    assert rates(capsys, "Assets/big.prefab") == [400, 30]
    assert rates(capsys, "Assets/hall.unity") == rates(capsys, ".") == [10, 3, 500, 30, 400, 30]
    assert "Left/Flame: rate 10" in imported(capsys, "Assets/hall.unity")[1]


@pytest.mark.parametrize("target, inactive", [(10, 2), (20, 2), (30, 1)])
def test_a_system_is_inactive_through_any_parent(capsys, target, inactive):
    save_torch()
    save("hall.unity", instance(1, "torch", (target, "m_IsActive", 0)))
    notes = imported(capsys, "Assets/hall.unity")[1].splitlines()
    noted = " ".join(line for line in notes if "is inactive" in line)
    assert ("Flame" in noted) + ("Smoke" in noted or "1 more" in noted) == inactive


@pytest.mark.parametrize("asset", ["oak.st", "oak.spm", "hero.aseprite"])
def test_an_imported_asset_is_no_missing_prefab(capsys, asset):
    save_torch()
    save(asset)
    save("hall.unity", instance(1, asset), instance(2, "torch"))
    assert ".meta" not in imported(capsys, "Assets/hall.unity")[1]


def test_instances_whose_ids_collide_stay_apart(capsys):
    save_torch()
    save("hall.unity", *(instance(own, "torch", (22, RATE, own)) for own in range(1, 9)))
    assert rates(capsys, "Assets/hall.unity")[::2] == list(range(1, 9))


def test_a_stand_in_gives_an_object_its_id(capsys):
    save_torch()
    save("big.prefab", instance(700, "torch"), "--- !u!198 &5 stripped\nParticleSystem:\n"
         "  m_CorrespondingSourceObject: {fileID: 22}\n  m_PrefabInstance: {fileID: 700}\n")
    save("hall.unity", instance(1, "big", (5, RATE, 77)))
    assert rates(capsys, "Assets/hall.unity") == [77, 3]


def test_a_removed_component_goes_alone_and_a_removed_object_with_all_below_it(capsys):
    save_torch()
    save("gate.prefab", game_object(50, "Gate"), game_object(60, "Post", father=51),
         system(70, "Dust", 1, father=51), instance(800, "torch", parent=61))
    save("hall.unity", instance(1, "torch", components=[22]), instance(2, "torch", objects=[20]),
         instance(3, "gate", objects=[60]))
    assert rates(capsys, "Assets/hall.unity") == [3, 1]


def test_an_instance_can_add_a_burst_and_keeps_its_sub_emitter(capsys):
    save("bomb.prefab", system(20, "Blast", 10, child=32), system(30, "Debris", 3, father=21))
    bursts = "EmissionModule.m_Bursts.Array"
    save("hall.unity", instance(
        900, "bomb", (22, f"'{bursts}.data[0].countCurve.scalar'", 25), (22, f"{bursts}.size", 1),
        (22, "EmissionModule.m_BurstCount", 1), (22, "ShapeModule.radius.value", 2)))
    (blast,), report = imported(capsys, "Assets/hall.unity")
    assert blast["bursts"] == [{"time": 0, "count": 25}] and "sub-emitter" in report


def test_what_is_not_followed_is_counted_and_never_called_empty(capsys):
    save_torch()
    save("large.prefab")
    write("Assets/large.prefab", "version https://git-lfs.github.com/spec/v1\n")
    write("Assets/rock.fbx.meta", f"guid: {guid('rock')}\n")
    others = [instance(2, "large"), instance(3, "large"), instance(4, "gone"), instance(5, "rock")]
    save("hall.unity", instance(1, "torch"), *others)
    for index in range(30):
        save(f"cave{index}.unity", *others)
    report = imported(capsys, ".")[1]
    assert "not followed may hold more: 3" in report and "git lfs pull" in report
    assert report.count("instances that are not followed (3)") == 30
    assert "no particles" not in report and "no ParticleSystem" not in report


def test_a_cycle_or_an_explosion_of_instances_is_refused(capsys):
    save("a.prefab", instance(1, "b"))
    save("b.prefab", instance(1, "a"))
    with pytest.raises(InputError, match="a.prefab > b.prefab > a.prefab"):
        imported(capsys, "Assets/a.prefab")
    save("n0.prefab", system(20, "Spark", 1))
    for level in range(1, 30):
        save(f"n{level}.prefab", *(instance(k << 2 * level + 4, f"n{level - 1}") for k in (1, 2)))
    with pytest.raises(InputError, match="10,000 particle systems"):
        imported(capsys, "Assets/n29.prefab")


def test_the_folders_that_unity_ignores(capsys):
    write("ProjectSettings/ProjectVersion.txt", "")
    for folder in ("Assets", "Packages/p", "Assets/Old~", "Assets/CVS", "Assets/.old", "Backup"):
        write(f"{folder}/fire.prefab", HEADER + system(20, "Fire", 10))
    emitters, report = imported(capsys, ".")
    assert len(emitters) == 2 and "passed over, as the engine does" in report


def godot_scene(*lines, uid=""):
    return "\n".join([f'[gd_scene format=3 uid="uid://{uid}"]', *lines, ""])


def test_the_folders_that_godot_ignores(capsys):
    for name in ("project.godot", "old/.gdignore", "addon/project.godot"):
        write(name, "")
    for folder in (".", "fx~", "old", "old/deeper", "addon"):
        write(f"{folder}/fire.tscn", godot_scene('[node name="F" type="CPUParticles2D"]'))
    assert len(rates(capsys, ".")) == 2


def test_godot_finds_a_moved_scene_and_renamed_nodes_by_their_ids(capsys):
    write("project.godot", "")
    write("torch.tscn", godot_scene('[node name="Other" type="Node2D"]', uid="other"))
    write("fx/torch.tscn", godot_scene(
        '[node name="Torch" type="Node2D" unique_id=1]',
        '[node name="Top" type="Node2D" parent="." unique_id=2]',
        '[node name="Fire" type="CPUParticles2D" parent="Top" unique_id=3]', uid="torch"))
    write("hall.tscn", godot_scene(
        '[ext_resource type="PackedScene" uid="uid://torch" path="res://torch.tscn" id="1"]',
        '[node name="Hall" type="Node2D" unique_id=7]',
        '[node name="A" parent="." unique_id=8 instance=ExtResource("1")]',
        '[node name="Flame" parent="A" unique_id=3]', "amount = 500",
        '[node name="B" parent="." unique_id=9 instance=ExtResource("1")]',
        '[node name="Fire" parent="B/Head" parent_id_path=PackedInt32Array(9, 2)]', "amount = 60"))
    assert [emitter["cap"] for emitter in imported(capsys, "hall.tscn")[0]] == [500, 60]

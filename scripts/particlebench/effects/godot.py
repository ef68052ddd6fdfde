"""Godot 3 and 4 scenes: makes an emitter of each particle node that emits by itself."""

from pathlib import Path

from particlebench.effects.fields import Fields, printable
from particlebench.effects.godot_emitter import as_emitter, reason_to_leave_out
from particlebench.effects.godot_scenes import read_scene
from particlebench.effects.godot_text import as_fields, call
from particlebench.effects.godot_tree import Placed, expand
from particlebench.effects.nesting import Project
from particlebench.effects.workload import Effect, Emitter

_HIDE_ON_CONTACT = 2

# For paths such as %Name: particle nodes by their owner and name.
_ByOwner = dict[tuple[Placed | None, str], Placed]


def read(text: str, path: Path | None, project: Project) -> Effect:
    scene = read_scene(text, path, project)
    if not text.endswith("\n"):
        scene.notes["the last line has no line end, so the file may be truncated"] = None
    effect = scene.as_effect("Godot", "has no particle nodes")
    nodes = list(expand(scene.root, scene.root_name))
    by_owner: _ByOwner = {(placed.owner, placed.name): placed for placed in nodes}
    driven = {_sub_emitter(placed, by_owner, effect.notes) for placed in nodes}
    for placed in nodes:
        fields = _fields(placed)
        reason = reason_to_leave_out(fields)
        if placed in driven:
            reason = "it is a sub-emitter, which another node's particles drive"
        if reason:
            effect.notes.append(f"{placed.label}: left out, since {reason}")
        else:
            effect.emitters.append(_emitter(placed, fields))
    return effect


def _fields(placed: Placed) -> Fields:
    return as_fields(placed.node.properties, f"node '{placed.label}': ")


def _reference(fields: Fields, key: str, *kinds: str) -> tuple[str, str]:
    return call(fields.text(key, "null"), fields.where + key, *kinds)


def _emitter(placed: Placed, fields: Fields) -> Emitter:
    notes: list[str] = []
    on_cpu = placed.node.type.startswith("CPU")
    material = fields if on_cpu else _material(placed, fields, notes)
    emitter = as_emitter(placed.label, fields, material, on_cpu)
    if material.number("collision_mode", 0) == _HIDE_ON_CONTACT:
        notes.append("early death on contact is ignored")
    if placed.is_hidden:
        notes.append("it is hidden, and is taken to be shown by the game")
    emitter.notes += notes
    return emitter


def _sub_emitter(placed: Placed, by_owner: _ByOwner, notes: list[str]) -> Placed | None:
    _, path = _reference(_fields(placed), "sub_emitter", "NodePath")
    target: Placed | None = placed
    for name in path.split("/"):
        if target is None or name in ("", "."):
            continue
        if name == "..":
            target = target.parent
        elif name.startswith("%"):
            target = by_owner.get((target, name[1:])) or by_owner.get((target.owner, name[1:]))
        else:
            target = target.children.get(name)
    if target is None or not target.node.is_particles:
        notes.append(f"{placed.label}: its sub_emitter '{printable(path)}' is not a particle node")
    return None if target is placed else target


def _material(placed: Placed, fields: Fields, notes: list[str]) -> Fields:
    kind, key = _reference(fields, "process_material", "SubResource", "ExtResource")
    resources = placed.node.resources
    if not kind or resources is None:
        notes.append("it has no process_material, so it emits only if a script gives it one")
        return Fields()
    material = resources.material(kind, key)
    if isinstance(material, str):
        name = printable(resources.name(key) if kind == "ExtResource" else key, 200)
        notes.append(f"cannot read material '{name}', which {material}; life is taken as constant")
        return Fields()
    if material.attributes.get("type") == "ShaderMaterial":
        notes.append("what its shader does to births and life is ignored")
    return as_fields(material.properties, f"material of node '{placed.label}': ")

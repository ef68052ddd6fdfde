"""Unity prefabs and scenes: makes an emitter of each ParticleSystem that emits by itself."""

import re
from pathlib import Path

from particlebench.effects.nesting import Project
from particlebench.effects.unity_emitter import LeftOut, as_emitter
from particlebench.effects.unity_prefabs import PrefabReader
from particlebench.effects.unity_yaml import Values
from particlebench.effects.workload import Effect

_RENDER_MODE_NONE = 5


def read(text: str, path: Path | None, project: Project) -> Effect:
    prefab = PrefabReader(path, project).read(text)
    effect = prefab.as_effect("Unity", "has no ParticleSystem")
    driven = {child for each in prefab.systems for child in _sub_emitters(prefab.objects[each.id])}
    for system in prefab.systems:
        owner, renderer = (prefab.objects.get(each, Values({}, ""))
                           for each in (system.owner, system.renderer))
        name = system.instances + str(owner.mapping.get("m_Name") or f"system {system.id[:20]}")
        try:
            if system.id in driven:
                raise LeftOut("it is a sub-emitter, which another system's particles drive")
            emitter = as_emitter(name, prefab.objects[system.id])
        except LeftOut as reason:
            effect.notes.append(f"{name}: left out, since {reason}")
            continue
        draws_none = renderer.number("m_RenderMode", 0) == _RENDER_MODE_NONE
        if draws_none or not renderer.number("m_Enabled", 1):
            emitter.notes.append(
                "its renderer is off, so it is not drawn unless a script draws it; "
                "its particles still count")
        if not all(prefab.objects[each].number("m_IsActive", 1)
                   for each in prefab.upwards(system.owner) if each in prefab.objects):
            emitter.notes.append("its GameObject is inactive, or a parent is, and is taken to be "
                                 "activated later")
        effect.emitters.append(emitter)
    return effect


def _sub_emitters(system: Values) -> list[str]:
    if "SubModule" not in system or not system.child("SubModule").number("enabled"):
        return []
    module = system.child("SubModule")
    older_keys = [key for key in module.mapping if re.match("subEmitter[A-Z]", key)]
    return [*(module.reference(key) for key in older_keys),
            *(entry.reference("emitter") for entry in module.children("subEmitters"))]

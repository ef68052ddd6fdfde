"""The objects of one Unity file that decide what it emits."""

import re
from dataclasses import dataclass

from particlebench.cli import InputError
from particlebench.effects.unity_yaml import (Document, Values, as_name, cut_out, documents, parse,
                                              read_keys, refuse_unread)

GAME_OBJECT, PARTICLE_SYSTEM, RENDERER, PREFAB_INSTANCE = "1", "198", "199", "1001"
TRANSFORMS = ("4", "224")
VFX_GRAPH = "2058629511"

_COMPONENT = re.compile(r"- (?:component|\d+): \{fileID: (-?\d+)\}")
_OPTIONAL_KEYS = ("prewarm", "startDelay", "simulationSpeed", "ringBufferMode", "SubModule")
_SYSTEM_KEYS = ("lengthInSec", "looping", "speed", "EmissionModule", *_OPTIONAL_KEYS)
_MODULE_KEYS = {"InitialModule": ("startLifetime", "maxNumParticles"),
                "CollisionModule": ("enabled",),
                "TriggerModule": ("enabled",),
                "LifetimeByEmitterSpeedModule": ("enabled",)}


@dataclass(frozen=True)
class System:
    """The ids of a ParticleSystem, its GameObject and its renderer."""

    id: str
    owner: str
    renderer: str
    instances: str = ""  # the names of those that hold it, each with a slash


def documents_by_id(text: str) -> dict[str, Document]:
    by_id: dict[str, Document] = {}
    for document in documents(text):
        first = by_id.setdefault(document.file_id, document)
        is_system = PARTICLE_SYSTEM in (first.class_id, document.class_id)
        if first is not document and is_system and text[first.span] != text[document.span]:
            raise InputError(f"has two objects with the id {document.file_id[:20]}")
    return by_id


def truncation_notes(text: str, by_id: dict[str, Document]) -> list[str]:
    notes = []
    lacks_parts = not by_id or any(part[1] not in by_id for part in _COMPONENT.finditer(text))
    if not text.endswith("\n"):
        if lacks_parts:
            raise InputError("is truncated: it ends in mid-line, and lacks components")
        notes.append("the last line has no line end, so the file may be truncated")
    elif lacks_parts:
        notes.append("some components are missing, so the file may be truncated")
    return notes


def read_game_object(body: str) -> Values:
    values = parse(cut_out(body, "m_IsActive"), "a GameObject's ")
    values.mapping["m_Name"] = as_name(cut_out(body, "m_Name").partition(":")[2])
    return values


def read_system(body: str, name: str) -> Values:
    where = f"system '{name}': "
    system = read_keys(body, _SYSTEM_KEYS, where)
    for module, keys in _MODULE_KEYS.items():
        if lines := cut_out(body, module):
            system.mapping[module] = read_keys(lines, keys, where).mapping or None
    refuse_unread(body, system, (*_OPTIONAL_KEYS, *_MODULE_KEYS))
    refuse_unread(body, system.child("InitialModule"), ["maxNumParticles"])
    refuse_unread(body, system.child("EmissionModule"), ["rateOverDistance", "m_Bursts"])
    return system


def read_renderer(body: str, file_id: str) -> Values:
    keys = ("m_GameObject", "m_Enabled", "m_RenderMode")
    renderer = read_keys(body, keys, f"renderer {file_id[:20]}: ")
    refuse_unread(body, renderer, keys)
    return renderer

"""Reads a Unity scene or prefab, with the prefabs that it instances. A variant is an instance."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from particlebench.cli import InputError
from particlebench.effects import unity_objects as kinds
from particlebench.effects.fields import printable
from particlebench.effects.nesting import MODELS, Nested, NestedReader, Project, over_the_limit
from particlebench.effects.project_files import unity_asset_folders
from particlebench.effects.unity_objects import System
from particlebench.effects.unity_overrides import (NoSuchSetting, overridden, overrides_in,
                                                   removed_in, with_ids)
from particlebench.effects.unity_yaml import (Document, Values, cut_out, parse, recognises,
                                              reference_in)

MOST_SYSTEMS = 10_000

_ID = re.compile(r"-?\d{1,20}")
_GUID = re.compile(r"^guid: *([0-9a-f]{32})", re.MULTILINE)
_SOURCE = re.compile(r"m_(?:Source|Parent)Prefab: *\{[^}]{0,80}guid: *(\w+)")
_META_SUFFIXES = tuple(f"{suffix}.meta" for suffix in (".prefab", *MODELS))
# Each has had two names.
_INSTANCE = "m_PrefabInstance|m_PrefabInternal"
_ORIGINAL = "m_CorrespondingSourceObject|m_PrefabParentObject"
_DECIDES_EMISSION = ("EmissionModule.", "InitialModule.startLifetime")


@dataclass
class Prefab(Nested):
    systems: list[System] = field(default_factory=list)
    objects: dict[str, Values] = field(default_factory=dict)  # the systems' own and parents
    # A transform's GameObject, and a GameObject's parent's transform.
    above: dict[str, str] = field(default_factory=dict)

    def upwards(self, start: str) -> Iterator[str]:
        seen = {"0"}
        while start not in seen:
            yield start
            seen.add(start)
            start = self.above.get(start, "0")


class PrefabReader(NestedReader[Prefab]):
    noun = "prefab"

    def __init__(self, path: Path | None, project: Project, holders: Sequence[str] = ()) -> None:
        super().__init__(Prefab(), path, project, holders)
        self._sources: dict[str, tuple[str, Prefab | str | None]] = {}  # by guid
        self._used_ids = {"0"}

    def read_inner(self, text: str, path: Path) -> Prefab:
        if not recognises(text):
            raise InputError("is not a Unity prefab")
        return PrefabReader(path, self.project, self.holders).read(text)

    def read(self, text: str) -> Prefab:
        by_id = kinds.documents_by_id(text)
        self._used_ids.update(by_id)
        for note in kinds.truncation_notes(text, by_id):
            self.note(note)

        def of_class(*classes: str) -> list[Document]:
            return [each for each in by_id.values()
                    if each.class_id in classes and not each.stripped]

        if of_class(kinds.VFX_GRAPH):
            raise InputError("is a Visual Effect Graph; only ParticleSystem components are read")
        systems = of_class(kinds.PARTICLE_SYSTEM)
        self._check_count(len(systems))
        self._read_systems(text, systems, of_class(kinds.RENDERER), by_id)
        for each in of_class(*kinds.TRANSFORMS):
            owner = reference_in(text[each.span], "m_GameObject")
            self.file.above[each.file_id] = owner
            self.file.above[owner] = reference_in(text[each.span], "m_Father")

        stand_ins: dict[str, dict[str, str]] = {}
        for each in (each for each in by_id.values() if each.stripped):
            of_instance = stand_ins.setdefault(reference_in(text[each.span], _INSTANCE), {})
            of_instance[reference_in(text[each.span], _ORIGINAL)] = each.file_id
        # Unity 4 saves an instance's objects whole.
        whole = {reference_in(text[each.span], _INSTANCE) for each in systems}
        for each in of_class(kinds.PREFAB_INSTANCE):
            if each.file_id not in whole:
                self._read_instance(text[each.span], each.file_id, stand_ins.get(each.file_id, {}))
        parents = {above for system in self.file.systems
                   for above in self.file.upwards(system.owner)} - self.file.objects.keys()
        self.file.objects |= {each.file_id: kinds.read_game_object(text[each.span])
                              for each in of_class(kinds.GAME_OBJECT) if each.file_id in parents}
        self.file.emitters = len(self.file.systems)
        return self.file

    def _read_systems(self, text: str, systems: list[Document], renderers: list[Document],
                      by_id: dict[str, Document]) -> None:
        objects, renderer_of = self.file.objects, {}
        for each in renderers:
            objects[each.file_id] = kinds.read_renderer(text[each.span], each.file_id)
            renderer_of[objects[each.file_id].reference("m_GameObject")] = each.file_id
        for each in systems:
            body, name = text[each.span], f"system {each.file_id[:20]}"
            owner = parse(cut_out(body, "m_GameObject"), f"{name}: ").reference("m_GameObject")
            if owner in by_id and by_id[owner].class_id == kinds.GAME_OBJECT:
                objects[owner] = kinds.read_game_object(text[by_id[owner].span])
                name = str(objects[owner].mapping["m_Name"]) or name
            objects[each.file_id] = kinds.read_system(body, name)
            self.file.systems.append(System(each.file_id, owner, renderer_of.get(owner, "")))

    def _read_instance(self, body: str, instance_id: str, stand_ins: dict[str, str]) -> None:
        if (source := _SOURCE.search(body)) is None:
            # Before Unity 2018.3 a prefab has one such document for itself.
            if not re.search("m_IsPrefab(Parent|Asset): 1", body):
                self.place(f"of instance {instance_id[:20]}", "is not named")
            return
        if source[1] not in self._sources:
            self._sources[source[1]] = self._find(source[1])
        name, found = self._sources[source[1]]
        if found is None or (inner := self.place(name, found)) is None:
            return
        self._check_count(len(self.file.systems) + len(inner.systems))

        ids = {"": "", "0": "0", **stand_ins}

        def new_id(old: str) -> str:
            if old not in ids:
                ids[old] = self._unused_id(instance_id, old)
            return ids[old]

        parent = reference_in(body, "m_TransformParent")
        for start in [*stand_ins, *(system.owner for system in inner.systems)]:
            for old in inner.upwards(start):
                above = inner.above.get(old, "0")
                self.file.above[new_id(old)] = parent if above == "0" else new_id(above)
        if not inner.systems:
            return
        roots = {[system.owner, *inner.upwards(system.owner)][-1] for system in inner.systems}
        objects = {old: Values(dict(values.mapping), values.where)
                   for old, values in inner.objects.items()}
        for values in (each for each in objects.values() if "SubModule" in each):
            values.mapping["SubModule"] = with_ids(values.mapping["SubModule"], new_id)
        label = self._override(body, objects, roots) or printable(Path(name).stem)

        removed = removed_in(body)
        objects |= {old: Values({"m_Enabled": "0"}, "") for old in removed & objects.keys()}
        self.file.objects |= {new_id(old): values for old, values in objects.items()}
        for system in inner.systems:
            if removed.isdisjoint([system.id, *inner.upwards(system.owner)]):
                self.file.systems.append(replace(
                    system, id=new_id(system.id), owner=new_id(system.owner),
                    renderer=new_id(system.renderer),
                    instances=system.instances if system.owner in roots
                    else f"{label}/{system.instances}"[-200:]))

    def _unused_id(self, instance_id: str, old: str) -> str:
        """By Unity's own rule, which the overrides of a file that instances this one rely on."""
        new = str((int(old) ^ int(instance_id[:21])) & (2**63 - 1)) if _ID.fullmatch(old) else "0"
        if new in self._used_ids:
            new = f"{instance_id}/{old}"
        self._used_ids.add(new)
        return new

    def _override(self, body: str, objects: dict[str, Values], roots: set[str]) -> str:
        """Returns the instance's name, if it has its own."""
        label = ""
        for override in overrides_in(body, objects.keys() | roots):
            if override.path == "m_Name" and override.target in roots:
                label = str(override.value)
            if values := objects.get(override.target):
                try:
                    changed = overridden(values.mapping, override)
                    values.mapping = changed if isinstance(changed, dict) else values.mapping
                except NoSuchSetting:
                    if override.path.startswith(_DECIDES_EMISSION):
                        self.note(f"the override of {printable(override.path)} is ignored, "
                                  "since the prefab has no such setting")
        return label

    def _find(self, guid: str) -> tuple[str, Prefab | str | None]:
        """The prefab's name, and what it holds. That is None for a model."""
        folders = [*unity_asset_folders(self.path.parent)] if self.path else []
        folders += [each for each in (self.project.folder, self.path and self.path.parent) if each]
        meta = self.project.find_by_id(guid, folders, _META_SUFFIXES, _GUID)
        if meta is None:
            return guid, "has no .meta file in the project"
        path = meta.with_suffix("")
        return path.name, None if path.suffix.lower() in MODELS else self.follow(path)

    @staticmethod
    def _check_count(systems: int) -> None:
        if systems > MOST_SYSTEMS:
            raise over_the_limit(f"{MOST_SYSTEMS:,} particle systems")

"""Reads a Godot scene into a tree, with the scenes that it instances or inherits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from particlebench.cli import InputError
from particlebench.effects.fields import printable
from particlebench.effects.godot_emitter import KEYS
from particlebench.effects.godot_resources import MATERIAL_KEYS, Resources, project_roots
from particlebench.effects.godot_text import Section, call, sections
from particlebench.effects.godot_tree import UNREAD, Node, Tree
from particlebench.effects.nesting import MODELS, Nested, NestedReader, Project, over_the_limit
from particlebench.effects.workload import NoParticles

MOST_PARTICLE_NODES = 50_000
MOST_EXPANDED_NODES = 500_000

_HEADER = re.compile(r"^[^\w;\n\"<]{0,8}(?:ï»¿)?\[gd_(?:scene|resource)\b", re.MULTILINE)
_KEYS = (*KEYS, *MATERIAL_KEYS, "process_material", "sub_emitter", "visible")


@dataclass
class Scene(Nested):
    root: Node = field(default_factory=lambda: Node(""))
    root_name: str = ""
    paths_by_id: dict[str, str] = field(default_factory=dict)  # a node's unique_id, from Godot 4.6


def recognises(text: str) -> bool:
    return _HEADER.search(text, 0, 1024) is not None


def read_scene(text: str, path: Path | None, project: Project) -> Scene:
    return _SceneReader(Resources(path, project_roots(path), project)).read(text)


class _SceneReader(NestedReader[Scene]):
    def __init__(self, resources: Resources, holders: Sequence[str] = ()) -> None:
        super().__init__(Scene(), resources.scene, resources.project, holders)
        self._resources, self._tree = resources, Tree()
        self._has_nodes = False
        self._instanced: dict[str, Scene | str] = {}  # by the id of each ext_resource

    def read_inner(self, text: str, path: Path) -> Scene:
        if not recognises(text):
            raise InputError("is not a Godot scene")
        resources = Resources(path, self._resources.roots, self.project)
        return _SceneReader(resources, self.holders).read(text)

    def read(self, text: str) -> Scene:
        for section in sections(text, _KEYS):
            if section.kind == "gd_resource":
                raise NoParticles("is a Godot resource; import the scene that uses it")
            if section.kind == "gd_scene" and section.attributes.get("format") == "1":
                raise InputError("is a Godot 2 scene; save it from Godot 3 or 4")
            if section.kind in ("ext_resource", "sub_resource"):
                self._resources.add(section)
            elif section.kind == "node":
                self._read_node(section)
                self._has_nodes = True
        self.file.root = self._tree.finish()
        if self.file.root.size > MOST_EXPANDED_NODES:
            raise over_the_limit(f"{MOST_EXPANDED_NODES:,} nodes on the way to its particles")
        return self.file

    def _read_node(self, section: Section) -> None:
        name, parent = section.attributes.get("name", "node"), self._parent(section.attributes)
        unique_id = section.attributes.get("unique_id", "")
        node = self._new_node(section.attributes)
        if node is None:
            self._override(self._tree.locate(parent, name, unique_id) if parent else ".", section)
            return
        node.override(section.properties, self._resources)
        if parent is None and not self._has_nodes:
            self._tree.set_root(node)
            self.file.root_name, self.file.paths_by_id = name, dict(node.paths_by_id)
        else:
            self._tree.add(self._tree.open(parent or "."), name, node)
        if unique_id:
            self.file.paths_by_id[unique_id] = f"{parent}/{name}" if parent else "."
        if self.file.emitters > MOST_PARTICLE_NODES:
            raise over_the_limit(f"{MOST_PARTICLE_NODES:,} particle nodes")

    def _parent(self, attributes: dict[str, str]) -> str | None:
        """Where its path no longer leads anywhere, a trail of ids may."""
        parent = attributes.get("parent")
        if parent is None or "parent_id_path" not in attributes or self._tree.find(parent):
            return parent
        path, paths_by_id = ".", self.file.paths_by_id
        for unique_id in re.findall(r"\d+", attributes["parent_id_path"].partition("(")[2]):
            if unique_id not in paths_by_id:
                return parent
            path += "/" + paths_by_id[unique_id]
            paths_by_id = (self._tree.find(path) or Node("")).paths_by_id
        return path

    def _new_node(self, attributes: dict[str, str]) -> Node | None:
        """None for a section that only overrides a node of another scene."""
        if "instance_placeholder" in attributes:
            reason = "is a placeholder, which only a script loads"
            self.place(attributes["instance_placeholder"], reason)
            return Node(UNREAD, is_instance=True)
        if "instance" in attributes and (inner := self._instance(attributes["instance"])):
            node = inner.root.layer()
            node.is_instance, node.paths_by_id = True, inner.paths_by_id
            return node
        if "instance" not in attributes and "type" not in attributes:
            return None
        node = Node(attributes.get("type", UNREAD), is_instance="instance" in attributes)
        self.file.emitters += node.is_particles
        return node

    def _override(self, path: str, section: Section) -> None:
        node = self._tree.open(path)
        node.override(section.properties, self._resources)
        if not node.type and section.properties.keys() - {"visible"}:
            shown = printable(path.removeprefix("./"), 200)
            self.note(f"overrides of '{shown}' are ignored, since there is no such node")

    def _instance(self, reference: str) -> Scene | None:
        kind, key = call(reference, "a node's instance", "ExtResource", "SubResource")
        if kind != "ExtResource":
            return self.place(reference, "is not a file")
        name = self._resources.name(key)
        if name.lower().endswith(MODELS):
            return None
        if key not in self._instanced:
            path = self._resources.find(key)
            self._instanced[key] = path if isinstance(path, str) else self.follow(path)
        return self.place(name, self._instanced[key])

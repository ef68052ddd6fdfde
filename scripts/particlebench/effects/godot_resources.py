"""What a Godot scene refers to by id: its own materials, and other files."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from particlebench.cli import InputError
from particlebench.effects.file_text import read_text
from particlebench.effects.godot_text import Section, sections
from particlebench.effects.nesting import Project, id_in
from particlebench.effects.project_files import folders_up, godot_project

LARGEST_MATERIAL = 16 << 20
MATERIAL_KEYS = ("lifetime_randomness", "collision_mode")

_UID = re.compile(r'\[gd_(?:scene|resource)\b[^\n]*\buid="([^"]+)"')


def project_roots(scene: Path | None) -> list[Path]:
    """Where res:// may start. A scene copied out of its project has no project.godot above it."""
    if scene is None:
        return []
    project = godot_project(scene.parent)
    return [project] if project else folders_up(scene.parent)


@dataclass
class Resources:
    """Ids mean something only in the file that declares them."""

    scene: Path | None
    roots: Sequence[Path]
    project: Project
    paths: dict[str, str] = field(default_factory=dict)
    uids: dict[str, str] = field(default_factory=dict)
    inner_materials: dict[str, Section] = field(default_factory=dict)
    _outer_materials: dict[str, Section | str] = field(default_factory=dict)

    def add(self, section: Section) -> None:
        key = section.attributes.get("id", "")
        if section.kind == "ext_resource":
            self.paths[key] = section.attributes.get("path", "")
            self.uids[key] = section.attributes.get("uid", "")
        elif "Material" in section.attributes.get("type", ""):
            self.inner_materials[key] = section

    def name(self, key: str) -> str:
        return self.paths.get(key) or key

    def find(self, key: str) -> Path | str:
        """The file, or why there is none. As in Godot, its uid counts for more than its path."""
        name = self.paths.get(key, "")
        uid = name if name.startswith("uid://") else self.uids.get(key)
        if not name and not uid:
            return "has no ext_resource with a path"
        beside = [self.scene.parent] if self.scene else []
        folders = self.roots if name.startswith("res://") else beside
        paths = (folder / name.removeprefix("res://") for folder in folders)
        path = next((each for each in paths if os.path.isfile(each)), None)
        if uid and not (path and id_in(path, _UID) == uid):
            path = self.project.find_by_id(uid, self.roots[:1], (".tscn", ".tres"), _UID) or path
        return path or "is not found"

    def material(self, kind: str, key: str) -> Section | str:
        """The material, or why it cannot be read."""
        if kind == "SubResource":
            return self.inner_materials.get(key, "is not in the scene")
        if key not in self._outer_materials:
            try:
                path = self.find(key)
                self._outer_materials[key] = path if isinstance(path, str) else _read_material(path)
            except InputError as error:
                self._outer_materials[key] = str(error)
        return self._outer_materials[key]


def _read_material(path: Path) -> Section:
    text = read_text(path, LARGEST_MATERIAL)
    by_kind = {section.kind: section for section in sections(text, MATERIAL_KEYS)}
    if "gd_resource" not in by_kind or "resource" not in by_kind:
        raise InputError("is not a whole text resource")
    return Section("resource", by_kind["gd_resource"].attributes, by_kind["resource"].properties)

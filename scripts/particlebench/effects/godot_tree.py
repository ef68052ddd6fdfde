"""A Godot scene's nodes.

An instance is a layer of overrides on the root of its scene, which all its instances share. So a
tree costs what its files cost, and its expanded size is known before anything is expanded.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from particlebench.effects.fields import printable
from particlebench.effects.godot_resources import Resources
from particlebench.effects.godot_text import Properties, as_fields

# The type of a node whose scene was not read, and of whatever is named inside it.
UNREAD = "?"

_PARTICLE_TYPE = re.compile(r"Particles(2D)?|CPUParticles(2D|3D)?|GPUParticles[23]D")
_LONGEST_LABEL = 200


@dataclass(slots=True, eq=False)
class Node:
    type: str
    properties: Properties = field(default_factory=dict)
    resources: Resources | None = None  # of the scene that set process_material
    is_instance: bool = False
    base: "Node | None" = None
    children: dict[str, "Node"] = field(default_factory=dict)  # those added or changed since base
    branches: dict[str, "Node"] = field(default_factory=dict)  # all that lead to particles
    size: int = 0  # of the expanded tree, counting only what leads to particles
    paths_by_id: dict[str, str] = field(default_factory=dict)  # within an instance's own scene

    @property
    def is_particles(self) -> bool:
        return _PARTICLE_TYPE.fullmatch(self.type) is not None

    def layer(self) -> "Node":
        return Node(self.type, self.properties, self.resources, self.is_instance, base=self,
                    paths_by_id=self.paths_by_id)

    def override(self, properties: Properties, resources: Resources) -> None:
        self.properties = self.properties | properties
        if "process_material" in properties:
            self.resources = resources

    def child(self, name: str) -> "Node | None":
        return self.children.get(name) or (self.base.child(name) if self.base else None)


class Tree:
    def __init__(self) -> None:
        self.root = Node("")
        self._own = {self.root: None}  # the nodes that may be changed, with parents first
        self._leaves: dict[str, Node] = {}

    def set_root(self, node: Node) -> None:
        self.root, self._own = node, {node: None}

    def add(self, parent: Node, name: str, node: Node) -> None:
        if parent.child(name):
            name += f"/{len(parent.children)}"  # Godot keeps both, and a path finds the first
        if node.base or node.properties or node.is_instance or node.is_particles:
            self._own[node] = None
        else:
            node = self._leaves.setdefault(node.type, node)  # most nodes are only a name
        parent.children[name] = node

    def find(self, path: str) -> Node | None:
        node: Node | None = self.root
        for name in path.split("/"):
            if node and name not in ("", "."):
                node = node.child(name)
        return node if node and node.type else None

    def locate(self, parent: str, name: str, unique_id: str) -> str:
        """A node's path. One that was renamed or moved is found within the nearest instance."""
        path, names = f"{parent}/{name}", parent.split("/")
        if not unique_id or self.find(path):
            return path
        for length in range(len(names), -1, -1):
            above = "/".join(names[:length])
            if (node := self.find(above)) and node.is_instance:
                moved = node.paths_by_id.get(unique_id)
                return f"{above}/{moved}" if moved else path
        return path

    def open(self, path: str) -> Node:
        """The node at a path, safe to change. One that no scene declares has no type."""
        node = self.root
        for name in path.split("/"):
            if name in ("", "."):
                continue
            child = node.child(name)
            if child is None or child not in self._own:
                child = child.layer() if child else Node(UNREAD if node.type == UNREAD else "")
                node.children[name] = child
                self._own[child] = None
            node = child
        return node

    def finish(self) -> Node:
        for node in reversed(self._own):
            changed = {name: child for name, child in node.children.items() if child.size}
            node.branches = node.base.branches | changed if node.base else changed
            below = sum(branch.size for branch in node.branches.values())
            node.size = below + 1 if below or node.is_particles else 0
        return self.root


@dataclass(slots=True, eq=False)
class Placed:
    """A node at one place in the expanded tree."""

    node: Node
    name: str
    label: str  # its name, after those of the instances that hold it
    parent: "Placed | None" = None
    owner: "Placed | None" = None  # the nearest instance that holds it, or else the root
    is_hidden: bool = False
    children: dict[str, "Placed"] = field(default_factory=dict)


def expand(root: Node, root_name: str) -> Iterator[Placed]:
    """The particle nodes, in the order of the tree."""
    pending = [Placed(root, root_name, printable(root_name))]
    while pending:
        placed = pending.pop()
        node = placed.node
        hides = False
        if node.type != "Node":  # which has no visibility, and does not pass its parent's on
            visible = as_fields(node.properties, f"node '{placed.label}': ").flag("visible", True)
            hides = placed.is_hidden = placed.is_hidden or not visible
        owner = placed if node.is_instance or placed.owner is None else placed.owner
        prefix = owner.label[-_LONGEST_LABEL:] + "/" if owner.parent else ""
        for key, branch in node.branches.items():
            name = key.partition("/")[0]
            label = prefix + printable(name)
            placed.children[key] = Placed(branch, name, label, placed, owner, hides)
        pending += reversed(placed.children.values())
        if node.is_particles:
            yield placed

"""A tree of paths: how a path map sees a taxonomy, before or after."""

from taxotui.models.llm.taxmorph.outline import Outline
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.taxonomy import PATH_SEPARATOR

SEPARATORS = ("/", PATH_SEPARATOR)


class Node:
    """One path. Siblings with the same label share it, since no path can tell them apart."""

    __slots__ = ("children", "depth", "ids", "label", "parent")

    def __init__(self, label: str = "", parent: "Node | None" = None) -> None:
        self.label = label
        self.parent: Node = parent or self
        self.depth: int = parent.depth + 1 if parent else 0
        self.children: dict[str, Node] = {}
        self.ids: list[str] = [] if parent else [ROOT]

    def child(self, label: str) -> "Node":
        """Made if need be."""
        if label not in self.children:
            self.children[label] = Node(label, self)
        return self.children[label]

    def below(self) -> list["Node"]:
        """Depth first."""
        nodes, stack = [], [self]
        while stack:
            nodes.append(node := stack.pop())
            stack += reversed(node.children.values())
        return nodes[1:]

    def lineage(self) -> list["Node"]:
        """From the first level down to this node."""
        nodes, node = [], self
        while node.depth:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]

    def labels(self) -> list[str]:
        return [node.label for node in self.lineage()]


def tree_of(outline: Outline) -> Node:
    """From the outline of a whole taxonomy."""
    nodes = {ROOT: Node()}
    for id, parent in outline.parents.items():
        nodes[id] = nodes[parent].child(outline.labels[id].strip())
        nodes[id].ids.append(id)
    return nodes[ROOT]


def spell_paths(root: Node, separator: str) -> dict[Node, str]:
    paths: dict[Node, str] = {}
    for node in root.below():
        paths[node] = paths[node.parent] + separator + node.label if node.depth > 1 else node.label
    return paths

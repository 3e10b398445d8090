"""Two versions, coarsened to the labels that both can express."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from scipy.cluster.hierarchy import DisjointSet

from taxotui.models.encoder.data.labels import Label, Labels, leaves

if TYPE_CHECKING:
    from taxotui.models.taxonomy.taxonomy import Taxonomy

Members = Mapping[str, list[Label]]
"""For each common label, one version's concepts that it stands for. The first speaks for them all."""


class CommonLabels:
    """Concepts that one version merges, or that the other splits, become one label in both."""

    def __init__(
        self, versions: Sequence["Taxonomy"], labelled: Iterable[set[str]], language: str | None
    ) -> None:
        """`labelled` holds, for each version, the concepts that examples are resolved to."""
        self.own = [Labels.of(version, language=language) for version in versions]
        joined = DisjointSet([id for labels in self.own for id in labels.concepts])
        for side, in_use in enumerate(labelled):
            for id, other in _counterparts(self.own[side], versions[side], versions[1 - side], in_use):
                if other in joined:
                    joined.merge(id, other)
        survivors = {id for id in joined if all(v.in_tree(id) and not v.is_deprecated(id) for v in versions)}
        self.common: dict[str, str] = {}
        """From each concept to its common label, which has the id of one of its members."""
        for subset in joined.subsets():
            self.common |= dict.fromkeys(subset, min(subset & survivors or subset))
        self.members = [self._members(labels) for labels in self.own]

    def of(self, ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted({self.common[id] for id in ids}))

    def coarsened(self, labelled: set[str]) -> tuple[Labels, Labels]:
        """Each version's tree and wording, over the same answers in the same order."""
        first, second = (self._tree(side) for side in (0, 1))
        answers = sorted((leaves(first) & leaves(second)) | labelled)
        return Labels(first, answers), Labels(second, answers)

    def _members(self, labels: Labels) -> Members:
        found = defaultdict(list)
        for id, label in labels.concepts.items():
            found[self.common[id]].append(label)
        return {id: sorted(group, key=lambda label: label.id != id) for id, group in found.items()}

    def _tree(self, side: int) -> list[Label]:
        members = self.members[side]
        parents: dict[str, str | None] = {}
        for id, (speaker, *_) in sorted(members.items()):
            # Moves and merges together could otherwise put a label beneath itself.
            above = (self.common[step] for step in reversed(speaker.lineage))
            parents[id] = next((step for step in above if id not in _lineage(step, parents)), None)
        tree = []
        for id in sorted(members):
            lineage = _lineage(id, parents)
            label = members[id][0]._replace(
                id=id, lineage=lineage, path=tuple(members[s][0].name for s in lineage)
            )
            tree.append(self._pooled(label))
        return tree

    def _pooled(self, label: Label) -> Label:
        """A merged label is described alike in both versions, so that merging alone changes nothing."""
        groups = [members.get(label.id, []) for members in self.members]
        if max(map(len, groups)) == 1:
            return label
        parts = groups[0] + groups[1]
        names = {name for part in parts for name in (part.name, *part.synonyms)} - {label.name}
        definition = " ".join(sorted({part.definition for part in parts} - {""}))
        return label._replace(synonyms=tuple(sorted(names)), definition=definition)


def _counterparts(
    labels: Labels, version: "Taxonomy", other: "Taxonomy", in_use: set[str]
) -> Iterable[tuple[str, str]]:
    """For each concept that the other version lacks, those that take its texts there."""
    for id, label in labels.concepts.items():
        if label.deprecated and other.in_tree(id) and other.is_deprecated(id):
            continue
        if successors := other.successors(id):
            yield from ((id, successor) for successor in successors)
        elif id in in_use and id not in other:
            # A new part of a concept that used to be whole: it was split off, or put beneath a leaf.
            origin = version[id].split_from
            known = next((step for step in reversed(label.lineage) if other.in_tree(step)), None)
            if origin and origin in other:
                yield from ((id, successor) for successor in other.successors(origin))
            elif known and not other.children(known):
                yield id, known


def _lineage(id: str, parents: Mapping[str, str | None]) -> tuple[str, ...]:
    ids = [id]
    while parent := parents.get(ids[-1]):
        ids.append(parent)
    return tuple(reversed(ids))

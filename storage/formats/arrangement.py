"""How a path list was laid out, beyond its concepts, so that an untouched one exports as it came."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import Any, TextIO

from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.formats.builder import Tree

# A file with more exceptions than this is not in depth-first order at all, and will be exported in it.
_MOST_DELAYS = 100


@dataclass
class Arrangement:
    comments: dict[str, list[str]] = field(default_factory=dict)
    """By how many paths stand above them."""
    delays: dict[str, str] = field(default_factory=dict)
    """For a key whose children do not follow it at once, the key that they follow.

    Google sorts whole lines, which puts “Cookware & Bakeware” between “Cookware” and “Cookware > Woks”.
    """
    ends_in_newline: bool = True

    @classmethod
    def of(cls, taxonomy: Taxonomy, format: str) -> "Arrangement":
        return cls(**taxonomy.attributes.get(f"file.{format}", {}))

    def attributes(self, format: str) -> dict[str, Any]:
        return {} if self == Arrangement() else {f"file.{format}": asdict(self)}

    def add_comment(self, paths_above: int, line: str) -> None:
        """A blank line is kept only below a comment."""
        if line or str(paths_above) in self.comments:
            self.comments.setdefault(str(paths_above), []).append(line)

    def note_delays(self, tree: Tree, keys: Mapping[int, str]) -> None:
        """`keys` is by concept number, in the order of the file's lines."""
        first_children = {parent: child for child, parent in reversed(list(enumerate(tree.parents)))}
        delays = {
            keys[parent]: keys[above]
            for above, number in pairwise(keys)
            if (parent := tree.parents[number]) != above
            and parent in keys
            and first_children[parent] == number
        }
        self.delays = delays if len(delays) <= _MOST_DELAYS else {}

    def write(self, taxonomy: Taxonomy, lines: Mapping[str, str], out: TextIO) -> None:
        """`lines` is by concept id, depth first."""
        order = self._delayed(taxonomy) if self.delays else lines
        text = "".join(f"{line}\n" for line in self._with_comments(lines[id] for id in order))
        out.write(text if self.ends_in_newline else text.removesuffix("\n"))

    def _with_comments(self, lines: Iterable[str]) -> Iterator[str]:
        comments = dict(self.comments)
        for above, line in enumerate(lines):
            yield from comments.pop(str(above), ())
            yield line
        for place in sorted(comments, key=int):
            yield from comments[place]

    def _delayed(self, taxonomy: Taxonomy) -> Iterator[str]:
        """Children move as a block, so whatever has been edited, siblings keep their order."""

        def below(parent: str) -> Sequence[str]:
            return [id for id in reversed(taxonomy.children(parent)) if taxonomy.parent(id) == parent]

        ids = taxonomy.ids_by_key()
        anchors = {ids.get(key): ids.get(anchor) for key, anchor in self.delays.items()}
        stack = list(reversed(taxonomy.children()))
        written: set[str] = set()
        waiting: dict[str, list[str]] = {}
        while stack or waiting:
            stack = stack or waiting.popitem()[1]
            if not stack:
                continue
            yield (id := stack.pop())
            written.add(id)
            anchor = anchors.get(id)
            if anchor and anchor not in written and taxonomy.parent(id) in _ancestry(taxonomy, anchor):
                waiting.setdefault(anchor, []).extend(below(id))
            else:
                stack.extend(below(id))
            stack.extend(waiting.pop(id, ()))


def _ancestry(taxonomy: Taxonomy, id: str) -> Sequence[str]:
    """Empty for a concept that has left the hierarchy."""
    return (ROOT, *taxonomy.lineage(id)) if taxonomy.in_tree(id) else ()

"""What the model is shown for one term: part of the taxonomy, some demonstrations, and the term."""

import textwrap
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from taxotui.models.llm.codetaxo.options import Options
from taxotui.models.llm.codetaxo.writing import CodeWriter, Entity, PlainWriter
from taxotui.models.llm.providers.records import Request
from taxotui.models.llm.providers.tokens import count_tokens
from taxotui.models.llm.template_files import Templates
from taxotui.models.placement.ranker import Ranker
from taxotui.models.placement.ranking.index import shortened
from taxotui.models.placement.records import Term
from taxotui.models.taxonomy.concept import ROOT

MOST_TOKENS = 2200
"""By our own count, which leaves a margin under 2,500 for a model's."""
_SHORTLIST, _DESCRIBED, _CHILDREN_SHOWN, _DEFINITION_WIDTH = 120, 10, 3, 140


@dataclass(frozen=True)
class Question:
    request: Request
    name: str
    """The term's."""
    shown: Mapping[str, str]
    """Concept ids by the names that the prompt gives them."""
    again: str

    def repeated(self) -> "Question":
        """After an answer that named no entity."""
        return replace(self, request=replace(self.request, prompt=f"{self.request.prompt}\n{self.again}"))


def question(
    ranker: Ranker, term: Term, options: Options, templates: Templates,
    own_id: str | None = None, unsettled: Collection[str] = (),
) -> Question:  # fmt: skip
    """`own_id` is the term's, if the ranker has it on trial. `unsettled` concepts make no demonstrations."""
    index, taxonomy = ranker.index, ranker.taxonomy
    own_id = own_id if own_id in index.rows else None
    hidden = {own_id, *taxonomy.descendants(own_id)} if own_id else set()
    term = term if options.definitions else Term(term.label)
    likeness = index.similarities(shortened(*term))[int(options.definitions)]
    usable = np.flatnonzero(index.hierarchy.usable)
    similar: Iterator[str] = (index.ids[row] for row in usable[np.argsort(-likeness[usable], kind="stable")])
    page = _Page(ranker, options, hidden)
    if options.method == "paper":
        nearest = [id for id in similar if id not in hidden]
        page.show_all(nearest[: (len(nearest) + 1) // 2])
        similar = iter(nearest)
    lessons = (
        id for id in similar if id not in hidden and id not in unsettled and taxonomy.parent(id) != ROOT
    )
    examples = [id for id, _ in zip(lessons, range(options.shots), strict=False)]
    instructions = templates.fill(page.writer.template, answer=page.writer.wanted(explain=options.explain))
    name = page.writer.name(term.label)
    closing = [
        page.writer.remark("The new entity:"),
        page.writer.line(Entity(name, _clipped(term, 4 * _DEFINITION_WIDTH))),
    ]
    demonstrations = list(page.demonstrations(examples))
    if options.method != "paper":
        found = ranker.reconsider([own_id], _SHORTLIST)[0] if own_id else ranker.suggest(term, _SHORTLIST)
        spent = count_tokens("\n".join([instructions, *demonstrations, *closing]))
        page.show_within([c.concept_id for c in found.candidates], MOST_TOKENS - spent)
    prompt = "\n\n".join("\n".join(lines) for lines in (page.listing(), demonstrations, closing) if lines)
    again = page.writer.remark("An earlier answer named no entity of this list. Use one of the names above.")
    request = Request(prompt, instructions, expected_output_tokens=80 if options.explain else 25)
    return Question(request, name, {page.names[id]: id for id in (*page.lines, *examples)}, again)


def _clipped(term: Term, width: int) -> Term:
    return Term(term.label[:200], textwrap.shorten(term.definition, width, placeholder="…"))


class _Page:
    def __init__(self, ranker: Ranker, options: Options, hidden: Collection[str]) -> None:
        self.index, self.taxonomy, self.options, self.hidden = ranker.index, ranker.taxonomy, options, hidden
        self.writer = CodeWriter() if options.style == "code" else PlainWriter()
        self.names: dict[str, str] = {}
        self.lines: dict[str, str] = {}

    def show_all(self, ids: Sequence[str]) -> None:
        chosen = set(ids)
        for id in sorted(ids, key=self._depth):
            children = [child for child in self.taxonomy.children(id) if child in chosen]
            self.lines[id] = self._line(id, self._term(id), children)

    def show_within(self, ids: Sequence[str], tokens: int) -> None:
        """As many as fit, each with its ancestors; the likeliest with a definition and some children."""
        tokens -= sum(map(count_tokens, self.lines.values()))
        for rank, id in enumerate(ids):
            lines = {step: self._line(step, Term(self._term(step).label)) for step in self._missing(id)}
            if rank < _DESCRIBED:
                children = [child for child in self.taxonomy.children(id) if child not in self.hidden]
                lines[id] = self._line(id, self._term(id), children[:_CHILDREN_SHOWN])
            cost = sum(
                count_tokens(line) + 1 - count_tokens(self.lines.get(at, "")) for at, line in lines.items()
            )
            if cost <= tokens or not rank:
                tokens -= cost
                self.lines |= lines
            else:
                break

    def demonstrations(self, ids: Sequence[str]) -> Iterator[str]:
        for id in ids:
            parent = self.taxonomy.parent(id)
            needed = self._missing(parent) if self.options.method != "paper" else {parent} - self.lines.keys()
            self.lines |= {step: self._line(step, Term(self._term(step).label)) for step in needed}
        yield from [self.writer.remark("Entities that were placed before:")] * bool(ids)
        for id in ids:
            name = self._name(id)
            yield self.writer.line(Entity(name, self._term(id)))
            yield self.writer.answer(name, self.names[self.taxonomy.parent(id)])

    def listing(self) -> list[str]:
        return [self.lines[id] for id in sorted(self.lines, key=self._depth)]

    def _missing(self, id: str) -> list[str]:
        return [step for step in self.taxonomy.lineage(id) if step not in self.lines]

    def _depth(self, id: str) -> int:
        return int(self.index.hierarchy.depth[self.index.rows[id]])

    def _name(self, id: str) -> str:
        if id not in self.names:
            self.names[id] = self.writer.name(self._term(id).label)
        return self.names[id]

    def _term(self, id: str) -> Term:
        label, definition, _ = self.index.entries[self.index.rows[id]]
        term = Term(label, definition * self.options.definitions)
        return term if self.options.method == "paper" else _clipped(term, _DEFINITION_WIDTH)

    def _line(self, id: str, term: Term, children: Sequence[str] = ()) -> str:
        parent = self.taxonomy.parent(id)
        above = (
            self.writer.reference(self.names.get(parent), self._term(parent).label)
            if parent != ROOT
            else None
        )
        return self.writer.line(
            Entity(self._name(id), term, above, [self._term(child).label for child in children])
        )

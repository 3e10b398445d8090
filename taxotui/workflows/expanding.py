"""Placing new terms: offline, and then perhaps with a language model's second opinion."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from taxotui.models.encoder.watch import Watch
from taxotui.models.llm.codetaxo.options import Options
from taxotui.models.llm.codetaxo.prompt import Question, question
from taxotui.models.llm.codetaxo.reply import Answer, calls_by_term, read_answer
from taxotui.models.llm.template_files import Templates
from taxotui.models.placement.batch import Batch, Placement, place_batch
from taxotui.models.placement.duplicates import Duplicate
from taxotui.models.placement.ranker import Ranker
from taxotui.models.placement.records import PlacementError, Term
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.files import file_error, read_text
from taxotui.storage.formats import ReadOptions, headers
from taxotui.storage.formats.tables import read_table
from taxotui.storage.proposals import PENDING
from taxotui.storage.rows import PlacementRow
from taxotui.workflows.bulk import collector_paused
from taxotui.workflows.measuring import Lens
from taxotui.workflows.placements import OFFLINE, listed, new_batch
from taxotui.workflows.project import Project

NOTHING_FITS = "Nothing seems to fit, so it would go to the top level."


def read_terms(path: Path, reading: ReadOptions | None = None) -> list[Term]:
    """From a table with `label` and perhaps `definition`, or from a text file with one term a line."""
    if path.suffix.lower() == ".txt" and "\t" not in (
        text := read_text(path, reading.encoding if reading else None)
    ):
        lines = [line for line in map(str.strip, text.split("\n")) if line]
        terms = list(map(Term, lines[1:] if lines and lines[0].casefold() == "label" else lines))
    else:
        table = read_table(path, reading, ["label", "definition"])
        named = sorted(table.header, key=headers.rank_of, reverse=True)
        columns = {meaning: table.column(name) for name in named if (meaning := headers.role_of(name))}
        labels = table.cells(columns["label", None] if ("label", None) in columns else table.column("label"))
        if "" in labels:
            raise table.source.error("the label is blank. Fill it in.", table.line(labels.index("")))
        definitions = (
            table.cells(columns["definition", None])
            if ("definition", None) in columns
            else [""] * len(labels)
        )
        terms = list(map(Term, labels, definitions))
    if not terms:
        raise file_error(path, "the file lists no terms. Check that it is the right file.")
    return terms


def fit_ranker(
    project: Project, taxonomy: Taxonomy, lens: Lens, watch: Watch, *, adapt: bool = True
) -> Ranker:
    if not taxonomy.size:
        raise PlacementError("The taxonomy has no concepts to place a term under. Add some first.")
    with collector_paused():
        ranker = Ranker.of(taxonomy, lens.embedder(project, watch), lens.language, watch)
        return ranker.adapted(watch) if adapt else ranker


def repeats(taxonomy: Taxonomy, duplicate: Duplicate) -> str:
    path = taxonomy.path(duplicate.concept_id)
    words = {
        "label": "It is there already:",
        "synonym": "It is a synonym of",
        "near": f"It is much like “{duplicate.text}”:",
    }
    return f"{words[duplicate.kind]} {path}"


@dataclass(frozen=True)
class Expansion:
    """Terms with their offline placements. Making one stores and sends nothing."""

    project: Project
    batch: Batch

    @staticmethod
    def of(project: Project, terms: Sequence[Term], ranker: Ranker, top: int, watch: Watch) -> "Expansion":
        return Expansion(project, place_batch(ranker, terms, top, watch))

    def questions(self, options: Options, templates: Path | None, watch: Watch) -> list[Question]:
        placements, texts, found = self.batch.placements, Templates.load(templates), []
        ids = {placement.id for placement in placements}
        for done, placement in enumerate(placements):
            watch.report("Writing prompts", done, len(placements))
            found.append(question(self.batch.ranker, placement.term, options, texts, placement.id, ids))
        return found

    def answers_in(self, reply: str, questions: Sequence[Question]) -> list[Answer | None]:
        """From a chat that was given the printed prompts."""
        lines, taxonomy = calls_by_term(reply), self.batch.ranker.taxonomy
        texts = [reply] if len(questions) == 1 else [lines.get(q.name) for q in questions]
        if not any(texts):
            raise PlacementError(
                "The reply has no line such as term.add_parent(parent) for any of the terms."
            )
        in_use = list(taxonomy.labels_in_use())
        return [
            read_answer(text, q.name, q.shown, in_use) if text else None
            for text, q in zip(texts, questions, strict=True)
        ]

    def store(
        self, model: str = OFFLINE, answers: Sequence[Answer | None] = (), calls: Sequence[int] = ()
    ) -> int:
        """For review. Returns the batch's number."""
        placements, taxonomy = self.batch.placements, self.batch.ranker.taxonomy
        said = {p.id: answer for p, answer in zip(placements, answers, strict=False) if answer}
        chosen = {id: answer.parent for id, answer in said.items() if answer.parent is not None}
        parents = self.batch.settled(chosen) if chosen else {p.id: p.parent for p in placements}
        with self.project.workspace.write() as tx:
            head, number = self.project.branch(tx).head, new_batch(self.project, tx, calls)
            for place, p in enumerate(placements, 1):
                parent, answer = parents[p.id], said.get(p.id)
                label = None if parent == ROOT else taxonomy.label(parent)
                followed = chosen.get(p.id) == parent
                tx.add(
                    PlacementRow(
                        taxonomy_id=self.project.id,
                        batch=number,
                        number=place,
                        base_version=head,
                        model=model if followed else OFFLINE,
                        concept_id=p.id,
                        **p.term._asdict(),
                        language=taxonomy.translation(self.batch.ranker.language),
                        proposed_parent_id=parent,
                        proposed_parent=label,
                        final_parent_id=parent,
                        final_parent=label,
                        confidence=next((c.confidence for c in p.candidates if c.concept_id == parent), 0.0),
                        candidates=listed(taxonomy, p.candidates),
                        reason=answer.reason if answer and followed else "",
                        warning=_warning(taxonomy, p, parent, answer, asked=bool(answers)),
                        duplicate_id=p.duplicates[0].concept_id if p.duplicates else None,
                        decision=PENDING,
                    )
                )
        return number


def _warning(
    taxonomy: Taxonomy, placement: Placement, parent: str, answer: Answer | None, *, asked: bool
) -> str | None:
    if placement.duplicates:
        return repeats(taxonomy, placement.duplicates[0])
    if placement.repeats:
        return f"It repeats the term “{placement.repeats[0].text}”."
    if asked and answer is None:
        return "The model gave no answer, so this is the offline choice."
    if answer and answer.parent is None:
        return f"The model named “{answer.said}”, which is no concept, so this is the offline choice."
    if answer and answer.parent != parent:
        return "The model's choice would make a loop, so this is the offline choice."
    return NOTHING_FITS if parent == ROOT else None

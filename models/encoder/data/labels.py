"""A taxonomy as a classifier knows it: the tree of primary parents, in words."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from taxotui.models.taxonomy.taxonomy import Taxonomy


class Label(NamedTuple):
    id: str
    key: str | None
    path: tuple[str, ...]
    """The names from the root down."""
    lineage: tuple[str, ...]
    """The ids from the root down."""
    definition: str = ""
    synonyms: tuple[str, ...] = ()
    deprecated: bool = False

    @property
    def name(self) -> str:
        return self.path[-1]


class Labels:
    """Every concept in the hierarchy, and among them the answers: those that a text can be given."""

    def __init__(self, concepts: Iterable[Label], answers: Sequence[str]) -> None:
        self.concepts = {label.id: label for label in concepts}
        self.answers = [self.concepts[id] for id in answers]
        self.columns = {id: column for column, id in enumerate(answers)}
        self.lineages = {id: label.lineage for id, label in self.concepts.items()}

    @staticmethod
    def of(taxonomy: "Taxonomy", labelled: Iterable[str] = (), language: str | None = None) -> "Labels":
        """The answers are the leaves, and the inner concepts that are `labelled` themselves."""
        found: dict[str, Label] = {}
        for id, concept in taxonomy.many(id for _, id in taxonomy.walk()).items():
            wording = concept.wording(taxonomy.translation(language))
            above = found[concept.parents[0]] if concept.parents else Label("", None, (), ())
            path, lineage = (*above.path, wording.label or concept.name), (*above.lineage, id)
            texts = (wording.definition, wording.synonyms)
            found[id] = Label(id, concept.key, path, lineage, *texts, concept.deprecated)
        answers = leaves(found.values()) | set(labelled)
        return Labels(found.values(), [id for id in found if id in answers])

    def save(self, file: Path) -> None:
        record = {
            "answers": [label._asdict() for label in self.answers],
            "others": [label._asdict() for id, label in self.concepts.items() if id not in self.columns],
            "order": list(self.concepts),
        }
        file.write_text(json.dumps(record), encoding="utf-8")

    @staticmethod
    def read(file: Path) -> "Labels":
        record = json.loads(file.read_bytes())
        found = {
            fields["id"]: Label(**{k: tuple(v) if isinstance(v, list) else v for k, v in fields.items()})  # type: ignore[arg-type]
            for fields in record["answers"] + record["others"]
        }
        return Labels(map(found.__getitem__, record["order"]), [fields["id"] for fields in record["answers"]])


def leaves(concepts: Iterable[Label]) -> set[str]:
    living = [label for label in concepts if not label.deprecated]
    return {label.id for label in living} - {step for label in living for step in label.lineage[:-1]}


def forwarded(label: Label, taxonomy: "Taxonomy") -> str | None:
    """Where a model's answer stands in a later version: at its heir, else at its nearest ancestor's."""
    return next(filter(None, map(taxonomy.heir, reversed(label.lineage))), None)

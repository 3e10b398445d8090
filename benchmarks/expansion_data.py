"""The public expansion sets: seed taxonomies, each with terms whose parent is known."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from taxotui.models.llm.codetaxo.reply import read_answer
from taxotui.models.placement.evaluation import Question, Score, Trial, score
from taxotui.models.placement.records import Term
from taxotui.models.taxonomy.concept import Concept
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.formats import read_taxonomy

SETS = ("science", "environment", "food", "wordnet")


class Case(NamedTuple):
    trial: Trial
    replies: list[str]
    """What GPT-4o answered the paper's authors, for each question."""


def _trees(path: Path) -> dict[str, list[dict[str, str]]]:
    trees = defaultdict(list)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            trees[row.get("tree", "")].append(row)
    return trees


def _concept(position: int, row: dict[str, str]) -> Concept:
    concept = Concept(row["id"], row["label"], definition=row["definition"].strip())
    return concept.placed(dict.fromkeys(row["parents"].split("|"), float(position)))


def seeds(data: Path, name: str) -> dict[str, Taxonomy]:
    """By tree: only wordnet has more than one."""
    return {
        tree: Taxonomy.of([_concept(position, row) for position, row in enumerate(rows)])
        for tree, rows in _trees(data / "expansion" / name / "seed.csv").items()
    }


def cases(data: Path, name: str) -> list[Case]:
    found, taxonomies = [], seeds(data, name)
    for tree, rows in _trees(data / "expansion" / name / "queries.csv").items():
        questions = (Question(Term(row["label"], row["definition"]), (row["gold_parent"],)) for row in rows)
        found.append(Case(Trial(taxonomies[tree], tuple(questions)), [row["gpt4o_reply"] for row in rows]))
    return found


def benchmark_labels(data: Path) -> set[str]:
    """Of every seed concept and every query."""
    files = (data / "expansion" / name / file for name in SETS for file in ("seed.csv", "queries.csv"))
    return {row["label"] for path in files for rows in _trees(path).values() for row in rows}


def public_taxonomy(data: Path, file: str) -> Taxonomy:
    """Ids count up in file order, so that whatever is seeded comes out the same each time."""
    concepts = read_taxonomy(data / "taxonomies" / file).concepts
    ids = {concept.id: f"{number:06}" for number, concept in enumerate(concepts)}
    return Taxonomy.of([c._replace(id=ids[c.id], parents=tuple(ids[p] for p in c.parents)) for c in concepts])


def pooled(scores: Sequence[Score]) -> tuple[float, float]:
    """Accuracy, and Wu & Palmer, over the terms of several trees."""
    terms = [found.terms for found in scores]
    return fmean([s.accuracy for s in scores], terms), fmean([s.wu_palmer for s in scores], terms)


def recorded_score(found: Sequence[Case]) -> tuple[float, float]:
    scores = []
    for trial, replies in found:
        labels = list(trial.taxonomy.labels())
        pairs = zip(trial.questions, replies, strict=True)
        parents = [read_answer(reply, asked.term.label, {}, labels).parent for asked, reply in pairs]
        scores.append(score(trial, [[parent] if parent else [] for parent in parents]))
    return pooled(scores)

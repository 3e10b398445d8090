"""What the labels' own words say about which texts belong to them."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from taxotui.models.encoder.arrays import Floats
from taxotui.models.encoder.data.labels import Label, Labels
from taxotui.models.encoder.embedding.tokens import TextReader
from taxotui.models.encoder.head.terms import LONGEST_PHRASE, Terms, phrase_key
from taxotui.models.metrics.classification import incidence

Embed = Callable[[Sequence[str]], Floats]
"""From texts to vectors of length 1."""


class Wording(NamedTuple):
    """The tables have a row for each answer."""

    meanings: Floats
    paths: Floats
    terms: Terms
    names: csr_array
    """Which terms are the answer's whole name or a synonym."""
    words: csr_array
    """Which terms are words of its name."""
    parent_words: csr_array

    @staticmethod
    def of(labels: Labels, embed: Embed, reader: TextReader) -> "Wording":
        answers = labels.answers
        tables = (
            [{_stem(name) for name in (label.name, *label.synonyms)} for label in answers],
            [_words(label.name) for label in answers],
            [_words(label.path[-2:][0]) for label in answers],
        )
        terms = sorted({term for table in tables for row in table for term in row})
        spelt = [(column, form) for column, term in enumerate(terms) for form in _spellings(term)]
        fragments = reader.fragments([form for _, form in spelt])
        unknown = {reader.tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")}
        columns = {
            phrase_key(ids): column
            for (column, _), ids in zip(spelt, fragments, strict=True)
            if ids and unknown.isdisjoint(ids)
        }
        return Wording(
            embed([meaning(label) for label in answers]),
            embed([whole_path(label) for label in answers]),
            Terms.of(columns, LONGEST_PHRASE),
            *(incidence([sorted(row) for row in table], terms).astype(np.float32) for table in tables),
        )


def _readable(name: str) -> str:
    return name.replace("_", " ")


def whole_path(label: Label) -> str:
    return _readable(" > ".join(label.path))


def meaning(label: Label) -> str:
    names = _readable(", ".join((label.name, *label.synonyms)))
    return f"{names}: {label.definition}" if label.definition else names


def _words(name: str) -> set[str]:
    return set(map(_stem, re.findall(r"\w\w+", _readable(name))))


def _stem(name: str) -> str:
    """Without an English plural ending. In other languages this does no harm."""
    return re.sub(
        r"(?<=\w\w)ies$|(?<=\w[^s\W])s$", lambda end: "y" * (end[0] == "ies"), _readable(name).lower()
    )


def _spellings(term: str) -> Iterable[str]:
    """Tokenizers may tell capitals apart, and a word after a space from one at the start."""
    if not term.strip():
        return ()
    forms = {term, term + "s", re.sub("y$", "ies", term)}
    forms |= {re.sub(r"[-/]", " ", form) for form in forms}
    cased = {change(form) for form in forms for change in (str, str.capitalize, str.title, str.upper)}
    return sorted(cased | {f" {form}" for form in cased})

"""Search over labels, synonyms and keys in every language, forgiving of case, accents and typos."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from taxotui.models.taxonomy.columns import Columns, to_table
from taxotui.models.taxonomy.taxonomy import Taxonomy

_FIELDS = ("label", "key", "synonym", "translation")
_EXACT, _PREFIX, _WORD, _INSIDE, _TYPO = range(5)
_ENOUGH_WITHOUT_TYPOS = 5


class Hit(NamedTuple):
    concept_id: str
    text: str
    field: str
    typo: bool


class Found(NamedTuple):
    hits: list[Hit]
    """The best, best first."""
    total: int


def search(taxonomy: Taxonomy, query: str, limit: int = 200) -> Found:
    """Concepts in the hierarchy that have a name with every word of the query in it."""
    words = _fold(pa.array([query.encode(errors="replace").decode()]))[0].as_py().split()
    if not words:
        return Found([], 0)
    edited = _Index(to_table([concept for concept in taxonomy.overlay.values() if concept]))
    stale = pa.array(list(taxonomy.overlay), pa.string())
    indexes = ((prepare(taxonomy), stale), (edited, stale[:0]))
    for forgiving in (False, True):
        matches = pa.concat_tables([index.matches(words, skip, forgiving) for index, skip in indexes])
        if matches.num_rows >= _ENOUGH_WITHOUT_TYPOS:
            break
    order = [("score", "ascending"), ("id", "ascending")]
    best = matches.take(pc.select_k_unstable(matches, limit * 4, order)) if matches.num_rows else matches
    hits: dict[str, Hit] = {}
    for row in best.sort_by(order).to_pylist():
        hits.setdefault(row["id"], Hit(row["id"], row["text"], _FIELDS[row["field"]], row["grade"] == _TYPO))
    return Found(list(hits.values())[:limit], pc.count_distinct(matches["id"]).as_py())


def prepare(taxonomy: Taxonomy) -> "_Index":
    """Builds the index, which all states of a loaded taxonomy share."""
    if taxonomy.base not in _INDEXES:
        _INDEXES[taxonomy.base] = _Index(taxonomy.base.table)
    return _INDEXES[taxonomy.base]


def prepare_for_typos(taxonomy: Taxonomy) -> None:
    """Also builds what the first misspelt query would wait for."""
    for length in range(3, 10):
        prepare(taxonomy).beginnings(length)


def _fold(texts: Any) -> Any:
    plain = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKD"), r"\p{Mn}+", "")
    return pc.replace_substring(pc.utf8_lower(plain), "ß", "ss")


def _spread(ids: Any, lists: Any) -> tuple[Any, Any]:
    return ids.take(pc.list_parent_indices(lists)), pc.list_flatten(lists)


class _Index:
    """A row for each name of each concept."""

    def __init__(self, concepts: pa.Table) -> None:
        placed = pc.greater(pc.list_value_length(concepts["positions"]), 0)
        concepts = concepts.select(["id", "label", "key", "synonyms", "translations"]).filter(placed)
        ids, labels, keys, synonyms, translations = (column.combine_chunks() for column in concepts.columns)
        translated, wordings = _spread(ids, translations)
        sources = [
            ("label", (ids, labels)),
            ("key", (ids, keys)),
            ("synonym", _spread(ids, synonyms)),
            ("translation", (translated, wordings.field("label"))),
            ("synonym", _spread(translated, wordings.field("synonyms"))),
        ]
        names = pa.concat_tables(
            pa.table({"id": owners, "text": texts, "field": np.full(len(texts), _FIELDS.index(field))})
            for field, (owners, texts) in sources
        )
        names = names.filter(pc.not_equal(names["text"], "")).combine_chunks()
        self.names = names.append_column("folded", _fold(names["text"]))
        self._beginnings: dict[int, list[str]] = {}

    @cached_property
    def vocabulary(self) -> Any:
        worded = self.names.filter(pc.not_equal(self.names["field"], _FIELDS.index("key")))
        return pc.unique(pc.list_flatten(pc.utf8_split_whitespace(worded["folded"])))

    def matches(self, words: Sequence[str], skip: Any, forgiving: bool) -> pa.Table:
        names = self.names
        for word in sorted(words, key=len, reverse=True):
            spellings = [word, *self.respellings(word)] if forgiving else [word]
            names = names.filter(
                pc.match_substring_regex(names["folded"], "|".join(map(_literal, spellings)))
            )
        if len(skip):
            names = names.filter(pc.invert(pc.is_in(names["id"], skip)))
        folded, phrase = names["folded"], " ".join(words)
        grade = np.full(names.num_rows, _INSIDE)
        grade[pc.match_substring(folded, " " + words[0]).to_numpy()] = _WORD
        grade[pc.starts_with(folded, words[0]).to_numpy()] = _PREFIX
        grade[pc.equal(folded, phrase).to_numpy()] = _EXACT
        for word in words if forgiving else ():
            grade[~pc.match_substring(folded, word).to_numpy()] = _TYPO
        field, length = names["field"].to_numpy(), pc.utf8_length(folded).to_numpy()
        # Keys often share long prefixes, so a part of one ranks below any part of a name.
        weak_key = (field == _FIELDS.index("key")) & (grade > _EXACT)
        score = (np.where(weak_key, _INSIDE, grade) * 2 + weak_key) * 10**8 + (field > 0) * 10**7 + length
        return names.append_column("grade", pa.array(grade)).append_column("score", pa.array(score))

    def respellings(self, word: str) -> list[str]:
        """Known words, or their beginnings, that are a slip or two away from what was typed."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        if len(word) < 3 or any(letter.isdigit() for letter in word):
            return []
        slips = 1 if len(word) < 9 else 2
        near = [
            match
            for length in (len(word), len(word) + 1)
            for match in process.extract(
                word, self.beginnings(length), scorer=OSA.distance, score_cutoff=slips, limit=20
            )
        ]
        return [spelling for spelling, _, _ in near if len(spelling) >= 4]

    def beginnings(self, length: int) -> list[str]:
        if length not in self._beginnings:
            self._beginnings[length] = pc.unique(
                pc.utf8_slice_codeunits(self.vocabulary, 0, length)
            ).to_pylist()
        return self._beginnings[length]


def _literal(text: str) -> str:
    return re.sub(r"[^\w\x80-\U0010ffff]", lambda match: f"\\x{ord(match[0]):02x}", text)


_INDEXES: "WeakKeyDictionary[Columns, _Index]" = WeakKeyDictionary()

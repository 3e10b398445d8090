"""Which concepts share words with a term, in each of several senses."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from taxotui.models.encoder.arrays import Floats
from taxotui.models.placement.wording import Words, genus, head_phrase, listed, phrases, singular, stems

Bag = Mapping[str, float]
"""Keys with their weights."""


class Entry(NamedTuple):
    """All that the ranker reads of a concept or a term."""

    label: str
    definition: str = ""
    synonyms: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return f"{self.label}: {self.definition}" if self.definition else self.label

    @property
    def genus(self) -> list[str]:
        return genus(self.label, self.definition) if self.definition else []


class Probe(NamedTuple):
    """One way of looking a term up."""

    field: str
    bag: Bag
    summed: bool = False
    """Whether matches add up; if not, the best one counts."""


CHANNELS = (
    "ends_label", "in_label", "ends_word", "is_genus", "in_definition", "same_label", "same_head",
    "head_is_genus", "same_genus", "label_words", "text_words", "letters", "mentions_term",
    "label_covered", "text_covered",
)  # fmt: skip
_SHORTEST_ENDING = 4


def _even(keys: Iterable[str], power: float = 0.5) -> Bag:
    distinct = dict.fromkeys(keys)
    return dict.fromkeys(distinct, len(distinct) ** -power) if distinct else {}


def _letters(label: Words) -> list[str]:
    text = f" {' '.join(label)} "
    return [text[start : start + 4] for start in range(max(1, len(text) - 3))]


def _fields(entry: Entry) -> dict[str, Bag]:
    label = stems(entry.label)
    parts, synonyms = listed(entry.label), [stems(synonym) for synonym in entry.synonyms]
    names = {"".join(stems(part)): 0.7 for part in parts} | {"".join(found): 0.85 for found in synonyms}
    heads = {word: 0.7 for part in parts for word in head_phrase(part)[-1:]}
    others = [word for found in synonyms for word in found]
    return {
        "name": names | {"".join(label): 1.0},
        "head": heads | dict.fromkeys(head_phrase(entry.label)[-1:], 1.0),
        "genus": dict.fromkeys(map(singular, entry.genus[-1:]), 1.0),
        "word": _even(label),
        "share": _even(label, 1),
        "text": _even([*label, *others, *stems(entry.definition)]),
        "letters": _even(_letters(label)),
    }


class Lexicon:
    """An inverted index for each field."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        keys: defaultdict[str, list[str]] = defaultdict(list)
        weights: defaultdict[str, list[float]] = defaultdict(list)
        sizes: defaultdict[str, list[int]] = defaultdict(list)
        for entry in entries:
            for field, bag in _fields(entry).items():
                keys[field].extend(bag)
                weights[field].extend(bag.values())
                sizes[field].append(len(bag))
        self._postings = {field: _Postings(keys[field], weights[field], sizes[field]) for field in keys}

    def frequency(self, field: str, key: str) -> int:
        span = self._postings[field].span(key) if self._postings else slice(0, 0)
        return int(span.stop - span.start)

    def score(self, probe: Probe, out: Floats) -> None:
        """Into `out`, which holds a zero for each entry."""
        postings = self._postings[probe.field]
        combine = np.add if probe.summed else np.maximum
        for key, weight in probe.bag.items():
            span = postings.span(key)
            if span.stop > span.start:
                rows = postings.rows[span]
                out[rows] = combine(out[rows], postings.weights[span] * weight)


class _Postings:
    def __init__(self, keys: list[str], weights: list[float], sizes: list[int]) -> None:
        self._numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        numbers = np.fromiter(map(self._numbers.__getitem__, keys), np.int64, len(keys))
        order = np.argsort(numbers, kind="stable")
        self.rows = np.repeat(np.arange(len(sizes)), sizes)[order]
        self.weights = np.array(weights, np.float32)[order]
        self._starts = np.concatenate(([0], np.cumsum(np.bincount(numbers)))).data

    def span(self, key: str) -> slice:
        number = self._numbers.get(key)
        return slice(0, 0) if number is None else slice(self._starts[number], self._starts[number + 1])


def probes(term: Entry, lexicons: Sequence[Lexicon], size: int) -> list[Probe]:
    """One for each of CHANNELS."""

    def rare(field: str, keys: Iterable[str]) -> Probe:
        counts = {key: sum(lexicon.frequency(field, key) for lexicon in lexicons) for key in keys}
        weights = {key: log(1 + (size + 1) / (count + 1)) for key, count in counts.items()}
        length = sqrt(sum(weight**2 for weight in weights.values()))
        return Probe(field, {key: weight / length for key, weight in weights.items()}, summed=True)

    label, definition, head = stems(term.label), stems(term.definition), head_phrase(term.label)
    kind, whole, last = [singular(word) for word in term.genus], "".join(label), "".join(head[-1:])
    inside = {key: _longer(length) for _, length, key in phrases(label) if key != whole}
    mentioned = {key: _longer(n) / (1 + at / 12) for at, n, key in reversed(list(phrases(definition)))}
    endings = {last[at:]: 1 - 0.5 * at / len(last) for at in range(1, len(last) - _SHORTEST_ENDING + 1)}
    return [
        Probe("name", {key: weight for key, weight in _tails(head).items() if key != whole}),
        Probe("name", inside),
        Probe("name", endings),
        Probe("name", {key: _longer(length) / 2 for _, length, key in phrases(kind)} | _tails(kind)),
        Probe("name", mentioned),
        Probe("name", {whole: 1.0}),
        Probe("head", {last: 1.0}),
        Probe("head", dict.fromkeys(kind[-1:], 1.0)),
        Probe("genus", dict.fromkeys(kind[-1:], 1.0)),
        rare("word", label),
        rare("text", [*label, *definition]),
        rare("letters", _letters(label)),
        rare("text", label),
        Probe("share", dict.fromkeys(label, 1.0), summed=True),
        Probe("share", dict.fromkeys([*label, *definition], 1.0), summed=True),
    ]


def _longer(length: int) -> float:
    """A longer match is the more specific one."""
    return 1 - 0.4 / length


def _tails(found: Words) -> dict[str, float]:
    return {"".join(found[start:]): _longer(len(found) - start) for start in range(len(found))}

"""Seeded, stratified splits that keep duplicates and groups together."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from scipy.cluster.hierarchy import DisjointSet

from taxotui.models.encoder.data.examples import Example, Split

_STRICTEST_FIRST: tuple[Split, ...] = ("test", "validation", "train")


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _chance(seed: object, text: str) -> float:
    digest = hashlib.blake2b(f"{seed}\n{text}".encode(errors="surrogatepass"), digest_size=6).digest()
    return int.from_bytes(digest) / 256**6


def units(examples: Sequence[Example]) -> list[list[int]]:
    """The indexes of examples that belong together, as they share their text or their group."""
    joined = DisjointSet(range(len(examples)))
    first: dict[tuple[str, str], int] = {}
    for index, example in enumerate(examples):
        joined.merge(index, first.setdefault(("text", _plain(example.text)), index))
        if example.group:
            joined.merge(index, first.setdefault(("group", example.group), index))
    return [sorted(unit) for unit in joined.subsets()]


def assign_splits(examples: Sequence[Example], *, test_share: float = 0.2, seed: int = 0) -> list[Split]:
    """A split for every example. Those that have one keep it, and draw their duplicates and groups along."""
    return _fill(examples, "test", test_share, seed)


def carve_validation(examples: Sequence[Example], share: float, seed: int) -> list[Split]:
    """For training examples: which of them to hold out."""
    return _fill([example._replace(split=None) for example in examples], "validation", share, seed)


def _fill(examples: Sequence[Example], held_out: Split, share: float, seed: int) -> list[Split]:
    splits: list[Split] = [example.split or "train" for example in examples]
    undecided = []
    for unit in units(examples):
        given = {examples[index].split for index in unit}
        if inherited := next((split for split in _STRICTEST_FIRST if split in given), None):
            for index in unit:
                splits[index] = examples[index].split or inherited
        else:
            undecided.append(unit)

    # Chances hang on texts, so neither the order of rows nor the ids of concepts matter.
    chances = [_chance((seed, held_out), _plain(example.text)) for example in examples]
    members = defaultdict(list)
    for index in chain.from_iterable(undecided):
        for id in examples[index].concepts:
            members[id].append(chances[index])
    # Rounding at random gives small concepts their share too, on average.
    room = {id: int(share * len(own) + _chance(seed, str(min(own)))) for id, own in members.items()}
    kept = Counter(
        id for e, split in zip(examples, splits, strict=True) if split == "train" for id in e.concepts
    )

    for unit in sorted(undecided, key=lambda unit: min(chances[index] for index in unit)):
        sizes = Counter(id for index in unit for id in examples[index].concepts)
        helps = sum(abs(room[id]) - abs(room[id] - size) for id, size in sizes.items()) > 0
        # Validation should meet unseen concepts, as new texts will; its texts are learnt from in the end.
        untrains = held_out == "test" and all(kept[id] == size for id, size in sizes.items())
        if helps and not untrains:
            for index in unit:
                splits[index] = held_out
            for id, size in sizes.items():
                room[id] -= size
                kept[id] -= size
    return splits


def sample_shots(examples: Sequence[Example], shots: int, seed: int) -> list[int]:
    """The indexes of up to `shots` examples for each concept."""
    taken: Counter[str] = Counter()
    chosen = []
    for index in sorted(range(len(examples)), key=lambda index: _chance(seed, examples[index].text)):
        if any(taken[id] < shots for id in examples[index].concepts):
            taken.update(examples[index].concepts)
            chosen.append(index)
    return sorted(chosen)

from itertools import combinations
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from taxotui.models.encoder import arrays
from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.embedding.loading import load_encoder
from taxotui.models.metrics.structure import analyse
from taxotui.models.taxonomy.arrays import Tree, depths_of
from taxotui.storage.formats import read_taxonomy
from tests.formats.helpers import taxonomy_of


def analysed(parents, vectors):
    parents = np.array(parents)
    return analyse(parents, depths_of(parents), arrays.unit(np.array(vectors, np.float32)))


def by_angle(*degrees):
    return [(np.cos(angle), np.sin(angle)) for angle in np.radians(degrees)]


def test_the_example_by_hand():
    found = analysed([-1, -1, 0, 0, 1, 1, 1], by_angle(0, 90, 10, 60, 50, 80, 135))
    figures = found.figures()
    assert [figures[name] for name in ("top_down", "bottom_up", "tpm")] == pytest.approx([1, 0.6, 0.75])
    assert (figures["nearest_own"], list(found.misplaced()), found.rival[3]) == (0.8, [3], 1)
    assert (list(found.stray[:2]), list(found.swallowed[:2])) == ([3, 6], [1, 1])


def test_one_level_is_undefined_and_a_tie_is_wrong():
    assert set(analysed([-1, -1], by_angle(0, 90)).figures().values()) == {None}
    figures = analysed([-1, -1, 0, 1], by_angle(20, 20, 30, 30)).figures()
    assert (figures["top_down"], figures["bottom_up"], figures["tpm"], figures["cs"]) == (0, 0, 0, None)


def literally(parents, vectors):
    def cosine(one, other):
        return np.dot(one, other) / np.linalg.norm(one) / np.linalg.norm(other)

    def depth(row):
        return 1 if parents[row] < 0 else 1 + depth(parents[row])

    v = [vector / np.linalg.norm(vector) for vector in vectors]
    children = {p: [c for c, parent in enumerate(parents) if parent == p] for p in set(parents) - {-1}}
    centroid = {p: np.mean([v[c] for c in below], axis=0) for p, below in children.items()}
    boundary = {p: min(cosine(v[p], v[c]) for c in below) for p, below in children.items()}
    rivals = {p: [q for q in children if q != p and depth(q) == depth(p)] for p in children}
    down = fmean(
        all(cosine(v[p], centroid[p]) > cosine(v[p], centroid[q]) for q in rivals[p]) for p in children
    )
    up = fmean(
        all(cosine(v[c], v[q]) < min(cosine(v[c], v[p]), boundary[q]) for q in rivals[p])
        for p, below in children.items()
        for c in below
    )
    families = [
        fmean(cosine(v[a], v[b]) for a, b in combinations(below, 2))
        for below in children.values()
        if below[1:]
    ]
    return {
        "top_down": down,
        "bottom_up": up,
        "tpm": 2 * down * up / (down + up) if down + up else 0,
        "cs": fmean(families) if families else None,
        "pcs": fmean(fmean(cosine(v[p], v[c]) for c in below) for p, below in children.items()),
        "pcs2": fmean(cosine(v[p], centroid[p]) for p in children),
    }


@given(st.integers(0, 2**32))
def test_a_literal_reading_of_the_definitions_agrees(seed):
    rng = np.random.default_rng(seed)
    parents, vectors = [-1, 0], list(rng.normal(size=(2, 6)))
    for row in range(2, rng.integers(2, 40)):
        parents.append(int(rng.integers(-1, min(row, 12))))
        vectors.append(rng.normal(size=6) + (parents[-1] >= 0) * vectors[parents[-1]])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(arrays, "_BLOCK_CELLS", 16)
        figures = analysed(parents, vectors).figures()
    expected = literally(parents, vectors)
    assert {name: figures[name] for name in expected} == pytest.approx(expected, abs=1e-4)


def test_book_genres(real_data):
    tree = Tree(taxonomy_of(read_taxonomy(real_data / "taxonomies" / "book-genres.json")))
    figures = analyse(tree.parents, tree.depths, Embedder(load_encoder()).embed(tree.labels())).figures()
    expected = {"top_down": 0.923, "bottom_up": 0.193, "tpm": 0.319, "cs": 0.498, "pcs": 0.596, "pcs2": 0.755}
    assert {name: figures[name] for name in expected} == pytest.approx(expected, abs=0.01)

import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from taxotui.models.taxonomy import edits as e
from taxotui.models.taxonomy.concept import Concept, Property
from taxotui.models.taxonomy.diff import diff
from taxotui.models.taxonomy.reimport import stamps
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.formats import FORMATS, format_for
from tests.formats.helpers import (
    SKOS,
    TEXTUAL,
    WRITABLE,
    exported,
    load,
    read_back,
    reimported,
    taxonomy_of,
    written,
)
from tests.trees import AWKWARD, assert_sound, edited, meaning, paths, random_taxonomy, seeds, tree

every_format = pytest.mark.parametrize("format", WRITABLE)
SYNTAX = [
    '"Weird Al"', '"a', 'b"', "- dash", "1. one", "1.5 l", "{braces}", "'007", "'=x", "-5", "@me", "<b>",
    "a\tb", ">", "a >", "C:\\new", "---", "```", "gid://x : y", "id", "Level 1", "x;y", "a\u2028b",
    '["x"]', "├ x", "0", "-",
]  # fmt: skip


def label_paths(taxonomy):
    return [tuple(map(taxonomy.label, taxonomy.lineage(id))) for _, id in taxonomy.walk()]


def chain(labels):
    ids = [f"c{number}" for number in range(len(labels))]
    return Taxonomy.of([Concept(id, labels[n], tuple(ids[n - 1 : n]), (0.0,)) for n, id in enumerate(ids)])


@every_format
@given(rng=seeds, labels=st.sampled_from([AWKWARD, SYNTAX]))
def test_any_tree_comes_back(format, rng, labels):
    taxonomy = random_taxonomy(rng, labels=labels)
    assume(taxonomy.size)
    back = taxonomy_of(read_back(taxonomy, format))
    assert_sound(back)
    before = label_paths(taxonomy)
    if format not in ("levels", "paths", "google", "shopify") or len(set(before)) == len(before):
        assert label_paths(back) == before
    else:
        assert set(label_paths(back)) == set(before)


@every_format
def test_each_awkward_label_comes_back_as_root_and_as_child(format):
    for label in AWKWARD + SYNTAX:
        for labels in ([label], [label, label], ["Top", label, "Leaf"]):
            taxonomy = chain(labels)
            assert label_paths(taxonomy_of(read_back(taxonomy, format))) == label_paths(taxonomy)


@every_format
@given(
    labels=st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r")), min_size=1, max_size=3)
)
def test_any_text_comes_back(format, labels):
    taxonomy = chain([label.strip() or "blank" for label in labels])
    assume(format != "rdfxml" or "".join(labels).isprintable())
    assert label_paths(taxonomy_of(read_back(taxonomy, format))) == label_paths(taxonomy)


@given(seeds)
def test_jsonl_is_lossless(rng):
    taxonomy = Taxonomy.of(
        list(random_taxonomy(rng, 60)), {"language": "en", "file.x": {"b": [1], "a": None}}
    )
    document = read_back(taxonomy, "jsonl")
    assert set(document.concepts) == set(taxonomy)
    assert document.attributes == taxonomy.attributes
    assert document.coverage.everything
    assert exported(taxonomy_of(document), "jsonl") == exported(taxonomy, "jsonl")


@pytest.mark.parametrize("format", ["jsonl", "csv", "tsv", "xlsx", "parquet"])
@given(rng=seeds)
def test_an_untouched_export_carries_its_version_and_changes_nothing(format, rng):
    taxonomy = random_taxonomy(rng, 60)
    assume(taxonomy.size)
    document = read_back(taxonomy, format)
    assert document.own_ids == {concept.id for concept in document.concepts}
    assert document.stamps == stamps(taxonomy, taxonomy.many(document.own_ids).values())
    assert meaning(reimported(taxonomy, document)) == meaning(taxonomy)
    for concept in document.concepts:
        unheld = {"positions": (), "split_from": None}
        assert concept._replace(**unheld) == taxonomy[concept.id]._replace(**unheld)


@every_format
def test_equal_versions_give_equal_bytes(format):
    taxonomy = random_taxonomy(random.Random(1), 60)
    assert written(taxonomy, format) == written(Taxonomy.of(list(taxonomy)[::-1]), format)


@pytest.mark.parametrize("format", ["json", *SKOS])
@given(rng=seeds)
def test_graphs_and_nested_files_come_back_as_the_same_concepts(format, rng):
    taxonomy = random_taxonomy(rng, 60)
    assume(taxonomy.size)
    document = read_back(taxonomy, format)
    changes = diff(taxonomy, reimported(taxonomy, document))
    assert {change.kind for change in changes} <= {"reordered"}


@pytest.mark.parametrize("format", TEXTUAL)
def test_a_rename_changes_only_its_own_line(format):
    before = tree("Sizes\n  S\n  M\n  L")
    after = edited(before, e.Rename("M", "Medium"))
    assert exported(before, format) == exported(Taxonomy.of(list(before)[::-1]), format)
    lines = zip(exported(before, format).split("\n"), exported(after, format).split("\n"), strict=True)
    assert ["Medium" in new for old, new in lines if old != new] == [True]


@pytest.mark.parametrize("format", ["jsonl", "csv", "outline", "json", "turtle"])
def test_depth_meets_no_recursion_limit(format):
    back = taxonomy_of(read_back(chain(["x"] * 3000), format))
    assert max(depth for depth, _ in back.walk()) == 2999


@pytest.mark.parametrize("format", ["csv", "levels"])
def test_properties_come_back_whatever_they_are_called(format):
    names = ["a^^b", "id", "label@fi", "level 1", "parent", "property:x", "taxotui_id", "text"]
    properties = (*(Property(name, "a|b") for name in names), Property("year", "1999", "xsd:gYear"))
    taxonomy = Taxonomy.of([Concept("c1", "Tea", positions=(0.0,), properties=properties)])
    assert read_back(taxonomy, format).concepts[0].properties == properties


def test_notes_say_what_is_left_out():
    taxonomy = tree("Fruit\n  Tomato\n  Old\nVegetables\n  Tomato")
    taxonomy = edited(taxonomy, e.SetDefinition("Fruit", "Sweet"), e.Remove("Old"))
    notes = {format: " ".join(written(taxonomy, format)[1]) for format in WRITABLE}
    assert notes["jsonl"] == ""
    assert "leaves out 1 removed or merged concept." in notes["csv"]
    assert "leaves out definitions (1 concept), further parents (1 concept), 1 removed" in notes["paths"]


@pytest.mark.parametrize("format", ["paths", "levels", "outline"])
def test_one_language_is_written_with_the_main_one_as_fallback(format):
    taxonomy = edited(tree("Plants\n  Moss"), e.Rename("Moss", "Sammal", "fi"))
    text = exported(taxonomy, format, "fi")
    assert paths(load("fi" + FORMATS[format].extension, text)) == ["Plants", "Plants > Sammal"]
    assert "1 missing fi label" in written(taxonomy, format, "fi")[1][-1]


def test_extensions_name_formats():
    names = ["a.CSV", "a.tsv", "a.jsonl", "a.txt", "a.md", "a.ttl", "a"]
    assert [format_for(Path(name)) for name in names] == [
        "csv",
        "tsv",
        "jsonl",
        "paths",
        "markdown",
        "turtle",
        None,
    ]


def test_listing_the_formats_loads_nothing_heavy():
    code = "import sys, taxotui.storage.formats; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pyarrow", "pydantic", "charset_normalizer"} & set(loaded)

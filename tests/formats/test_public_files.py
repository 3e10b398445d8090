import pytest

from taxotui.models.errors import FileError
from taxotui.storage.formats import ReadOptions, read_taxonomy
from tests.formats.helpers import exported, taxonomy_of

COUNTS = {
    "google-2019.txt": (5582, 5561),
    "google-2021.txt": (5595, 5574),
    "shopify-2024-07.txt": (10281, 10256),
    "shopify-2024-10.txt": (10365, 10340),
    "birds-outline.txt": (11219, 11218),
    "iab-content-3.1.tsv": (704, 667),
    "uat-levels.csv": (3297, 3286),
    "english-wordnet.csv": (85694, 88090),
    "ncbi-chordata.csv": (124850, 124849),
}


@pytest.mark.parametrize("name", COUNTS)
def test_counts(real_data, name):
    concepts = read_taxonomy(real_data / "taxonomies" / name).concepts
    assert (len(concepts), sum(len(concept.parents) for concept in concepts)) == COUNTS[name]


@pytest.mark.parametrize("name", [name for name in COUNTS if name.endswith(".txt")])
def test_lists_export_as_they_came(real_data, name):
    path = real_data / "taxonomies" / name
    document = read_taxonomy(path)
    assert exported(taxonomy_of(document), document.format).encode().split(b"\n") == path.read_bytes().split(
        b"\n"
    )


@pytest.mark.parametrize(
    "name", ["naics-2022.csv", "isco-08.xlsx", "uat-nested.json", "physh.ttl", "eco.obo"]
)
def test_other_kinds_are_refused(real_data, name):
    with pytest.raises(FileError, match="does not read"):
        read_taxonomy(real_data / "taxonomies" / name)


def test_the_labels_of_a_corpus(real_data):
    concepts = read_taxonomy(
        real_data / "corpora" / "wos.csv", ReadOptions(levels=("domain", "area"))
    ).concepts
    assert sum(bool(concept.parents) for concept in concepts) == 134
    assert not any(concept.properties for concept in concepts)

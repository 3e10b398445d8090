from functools import cache

import pytest
import rdflib
from rdflib.compare import isomorphic

from taxotui.models.taxonomy.diff import diff
from taxotui.storage.formats import ReadOptions, read_taxonomy
from tests.formats.helpers import exported, read_back, reimported, taxonomy_of

COUNTS = {
    "google-2019.txt": (5582, 5561),
    "google-2021.txt": (5595, 5574),
    "shopify-2024-07.txt": (10281, 10256),
    "shopify-2024-10.txt": (10365, 10340),
    "birds-outline.txt": (11219, 11218),
    "iab-content-3.1.tsv": (704, 667),
    "naics-2022.csv": (2130, 2109),
    "isco-08.xlsx": (619, 609),
    "uat-5.0.0.rdf": (2372, 2646),
    "uat-5.1.0.rdf": (2372, 2645),
    "uat-nested.json": (2275, 2645),
    "uat-levels.csv": (3297, 3286),
    "physh.ttl": (3925, 4422),
    "unesco.ttl": (4420, 4264),
    "jobtransport-skosxl.ttl": (450, 362),
    "eco.obo": (2233, 3735),
    "book-genres.json": (152, 145),
    "english-wordnet.csv": (85694, 88090),
    "ncbi-chordata.csv": (124850, 124849),
}
read_once = cache(read_taxonomy)


@pytest.mark.parametrize("name", COUNTS)
def test_counts(real_data, name):
    taxonomy = taxonomy_of(read_taxonomy(real_data / "taxonomies" / name))
    assert (taxonomy.size, taxonomy.edge_count) == COUNTS[name]


@pytest.mark.parametrize("name", [name for name in COUNTS if name.endswith(".txt")])
def test_lists_export_as_they_came(real_data, name):
    path = real_data / "taxonomies" / name
    document = read_taxonomy(path)
    assert exported(taxonomy_of(document), document.format).split("\n") == path.read_bytes().decode().split(
        "\n"
    )


@pytest.mark.parametrize("name", ["uat-5.1.0.rdf", "physh.ttl", "jobtransport-skosxl.ttl"])
def test_skos_exports_as_the_same_graph(real_data, name):
    path = real_data / "taxonomies" / name
    text = exported(taxonomy_of(read_taxonomy(path)), "ntriples")
    assert isomorphic(rdflib.Graph().parse(path), rdflib.Graph().parse(data=text, format="nt"))


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx", "parquet", "json", "turtle", "rdfxml", "jsonld"])
@pytest.mark.parametrize("name", ["isco-08.xlsx", "jobtransport-skosxl.ttl", "iab-content-3.1.tsv"])
def test_a_round_trip_changes_nothing(real_data, name, format):
    taxonomy = taxonomy_of(read_once(real_data / "taxonomies" / name))
    assert diff(taxonomy, reimported(taxonomy, read_back(taxonomy, format))) == []


def test_the_labels_of_a_corpus(real_data):
    concepts = read_taxonomy(
        real_data / "corpora" / "wos.csv", ReadOptions(levels=("domain", "area"))
    ).concepts
    assert sum(bool(concept.parents) for concept in concepts) == 134
    assert not any(concept.properties for concept in concepts)

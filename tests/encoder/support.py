"""The built-in sample as plain data, and a cache that is not the user's."""

import csv
from pathlib import Path

import pytest

import taxotui
from taxotui.models.encoder.data.examples import Example
from taxotui.models.encoder.settings import Settings
from taxotui.models.encoder.training.run import Run
from taxotui.models.encoder.training.training import train
from taxotui.models.taxonomy.concept import Concept
from taxotui.models.taxonomy.taxonomy import Taxonomy


@pytest.fixture(scope="session")
def model_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("model-cache")


@pytest.fixture(autouse=True)
def private_cache(private_home, model_cache, monkeypatch):
    monkeypatch.setenv("TAXOTUI_CACHE", str(model_cache))


def _rows(name):
    with (Path(taxotui.__file__).parent / "sample" / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _concept(position, row):
    synonyms = tuple(filter(None, row["synonyms"].split("|")))
    concept = Concept(
        row["key"], row["label"], key=row["key"], definition=row["definition"], synonyms=synonyms
    )
    return concept.placed(dict.fromkeys(row["parent"].split("|"), float(position)))


SHOP = Taxonomy.of([_concept(position, row) for position, row in enumerate(_rows("shop.csv"))])
PRODUCTS = [Example(row["text"], (row["key"],), row["split"]) for row in _rows("products.csv")]
TEST_TEXTS = [example.text for example in PRODUCTS if example.split == "test"]
FEW_PRODUCTS = PRODUCTS[:80]


def named(label):
    (id,) = [id for id, name in SHOP.labels() if name == label]
    return id


def trained(folder, examples=PRODUCTS, taxonomy=SHOP, **settings):
    run = Run.create(folder, taxonomy, examples, Settings(threads=1, **settings), {"version": 3})
    train(run)
    return run

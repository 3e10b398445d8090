import csv
import json
from pathlib import Path

import pytest

import taxotui
from taxotui.models.llm.taxmorph import Options, count_changes, propose
from taxotui.models.taxonomy.concept import ROOT, Concept
from taxotui.models.taxonomy.diff import diff, tally
from taxotui.models.taxonomy.taxonomy import Taxonomy
from tests.taxmorph.support import (
    accept,
    assert_nothing_lost,
    causes,
    from_paths,
    leaf_paths,
    leaves,
    read,
    slashed,
    whole_map,
)

COLUMNS = {"wos": ["domain", "area"], "clinc150": ["domain", "intent"], "amazon": ["Cat1", "Cat2", "Cat3"]}


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def corpus(real_data, name):
    labelled = rows(real_data / "corpora" / f"{name}.csv")
    taxonomy = from_paths([row[column] for column in COLUMNS[name] if row[column]] for row in labelled)
    return taxonomy, (real_data / "refinement" / f"{name}.reply.json").read_text(encoding="utf-8")


def refined(taxonomy, reply):
    proposals = propose(taxonomy, Options(), reply)
    result, mapping = accept(taxonomy, proposals), json.loads(reply)
    assert_nothing_lost(taxonomy, result)
    for id in leaves(taxonomy):
        if (key := slashed(taxonomy, id)) in mapping:
            assert [slashed(result, heir) for heir in result.successors(id)] == [mapping[key]]
    return proposals, result


@pytest.mark.parametrize(("name", "size"), [("wos", 130), ("clinc150", 145), ("amazon", 387)])
def test_a_real_reply_gives_exactly_its_new_paths(real_data, name, size):
    taxonomy, reply = corpus(real_data, name)
    proposals, result = refined(taxonomy, reply)
    assert causes(proposals) == []
    assert leaf_paths(result) == sorted(set(json.loads(reply).values()))
    assert len(leaves(result)) == size
    counts, changes = count_changes(taxonomy, Options(), proposals), tally(diff(taxonomy, result))
    assert (counts.renamed, counts.generated, counts.merged) == tuple(
        changes[kind] for kind in ("renamed", "added", "merged")
    )
    assert read(taxonomy, whole_map(taxonomy)) == []


def test_web_of_science_keeps_its_identities(real_data):
    taxonomy, reply = corpus(real_data, "wos")
    proposals, result = refined(taxonomy, reply)
    assert result.path("Medical|HIV/AIDS") == "Medicine > Infectious Diseases > HIV and AIDS"
    about_cs = [(p.kind, p.before, p.after) for p in proposals if p.concept_id == "CS"]
    assert about_cs == [("renamed", "CS", "Computer Science")]
    assert not any(p.kind == "moved" and p.after == "Computer Science" for p in proposals)


def test_the_sample_reply_fits_the_sample_shop():
    sample = Path(taxotui.__file__).with_name("sample")
    shop = Taxonomy.of(
        [
            Concept(row["key"], row["label"]).placed(
                dict.fromkeys(row["parent"].split("|") if row["parent"] else [ROOT], float(position))
            )
            for position, row in enumerate(rows(sample / "shop.csv"))
        ]
    )
    proposals, _ = refined(shop, (sample / "reply.json").read_text(encoding="utf-8"))
    assert {p.kind for p in proposals if p.valid} == {"renamed", "moved", "added", "merged"}

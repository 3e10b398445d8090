import pytest
from hypothesis import given

from taxotui.models.quality.catalogue import CHECKS
from taxotui.models.quality.finding import Subject
from taxotui.models.quality.report import run_checks
from taxotui.models.taxonomy import edits as e
from taxotui.models.taxonomy.arrays import Tree
from taxotui.models.taxonomy.taxonomy import Patch
from taxotui.models.taxonomy.waivers import Waive
from taxotui.workflows.checking import fixes
from tests.trees import assert_sound, edited, random_taxonomy, seeds, tree

CLEAN = tree("Kitchen\n  Cups\n  Mugs\nGarden\n  Hoses\n  Seeds")
CLEAN = edited(CLEAN, *(e.SetDefinition(concept.id, "Said") for concept in CLEAN))


def report(taxonomy, severities=None, **known):
    return run_checks(Subject(Tree(taxonomy), **known), severities or {})


def found(taxonomy, **known):
    return {
        name: [f.concept_id for f in listed] for name, listed in report(taxonomy, **known).findings.items()
    }


def added(label, parent, id="new"):
    return e.Add(label, parent, definition="Said", id=id)


def test_a_clean_taxonomy_passes():
    assert found(CLEAN) == found(tree("Tea").patched(Patch({"Tea": None}))) == {}


@pytest.mark.parametrize(
    ("check", "concept", "edits", "fixable"),
    [
        ("blank-label", "Cups", [e.Rename("Cups", "\u200b")], False),
        ("unprintable-label", "Cups", [e.Rename("Cups", "Tea\ncups")], True),
        ("unprintable-label", "Cups", [e.Rename("Cups", "Cr\ufffdme")], False),
        ("untidy-label", "Cups", [e.Rename("Cups", "Tea  cups")], True),
        ("repeated-sibling", "new", [added("CUPS", "Kitchen")], True),
        ("similar-sibling", "new", [added("Cup", "Kitchen")], True),
        ("similar-sibling", "new", [e.Rename("Cups", "Saucers"), added("Suacers", "Kitchen")], False),
        (
            "similar-sibling",
            "new",
            [e.Rename("Cups", "Pots & Pans"), added("Pans and pots", "Kitchen")],
            True,
        ),
        ("synonym-is-label", "Cups", [e.SetSynonyms("Cups", ("cups", "beakers"))], True),
        ("synonym-is-label", "Cups", [e.SetSynonyms("Cups", ("Mugs",))], False),
        (
            "redundant-parent",
            "new",
            [added("A", "Cups"), added("B", "Cups", "b"), e.AddParent("new", "Kitchen")],
            True,
        ),
        ("related-ancestor", "Cups", [e.Link("Cups", "Kitchen")], True),
        (
            "deprecated-link",
            "Cups",
            [added("A", "Garden"), e.Link("Cups", "new"), e.Deprecate("new", ("Hoses",))],
            True,
        ),
        ("catch-all", "new", [added("Other kitchenware", "Kitchen")], False),
        ("missing-definition", "Cups", [e.SetDefinition("Cups", "")], False),
        ("single-child", "Cups", [added("Teacups", "Cups")], False),
        ("isolated", "new", [added("Boats", "")], False),
        ("wide-fan-out", "Cups", [added(f"Size {n}", "Cups", f"s{n}") for n in range(51)], False),
    ],
)
def test_each_flaw_is_found_and_its_fix_cures_it(check, concept, edits, fixable):
    flawed = edited(CLEAN, *edits)
    assert found(flawed) == {check: [concept]}
    (finding,) = report(flawed).findings[check]
    assert bool(finding.fix) == fixable
    assert not fixable or found(edited(flawed, *finding.fix)) == {}


def test_flaws_that_involve_more():
    assert set(found(edited(CLEAN, added("Cups", "Garden")))["repeated-name"]) == {"Cups", "new"}
    assert len(found(edited(CLEAN, e.Rename("Cups", "Kupit", "fi")))["missing-translation"]) == 5
    assert found(CLEAN, examples={"Cups": 1, "Mugs": 2, "Hoses": 1}) == {"no-examples": ["Seeds"]}
    assert found(CLEAN.patched(Patch({"Cups": CLEAN["Cups"]._replace(label="")}))) == {
        "missing-label": ["Cups"]
    }
    assert found(tree("A\n  Bee\n  Cow")) == {"missing-definition": [""]}


@pytest.mark.parametrize("pair", [("Type 1", "Type 2"), ("Beer", "Beef"), ("C", "C++"), ("Men", "Women")])
def test_siblings_that_only_look_alike_pass(pair):
    assert found(edited(CLEAN, e.Rename("Cups", pair[0]), e.Rename("Mugs", pair[1]))) == {}


def test_severities_and_waivers():
    flawed = edited(CLEAN, e.Rename("Cups", "Other"))
    assert report(flawed, {"catch-all": "error"}).count("error") == 1
    assert report(flawed, {"catch-all": "off"}).findings == {}
    waived = edited(flawed, Waive("catch-all", "Cups", "Needed"))
    assert (found(waived), report(waived).waived[0][1]) == ({}, "Needed")
    assert (
        found(edited(waived, e.Rename("Cups", "Misc")))
        == found(edited(waived, Waive("catch-all", "Cups", None)))
        != {}
    )


@given(seeds)
def test_all_fixes_together_leave_a_sound_taxonomy(rng):
    taxonomy = random_taxonomy(rng, 80)
    findings = report(taxonomy).findings
    assert findings.keys() <= CHECKS.keys()
    assert_sound(edited(taxonomy, *fixes(taxonomy, (f for listed in findings.values() for f in listed))))

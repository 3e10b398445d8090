"""Small taxonomies for tests: written as outlines, or grown by random edits."""

import random
import textwrap
from contextlib import suppress

from hypothesis import strategies as st

from taxotui.models.errors import EditError
from taxotui.models.taxonomy import edits as e
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.integrity import find_fault
from taxotui.models.taxonomy.taxonomy import Taxonomy

AWKWARD = [
    'Hose 3/4"', "Age > 12", "A/B", "Pots, pans and lids", "[red] wine", "Cables [/", "x [/b]", "C++", "C#",
    "007", "NA", "=1+1", "茶", "Crème", "back\\slash", "a|b", "# one", "it's",
    "two\nlines", "12 - 14", "a : b",
]  # fmt: skip

seeds = st.integers(0, 2**32).map(random.Random)


def tree(text):
    """From an outline indented by two spaces. A concept's id is its label; a repeat adds a parent."""
    taxonomy, trail = Taxonomy.of(), []
    for line in textwrap.dedent(text).strip("\n").splitlines():
        label = line.strip()
        del trail[(len(line) - len(line.lstrip())) // 2 :]
        parent = trail[-1] if trail else ROOT
        edit = e.AddParent(label, parent) if label in taxonomy else e.Add(label, parent, id=label)
        taxonomy = edited(taxonomy, edit)
        trail.append(label)
    return Taxonomy.of(list(taxonomy))


def edited(taxonomy, *edits):
    return e.apply_edits(taxonomy, edits)[0]


def outline(taxonomy):
    return ["  " * depth + taxonomy.label(id) for depth, id in taxonomy.walk(repeat=True)]


def paths(taxonomy):
    return [taxonomy.path(id) for _, id in taxonomy.walk()]


def meaning(taxonomy):
    """Everything that a taxonomy says, with order in place of bare positions."""
    concepts = {c.id: (c._replace(positions=()), c.in_tree, list(taxonomy.children(c.id))) for c in taxonomy}
    return concepts, list(taxonomy.children()), taxonomy.attributes


def assert_sound(taxonomy):
    concepts = {concept.id: concept for concept in taxonomy}
    assert find_fault(concepts) is None
    assert {id for _, id in taxonomy.walk()} == {id for id, c in concepts.items() if c.in_tree}
    assert taxonomy.size == sum(c.in_tree for c in concepts.values())
    assert meaning(Taxonomy.of(list(concepts.values()), taxonomy.attributes)) == meaning(taxonomy)


def random_edit(rng, taxonomy, labels=AWKWARD):
    """Any kind of edit on any concepts, so many are refused."""
    ids = [id for _, id in taxonomy.walk()]
    fresh = f"c{rng.getrandbits(79):020x}"
    label = rng.choice(labels)
    if not ids:
        return e.Add(label, id=fresh)
    one, other, place = rng.choice(ids), rng.choice(ids), rng.choice([ROOT, *ids])
    language = rng.choice([None, None, "fi"])
    siblings = taxonomy.children(taxonomy.parent(one))
    return rng.choice(
        [
            *[e.Add(label, place, rng.choice([None, *taxonomy.children(place)]), id=fresh)] * 4,
            *[e.Move(one, place, rng.choice([None, *taxonomy.children(place)]))] * 3,
            e.Rename(one, label, language),
            e.Reorder(one, rng.choice([None, *siblings])),
            e.SortChildren(place),
            e.Merge(one, other),
            e.Split(one, tuple(rng.sample(labels, 2)), ids=(fresh[:-2] + "aa", fresh[:-2] + "bb")),
            e.InsertParent(label, (one, rng.choice(siblings)), id=fresh),
            e.Remove(one, rng.random() < 0.6),
            e.Deprecate(one, rng.choice([(), (other,)])),
            e.Reinstate(one),
            e.AddParent(one, other, rng.random() < 0.3),
            e.DropParent(one, taxonomy.parent(one)),
            e.SetDefinition(one, label, language),
            e.SetScopeNote(one, label, language),
            e.SetSynonyms(one, tuple(rng.sample(labels, 2)), language),
            e.SetKey(one, rng.choice([None, "007", "7", "k-1", "k-2"])),
            e.SetProperty(one, rng.choice(["colour", "size"]), tuple(rng.sample(labels, rng.randrange(3)))),
            e.Link(one, other),
            e.Unlink(one, rng.choice([other, *taxonomy[one].related])),
        ]
    )


def wander(rng, taxonomy, steps, labels=AWKWARD):
    for _ in range(steps):
        with suppress(EditError):
            taxonomy = edited(taxonomy, random_edit(rng, taxonomy, labels))
    return taxonomy


def random_taxonomy(rng, steps=30, labels=AWKWARD):
    return Taxonomy.of(list(wander(rng, Taxonomy.of(), steps, labels)))

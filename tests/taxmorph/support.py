"""Replies written for tests, and what comes of them."""

import json

from taxotui.models.llm.taxmorph import Options, apply_proposals, propose
from taxotui.models.llm.taxmorph.outline import Outline
from taxotui.models.taxonomy.concept import ROOT, Concept
from taxotui.models.taxonomy.taxonomy import Taxonomy
from tests.trees import assert_sound, tree

SHOP = tree("""
    Kitchen
      Pans
        Skillets
        Frying Pans
        Woks
      Sm. Appl.
        Kettles
        Toasters
      Dog Bowls
    Pets
      Dogs
        Leads
      Cats
""")


def short_ids(taxonomy, scope=None):
    return Outline(taxonomy, scope).short_ids


def certain(proposals):
    return {proposal.number for proposal in proposals if proposal.valid and not proposal.near_miss}


def from_paths(label_paths):
    """A taxonomy whose ids are its paths, joined by `|`."""
    concepts = {}
    for labels in label_paths:
        for end in range(1, len(labels) + 1):
            id, parent = "|".join(labels[:end]), "|".join(labels[: end - 1]) or ROOT
            concepts.setdefault(id, Concept(id, labels[end - 1]).placed({parent: float(len(concepts))}))
    return Taxonomy.of(list(concepts.values()))


def leaves(taxonomy):
    walked = [id for _, id in taxonomy.walk()]
    parents = set(map(taxonomy.parent, walked))
    return [id for id in walked if id not in parents]


def slashed(taxonomy, id):
    return taxonomy.path(id, separator="/")


def leaf_paths(taxonomy):
    return sorted(slashed(taxonomy, id) for id in leaves(taxonomy))


def whole_map(taxonomy, changes=()):
    return {path: path for path in leaf_paths(taxonomy)} | dict(changes)


def read(taxonomy, *replies, **options):
    return propose(taxonomy, Options(**options), [json.dumps(reply) for reply in replies])


def operations(taxonomy, *entries, scope=None):
    """From (op, concept, argument), with concepts by id. An `add` is (op, id, label, parent)."""
    ids = short_ids(taxonomy, scope) | {ROOT: "0"}
    written = []
    for op, id, *arguments in entries:
        entry = {"op": op, "id": ids.get(id, id), "label": "", "target": "", "target_label": ""}
        entry |= {"value": "", "parts": [], "reason": "Because."}
        if id in taxonomy:
            entry["label"] = taxonomy.label(id)
        if op in ("move", "merge", "add"):
            target = arguments.pop()
            entry["target"] = ids.get(target, target)
            entry["target_label"] = taxonomy.label(target) if target in taxonomy else ""
        if arguments:
            entry["parts" if op == "split" else "value"] = arguments[0]
        written.append(entry)
    return {"operations": written}


def accept(taxonomy, proposals, numbers=None):
    """The result of proposals that must all apply; by default every valid one."""
    numbers = [p.number for p in proposals if p.valid] if numbers is None else numbers
    outcome = apply_proposals(taxonomy, proposals, numbers)
    assert outcome.skipped == {}
    assert_sound(outcome.taxonomy)
    return outcome.taxonomy


def brief(proposals):
    return sorted((p.kind, p.label, p.after) for p in proposals if p.valid)


def causes(proposals):
    return [p.cause for p in proposals if not p.valid]


def number(proposals, kind, label):
    (found,) = [p.number for p in proposals if (p.kind, p.label) == (kind, label)]
    return found


def assert_nothing_lost(before, after):
    """Every concept is kept or forwarded, and only a split adds leaves."""
    assert_sound(after)
    for _, id in before.walk():
        assert after.in_tree(id) or (after.successors(id) and all(map(after.in_tree, after.successors(id))))
    for _, id in after.walk():
        assert id in before or after.children(id) or after[id].split_from

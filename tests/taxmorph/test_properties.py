import json
from contextlib import suppress

import pytest
from hypothesis import given

from taxotui.models.errors import EditError
from taxotui.models.llm.taxmorph import (
    Options,
    ReplyError,
    apply_proposals,
    edit_proposal,
    propose,
    with_dependents,
    with_needs,
)
from taxotui.models.taxonomy.concept import ROOT
from tests.taxmorph.support import (
    accept,
    assert_nothing_lost,
    causes,
    certain,
    from_paths,
    leaf_paths,
    leaves,
    operations,
    read,
    slashed,
)
from tests.trees import AWKWARD, random_taxonomy, seeds, wander

WORDS = ["apple", "brick", "cloud", "dunes", "ether", "fjord"]


def random_labels(rng, words=WORDS):
    return rng.choices(words[: rng.randint(2, len(words))], k=rng.randint(1, 4))


def random_tree(rng):
    return from_paths(random_labels(rng) for _ in range(rng.randint(1, 14)))


def random_map(rng, taxonomy, inner=0.0):
    """Anything from a light touch, with whole branches renamed, to a tree that is new throughout."""
    wildness, swaps = rng.random(), {rng.choice(WORDS): rng.choice([*WORDS, "novel"]) for _ in range(2)}
    mapping = {}
    for id in [*leaves(taxonomy), *(id for _, id in taxonomy.walk() if rng.random() < inner)]:
        labels = [swaps.get(label, label) for label in map(taxonomy.label, taxonomy.lineage(id))]
        if rng.random() < wildness:
            labels = labels[: rng.randrange(3)] + random_labels(rng)[:3] + labels[-1:] * rng.randrange(2)
        mapping[slashed(taxonomy, id)] = "/".join(labels)
    return mapping


def random_operations(rng, taxonomy, scope):
    ids, new = [id for _, id in taxonomy.walk()], ["n1", "n2", "n3"]
    entries = [("add", id, rng.choice(AWKWARD), rng.choice([ROOT, *ids, *new])) for id in new]
    for id in rng.choices([*ids, "ghost"], k=rng.randint(1, 14)):
        target = rng.choice([ROOT, *ids, *new * 3])
        choices = [("move", id, target)] * 3 + [("merge", id, target), ("rename", id, rng.choice(AWKWARD))]
        entries.append(rng.choice([*choices, ("split", id, rng.choices(AWKWARD, k=2))]))
    rng.shuffle(entries)
    reply = operations(taxonomy, *entries, scope=scope)
    for entry in reply["operations"]:
        field = rng.choice(list(entry) * 2 + ["label"] * 4)
        if rng.random() < 0.3:
            entry[field] = rng.choice([None, 7, [], {}, "", *[typo(rng, str(entry[field]))] * 5])
    return reply


def typo(rng, text):
    at = rng.randint(0, len(text))
    return text[:at] + "#" + text[at + rng.randrange(2) :]


def damaged(rng, mapping):
    kept = {typo(rng, k) if rng.random() < 0.2 else k: v for k, v in mapping.items() if rng.random() < 0.85}
    return kept | {"/".join(random_labels(rng, AWKWARD)): "/".join(random_labels(rng)) for _ in range(2)}


def assert_reached(taxonomy, result, mapping):
    for _, id in taxonomy.walk():
        if (key := slashed(taxonomy, id)) in mapping:
            assert [slashed(result, heir) for heir in result.successors(id)] == [mapping[key]]


@given(seeds)
def test_any_target_tree_is_reached_exactly(rng):
    taxonomy = random_tree(rng)
    mapping = random_map(rng, taxonomy, inner=rng.choice([0, 0, 0.3]))
    proposals = read(taxonomy, mapping)
    result = accept(taxonomy, proposals)
    assert causes(proposals) == []
    assert_reached(taxonomy, result, mapping)
    assert_nothing_lost(taxonomy, result)
    values = set(mapping.values())
    assert leaf_paths(result) == sorted(v for v in values if not any(w.startswith(v + "/") for w in values))


@given(seeds)
def test_paths_left_out_do_not_disturb_the_rest(rng):
    taxonomy, share = random_tree(rng), rng.random()
    mapping = {k: v for k, v in random_map(rng, taxonomy, inner=0.1).items() if rng.random() < share}
    result = accept(taxonomy, read(taxonomy, mapping))
    assert_reached(taxonomy, result, mapping)
    for id in leaves(taxonomy):
        if slashed(taxonomy, id) not in mapping:
            assert result.label(id) == taxonomy.label(id)
            assert result.parent(id) in (result.successors(taxonomy.parent(id)) or [ROOT])


@given(seeds)
def test_an_identity_map_proposes_nothing(rng):
    taxonomy = random_taxonomy(rng, labels=rng.choice([AWKWARD, ["a", "b", "a/b", "a > b"]]))
    separator = rng.choice(["/", " > "])
    ids = rng.choice([leaves(taxonomy), [id for _, id in taxonomy.walk()]])
    assert (
        read(taxonomy, {path: path for id in ids if (path := taxonomy.path(id, separator=separator))}) == []
    )


@given(seeds)
def test_leaving_near_misses_out_is_as_if_their_keys_were_absent(rng):
    taxonomy = random_tree(rng)
    mapping = random_map(rng, taxonomy)
    exact = {key: value for key, value in mapping.items() if rng.random() < 0.75}
    proposals = read(taxonomy, {key if key in exact else key.upper(): new for key, new in mapping.items()})
    sure = certain(proposals)
    assert [p.signature for p in proposals if p.number in sure] == [
        p.signature for p in read(taxonomy, exact)
    ]
    assert_reached(taxonomy, accept(taxonomy, proposals, sure), exact)
    assert_reached(taxonomy, accept(taxonomy, proposals), exact if causes(proposals) else mapping)


@pytest.mark.parametrize("method", ["paths", "operations"])
@given(rng=seeds)
def test_any_subset_of_a_damaged_reply_is_sound_and_loses_nothing(method, rng):
    taxonomy = rng.choice([random_tree, random_taxonomy])(rng)
    ids = [id for _, id in taxonomy.walk()]
    options = Options(method)
    if ids and rng.random() < 0.4:
        scope, locked = rng.choice([None, rng.choice(ids)]), (rng.choice(ids),)
        options = Options(method, scope, locked=locked, locked_levels=rng.randrange(2))
    if method == "paths":
        text = json.dumps(damaged(rng, random_map(rng, taxonomy, inner=0.1)))
    else:
        text = json.dumps(random_operations(rng, taxonomy, options.scope))
    with pytest.raises(ReplyError):
        propose(taxonomy, options, text[: rng.randrange(len(text))])
    proposals = propose(taxonomy, options, text)
    everything = accept(taxonomy, proposals)
    for id in options.locked:
        assert (everything.label(id), *everything.parents(id)) == (taxonomy.label(id), *taxonomy.parents(id))
    some = [p.number for p in proposals if rng.random() < 0.5]
    spared = {p.number for p in proposals} - with_dependents(proposals, some)
    for numbers in (some, with_needs(proposals, some), spared, certain(proposals)):
        outcome = apply_proposals(taxonomy, proposals, numbers)
        assert_nothing_lost(taxonomy, outcome.taxonomy)
        assert {*outcome.applied, *outcome.skipped} == set(numbers)
    later = wander(rng, taxonomy, 8)
    assert_nothing_lost(later, apply_proposals(later, proposals, with_needs(proposals, some)).taxonomy)


@given(seeds)
def test_an_edited_proposal_applies_or_is_refused(rng):
    taxonomy = random_tree(rng)
    proposals = read(taxonomy, random_map(rng, taxonomy))
    targets = [ROOT, *(id for _, id in taxonomy.walk()), *(p.concept_id for p in proposals)]
    for proposal in rng.sample(proposals, min(4, len(proposals))):
        with suppress(EditError):
            proposals = edit_proposal(
                taxonomy, Options(), proposals, proposal.number, target=rng.choice(targets)
            )
            outcome = apply_proposals(taxonomy, proposals, certain(proposals))
            assert_nothing_lost(taxonomy, outcome.taxonomy)
            assert proposal.number in outcome.applied or proposal.kind == "added"

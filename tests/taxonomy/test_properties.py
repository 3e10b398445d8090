import json
from contextlib import suppress

from hypothesis import given

from taxotui.models.errors import EditError
from taxotui.models.taxonomy.diff import diff, differs
from taxotui.models.taxonomy.draft import Draft
from taxotui.models.taxonomy.edits import Restore, edit_from_record
from taxotui.models.taxonomy.merge import merge
from taxotui.models.taxonomy.rollup import SubtreeSizes
from taxotui.models.taxonomy.sameness import unmatched
from taxotui.models.taxonomy.taxonomy import Patch, Scratch, Taxonomy
from tests.trees import assert_sound, edited, meaning, random_edit, random_taxonomy, seeds, wander


@given(seeds)
def test_no_edit_leaves_a_cycle_or_an_orphan_and_a_refused_one_changes_nothing(rng):
    taxonomy = random_taxonomy(rng)
    for _ in range(15):
        edit, scratch, before = random_edit(rng, taxonomy), Scratch(taxonomy), meaning(taxonomy)
        assert edit_from_record(json.loads(json.dumps(edit.to_record()))) == edit
        try:
            edit.apply(scratch)
        except EditError:
            assert meaning(scratch) == before
        assert meaning(taxonomy) == before
        taxonomy = scratch.finish()
        assert_sound(taxonomy)


@given(seeds)
def test_a_patch_turns_one_state_into_the_other_and_back(rng):
    a = random_taxonomy(rng)
    b = wander(rng, a, 10)
    patch = Patch.from_record(json.loads(json.dumps(a.patch_to(b).to_record())))
    assert set(a.patched(patch)) == set(b)
    assert set(b.patched(b.patch_to(a))) == set(a)
    assert differs(a, b) == (meaning(a) != meaning(b))


@given(seeds)
def test_comparing_tables_finds_what_comparing_concepts_does(rng):
    a = random_taxonomy(rng)
    b = wander(rng, a, 8)

    def said(concept):
        return concept and concept._replace(positions=len(concept.positions))

    expected = {concept.id for concept in b if said(concept) != said(a.get(concept.id))}
    assert set(unmatched(b.table(), a.table(), {})["id"].to_pylist()) == expected


@given(seeds)
def test_a_diff_applied_to_a_gives_b(rng):
    """Takes from B only what each change names, so a change that the diff misses fails."""
    a = random_taxonomy(rng)
    b = wander(rng, a, 8)
    changes = diff(a, b)
    assert changes == diff(Taxonomy.of(list(a)), Taxonomy.of(list(b)))
    concepts = {c.id: c for c in a if c.in_tree}
    for change in changes:
        id = change.concept_id
        if change.kind in ("removed", "merged"):
            del concepts[id]
        elif change.kind == "added":
            concepts[id] = b[id]
        elif change.kind == "renamed":
            concepts[id] = concepts[id]._replace(label=change.after)
        elif change.kind == "moved":
            concepts[id] = concepts[id]._replace(parents=b[id].parents)
        elif change.kind == "deprecated" or change.field == "status":
            concepts[id] = concepts[id]._replace(deprecated=b[id].deprecated, replaced_by=b[id].replaced_by)
        elif change.kind == "updated":
            field = change.field
            name = "translations" if "@" in field else "properties" if " " in field else field
            concepts[id] = concepts[id]._replace(**{name: getattr(b[id], name)})
    assert {c._replace(positions=()) for c in concepts.values()} == {
        c._replace(positions=()) for c in b if c.in_tree
    }
    reordered = {change.concept_id for change in changes if change.kind == "reordered"}
    for parent in ["", *concepts]:
        shared = set(a.children(parent)) & set(b.children(parent)) - reordered
        assert [id for id in a.children(parent) if id in shared] == [
            id for id in b.children(parent) if id in shared
        ]


@given(seeds)
def test_merging_with_an_unchanged_side_gives_the_other(rng):
    base = random_taxonomy(rng)
    changed = wander(rng, base, 10)
    for sides in ((base, base, changed), (base, changed, base), (base, changed, changed)):
        result = merge(*sides)
        assert not result.conflicts
        assert meaning(result.taxonomy) == meaning(changed)
    assert meaning(merge(changed, changed, base).taxonomy) == meaning(base)


@given(seeds)
def test_any_choices_give_a_sound_taxonomy(rng):
    first = random_taxonomy(rng, 20)
    base = wander(rng, first, 6)
    ours = wander(rng, base, 8)
    for theirs in (wander(rng, base, 8), first):
        choices = {}
        result = merge(base, ours, theirs)
        while True:
            assert_sound(result.taxonomy)
            if not result.unsettled:
                break
            choices[result.unsettled[0].id] = rng.choice(["ours", "theirs"])
            result = merge(base, ours, theirs, choices)


@given(seeds)
def test_undo_restores_each_state_and_redo_returns(rng):
    start = random_taxonomy(rng)
    draft, states = Draft("main", 1, start, start), [meaning(start)]
    for _ in range(12):
        with suppress(EditError):
            if (changed := draft.edited([random_edit(rng, draft.taxonomy)], "token")) is not draft:
                draft = changed
                states.append(meaning(draft.taxonomy))
    for state in reversed(states[:-1]):
        draft = draft.undone()
        assert meaning(draft.taxonomy) == state
    for state in states[1:]:
        draft = draft.redone()
        assert meaning(draft.taxonomy) == state


@given(seeds)
def test_a_restored_subtree_is_as_it_was_and_the_taxonomy_sound(rng):
    old = wander(rng, random_taxonomy(rng), 1)
    new = wander(rng, old, 14)
    for source, target in ((old, new), (new, old)):
        for _, id in list(source.walk())[:4]:
            restored = edited(target, Restore(id, source))
            assert_sound(restored)
            below = [[(d, c, t.label(c)) for d, c in t.walk(id, repeat=True)] for t in (restored, source)]
            assert below[0] == below[1]


@given(seeds)
def test_subtree_sizes_follow_edits(rng):
    taxonomy = random_taxonomy(rng)
    sizes = SubtreeSizes(taxonomy)
    for _ in range(6):
        assert all(
            sizes[id] == len(taxonomy.descendants(id)) for id in ["", *dict(map(reversed, taxonomy.walk()))]
        )
        taxonomy = wander(rng, taxonomy, 2)
        sizes = sizes.updated(taxonomy)

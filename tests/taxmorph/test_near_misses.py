import pytest

from tests.taxmorph.support import SHOP, accept, brief, causes, certain, leaf_paths, read, whole_map


def misspelt(reply, key, typo):
    return {typo if old == key else old: new for old, new in reply.items()}


def test_a_near_miss_waits_with_all_that_rests_on_it():
    reply = whole_map(SHOP, {"Pets/Cats": "Pets/Indoor/Felines", "Kitchen/Pans/Woks": "Kitchen/Pans/Wok"})
    proposals = read(SHOP, misspelt(reply, "Pets/Cats", "Pets/Catz"))
    waiting = [p for p in proposals if p.near_miss]
    assert sorted(p.kind for p in waiting) == ["added", "moved", "renamed"]
    assert all(p.match_score == pytest.approx(8 / 9) and "Pets/Catz" in p.reason for p in waiting)
    assert [p.after for p in proposals if p.number in certain(proposals)] == ["Wok"]
    assert leaf_paths(accept(SHOP, proposals)) == sorted(reply.values())


def test_a_typo_does_not_hold_up_the_rename_of_a_parent():
    reply = {key: value.replace("Pans/", "Pots/") for key, value in whole_map(SHOP).items()}
    proposals = read(SHOP, misspelt(reply, "Kitchen/Pans/Woks", "Kitchen/Pans/Wosk"))
    assert [(p.after, p.match_score) for p in proposals] == [("Pots", 1)]


def test_a_parent_that_only_a_near_miss_renames_waits_too():
    reply = misspelt(
        whole_map(SHOP, {"Pets/Dogs/Leads": "Pets/Hounds/Leads"}), "Pets/Dogs/Leads", "pets/dogs/leads"
    )
    proposals = read(SHOP, reply)
    assert brief(proposals) == [("renamed", "Dogs", "Hounds")]
    assert certain(proposals) == set()


def test_an_invented_leaf_is_not_taken_for_its_sibling():
    proposals = read(SHOP, {"Kitchen/Sm. Appl./Mixers": "Kitchen/Mixers"})
    assert "adds no leaves" in causes(proposals)[0]


def test_the_closer_of_two_near_misses_wins():
    proposals = read(SHOP, {"Kitchen/Dg Bwls": "Kitchen/Dishes", "Kitchen/Dog Bowl": "Kitchen/Bowls"})
    assert brief(proposals) == [("renamed", "Dog Bowls", "Bowls")]
    assert len(causes(proposals)) == 1


def test_a_near_miss_never_overrules_exact_keys():
    proposals = read(SHOP, whole_map(SHOP) | {"Kitchen/Panz": "Kitchen/Pots"})
    assert "other entries" in causes(proposals)[0]
    assert brief(proposals) == []

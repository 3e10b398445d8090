import random
from collections import Counter, defaultdict

from hypothesis import given

from taxotui.models.encoder.data.dataset import Dataset, settled
from taxotui.models.encoder.data.examples import Example, resolve
from taxotui.models.encoder.data.splitting import assign_splits
from taxotui.models.encoder.settings import Settings
from taxotui.models.taxonomy import edits as e
from tests.trees import edited, seeds, tree


def rows(**sizes):
    return [Example(f"{id} {number}", (id,)) for id, size in sizes.items() for number in range(size)]


def placed(examples, **options):
    splits = assign_splits(examples, **options)
    return [example._replace(split=split) for example, split in zip(examples, splits, strict=True)]


def tangled(rng, size):
    return [
        Example(
            rng.choice(["text {}", " TEXT  {}"]).format(rng.randrange(150)),
            tuple(rng.sample("abcd", rng.randint(1, 2))),
            group=rng.choice([None, None, f"g{rng.randrange(40)}"]),
        )
        for _ in range(size)
    ]


def test_each_concept_gives_its_share_but_never_its_only_example():
    examples = placed(rows(a=100, b=10, **{f"lone{n}": 1 for n in range(30)}))
    assert Counter(e.concepts[0] for e in examples if e.split == "test") == {"a": 20, "b": 2}


def test_the_seed_decides_and_the_order_of_rows_does_not():
    examples = rows(a=50, b=33)
    assert set(placed(examples)) == set(placed(random.Random(0).sample(examples, len(examples))))
    assert placed(examples) != placed(examples, seed=1)


@given(seeds)
def test_duplicates_and_groups_share_a_split_even_after_validation_is_carved(rng):
    splits = defaultdict(set)
    for example in settled(tangled(rng, 80), Settings()):
        splits[example.text.split()[-1]].add(example.split)
        splits[example.group or object()].add(example.split)
    assert all(len(found) == 1 for found in splits.values())


@given(seeds)
def test_new_rows_never_move_old_ones(rng):
    old = placed(tangled(rng, 50))
    assert placed(old + tangled(rng, 30))[:50] == old


def test_new_rows_follow_their_duplicate_or_group():
    old = [Example("one", ("a",), "test"), Example("two", ("a",), "test", "shop")]
    assert assign_splits([*old, Example("ONE", ("a",)), Example("new", ("b",), None, "shop")]) == ["test"] * 4


def test_validation_is_carved_from_train_unless_some_is_marked():
    examples = placed(rows(a=125))
    assert [len(part.texts) for part in Dataset.of(settled(examples, Settings()), Settings())] == [85, 15, 25]
    examples.append(Example("mine", ("a",), "validation"))
    assert settled(examples, Settings()) == examples


def test_shots_are_taken_for_each_leaf():
    settings = Settings(recipe="paper", shots=4)
    examples = [example._replace(split="train") for example in rows(a=30, b=9, c=2)]
    assert Counter(Dataset.of(examples, settings).train.concepts) == {("a",): 4, ("b",): 4, ("c",): 2}
    assert (settings.filled().steps, Settings(recipe="paper").filled().steps) == (2_000, 10_000)


def test_labels_follow_merges_and_are_stranded_without_one_clear_heir():
    start = tree("Kitchen\n  Mugs\n  Cups\n  Bowls\n  Pans\n  Jugs")
    later = edited(start, e.Merge("Mugs", "Cups"), e.Remove("Pans"), e.Deprecate("Jugs", ("Cups", "Bowls")))
    labels = [["Mugs", "Cups"], ["Pans"], ["Jugs"], ["Kitchen"], ["Kitchen", "Bowls"], ["unknown"]]
    assert resolve(later, labels) == [("Cups",), (), (), ("Kitchen",), ("Bowls",), ()]

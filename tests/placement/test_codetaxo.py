import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.expansion_data import SETS, cases, recorded_score
from taxotui.models.llm.codetaxo.options import Options
from taxotui.models.llm.codetaxo.prompt import question
from taxotui.models.llm.codetaxo.reply import read_answer
from taxotui.models.llm.providers.tokens import input_tokens
from taxotui.models.llm.template_files import Templates
from taxotui.models.placement.ranker import Ranker
from taxotui.models.placement.records import Term
from taxotui.workflows.demo import SAMPLE
from taxotui.workflows.importing import read_source
from tests.trees import AWKWARD, random_taxonomy, seeds

HARD = [
    *AWKWARD,
    "class",
    "None",
    "Entity",
    "entity",
    "ﬁsh",
    "fish",
    '"""',
    "')\nimport os #",
    "²",
    "_",
    "__debug__",
]
TEMPLATES = Templates.load()


@pytest.fixture(scope="module")
def ranker(embedder):
    return Ranker.of(read_source(SAMPLE / "shop.csv").taxonomy, embedder)


@settings(max_examples=25)
@given(rng=seeds, label=st.sampled_from(HARD), method=st.sampled_from(["shortlist", "paper"]))
def test_the_prompt_is_python_and_every_name_leads_back_to_its_concept(embedder, rng, label, method):
    ranker = Ranker.of(random_taxonomy(rng, 40, HARD), embedder)
    asked = question(ranker, Term(label, rng.choice(HARD)), Options(method), TEMPLATES)
    calls = {
        type(node.func) for node in ast.walk(ast.parse(asked.request.text)) if isinstance(node, ast.Call)
    }
    assert calls <= {ast.Name, ast.Attribute}
    exec(asked.request.text, made := {})
    assert made[asked.name].name == " ".join(label.split())
    for name, id in asked.shown.items():
        assert made[name].name == " ".join(ranker.taxonomy.label(id).split())
        assert read_answer(f"{asked.name}.add_parent({name})", asked.name, asked.shown).parent == id


def test_what_each_option_changes(ranker):
    def text(**options):
        return question(
            ranker, Term("Camping stove", "It burns gas"), Options(**options), TEMPLATES
        ).request.text

    assert (text().count(".add_parent("), text(shots=1).count(".add_parent(")) == (6, 2)
    assert 'description="It burns gas"' in text() and 'description="It' not in text(definitions=False)
    assert "says why" in text() and "says why" not in text(explain=False)
    assert "Entity(" not in text(style="plain") and text(style="plain").count("\nParent: ") == 5
    listed = text(method="paper", shots=0).count(" = Entity(") - 1
    assert listed == (ranker.taxonomy.size + 1) // 2


def test_the_shortlist_has_ancestors_and_a_fixed_cost(ranker):
    asked = question(ranker, Term("Camping stove"), Options(), TEMPLATES)
    shown = set(asked.shown.values())
    assert input_tokens(asked.request) <= 2500 and ranker.suggest(Term("Camping stove")).parent in shown
    assert all(set(ranker.taxonomy.lineage(id)) <= shown for id in shown)


@pytest.mark.parametrize(
    ("reply", "parent", "reason"),
    [
        ("gouda.add_parent(hard_cheese)", "1", ""),
        ("```python\ngouda.add_parent(Hard Cheese)  # It is aged (long).\n```", "1", "It is aged (long)."),
        ("brie.add_parent(soft)\n# Firm.\ngouda.add_parent(parent='hard cheese')", "1", "Firm."),
        ("gouda.add_parent(Cheese (Dutch))", "3", ""),
        ('Parent: "soft"\nReason: It gives.', "2", "It gives."),
        ("gouda.add_parent(None)", "", ""),
        ("gouda.add_parent(Other)", None, ""),
        ("gouda.add_parent(__import__('os').getcwd())", None, ""),
        ("", None, ""),
    ],
)
def test_replies(reply, parent, reason):
    labels = [("3", "Cheese (Dutch)"), ("4", "Other"), ("5", "Other")]
    answer = read_answer(reply, "gouda", {"hard_cheese": "1", "soft": "2"}, labels)
    assert (answer.parent, answer.reason) == (parent, reason)


def test_the_recorded_replies_give_the_papers_accuracies(real_data):
    found = [round(100 * recorded_score(cases(real_data, name))[0], 1) for name in SETS]
    assert found == [66.1, 67.5, 60.2, 76.5]

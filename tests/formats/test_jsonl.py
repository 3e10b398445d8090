import json

from taxotui.models.taxonomy import edits as e
from taxotui.models.taxonomy.fields import LABEL, Field
from taxotui.models.taxonomy.reimport import Coverage
from tests.formats.helpers import exported, read, taxonomy_of
from tests.trees import edited, outline, tree


def test_every_line_is_a_concept_with_the_promised_fields():
    taxonomy = edited(tree("Cups\nMugs"), e.Merge("Mugs", "Cups"), e.SetLanguage("en"))
    rows = [json.loads(line) for line in exported(taxonomy, "jsonl").splitlines()]
    promised = ["id", "key", "label", "parents", "deprecated", "replaced_by"]
    assert [[row[name] for name in promised] for row in rows] == [
        ["Cups", None, "Cups", [], False, []],
        ["Mugs", None, "Mugs", [], True, ["Cups"]],
    ]
    assert rows[0]["attributes"] == {"language": "en"}


def test_a_hand_written_file_uses_row_order_and_covers_only_its_fields():
    rows = [
        {"id": "z", "label": "Small", "parents": ["s"]},
        {"id": "s", "label": "Sizes", "definition": "How big"},
        {"id": "a", "label": "Large", "parents": ["s"]},
        {"id": "x", "label": "Gone", "deprecated": True, "replaced_by": ["a"]},
    ]
    document = read("a.json", "\n".join(map(json.dumps, rows)))
    assert outline(taxonomy_of(document)) == ["Sizes", "  Small", "  Large"]
    fields = frozenset({LABEL, Field("definition")})
    assert document.coverage == Coverage(fields, all_parents=True, deprecation=True)

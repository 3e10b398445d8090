import json
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from taxotui.models.errors import FileError
from taxotui.storage.formats import ReadOptions, read_taxonomy
from tests.formats.helpers import by_label, load, read, saved, taxonomy_of, written
from tests.trees import outline, tree

FOOD = ["Food", "  Fruit", "    Apples", "  Nuts", "Drink"]


@pytest.mark.parametrize(
    "content",
    [
        "parent,child\nFood,Fruit\nFruit,Apples\nFood,Nuts\n,Drink\n",
        "Broader;Narrower\nFood;Fruit\nFruit;Apples\nFood;Nuts\nDrink;\n",
        "parent_id,parent_name,child_id,child_name\n"
        "1,Food,2,Fruit\n2,Fruit,3,Apples\n1,Food,4,Nuts\n,,5,Drink\n",
        "id,path\n1,Food\n2,Food > Fruit\n3,Food > Fruit > Apples\n4,Food > Nuts\n5,Drink\n",
        "Category path,sku\nFood/Fruit/Apples,1\nFood/Fruit/Apples,2\nFood/Nuts,3\nDrink,4\n",
        "name,full path\nFood,Food\n"
        "Fruit,Food|Fruit\nApples,Food|Fruit|Apples\nNuts,Food|Nuts\nDrink,Drink\n",
        "name,path\nFood,\nFruit,Food\nApples,Food > Fruit\nNuts,Food\nDrink,\n",
        "code,title\n01,Food\n011,Fruit\n0111,Apples\n012,Nuts\n02,Drink\n",
        "code,title\n1,Food\n1.1,Fruit\n1.1.1,Apples\n1.10,Nuts\n10,Drink\n",
        "2022 Trade Code,2022 Trade Title\n31-33,Food\n311,Fruit\n3111,Apples\n321,Nuts\n42,Drink\n",
        "code,title,a,b,c\nA,Food,A,NA,NA\n01,Fruit,A,01,NA\n7,Apples,A,01,7\n02,Nuts,A,02,\nB,Drink,B,,\n",
        "Level,Code,Name\n1,A,Food\n2,01,Fruit\n3,x,Apples\n2,02,Nuts\n1,B,Drink\n",
    ],
)
def test_each_shape_of_table_gives_the_same_tree(content):
    assert outline(load("a.csv", content)) == FOOD


def test_flags_settle_what_a_table_could_mean():
    padded = "code,title\n100000,Food\n101000,Fruit\n101010,Apples\n102000,Nuts\n110000,Drink\n"
    assert outline(load("a.csv", padded, code_widths=(2, 2, 2))) == FOOD
    edges = "source,target\nFood,Fruit\nFruit,Apples\nFood,Nuts\nDrink,\n"
    assert outline(load("a.csv", edges, parent_column="source", child_column="target")) == FOOD
    numbers = "id,title\n1,A\n7,B\n12,C\n70,D\n15,E\n"
    assert len(load("a.csv", numbers, parent_column="none").children()) == 5
    assert len(load("a.csv", numbers, parent_column="prefix").children()) == 2


@pytest.mark.parametrize(
    "content",
    [
        "id,label,parent\n1,Fruit,\n2,Vegetables,\n3,Tomato,1\n3,Tomato,2\n",
        "parent,child\nFruit,Tomato\nVegetables,Tomato\nFruit,Tomato\n",
    ],
)
def test_a_row_for_each_parent_is_one_concept(content):
    taxonomy = load("a.csv", content)
    assert (taxonomy.size, outline(taxonomy)) == (3, ["Fruit", "  Tomato", "Vegetables", "  Tomato"])


def test_a_language_may_follow_a_column_name():
    document = read("a.csv", "id,parent,Title EN,title_fr\n1,,Moss,Mousse\n")
    assert (document.attributes["language"], document.concepts[0].wording("fr").label) == ("en", "Mousse")


def node(name, *children):
    return {"name": name, "children": list(children)}


@pytest.mark.parametrize(
    "value",
    [
        [node("Food", node("Fruit", node("Apples")), node("Nuts")), node("Drink")],
        {
            "version": 2,
            "categories": [
                {"title": "Food", "sub": [{"title": "Fruit", "items": ["Apples"]}, {"title": "Nuts"}]},
                {"title": "Drink"},
            ],
        },
        {"Food": {"Fruit": {"Apples": {}}, "Nuts": None}, "Drink": {}},
        {"Food": [{"Fruit": ["Apples"]}, "Nuts"], "Drink": []},
        [
            {"id": n, "name": name, "parent_id": parent}
            for n, (name, parent) in enumerate(
                [("Food", None), ("Fruit", 1), ("Apples", 2), ("Nuts", 1), ("Drink", None)], 1
            )
        ],
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_each_shape_of_json_gives_the_same_tree(value, indent):
    assert outline(load("a.json", json.dumps(value, indent=indent))) == FOOD


def test_one_key_under_two_parents_is_one_concept_in_json():
    tomato = {"name": "Tomato", "uri": "x:3", "colour": "red", "children": [{"name": "Roma", "uri": "x:4"}]}
    taxonomy = load("a.json", json.dumps([node("Fruit", tomato), node("Vegetables", tomato)]))
    assert (taxonomy.size, taxonomy.edge_count) == (4, 3)
    assert by_label(taxonomy)["Tomato"].properties[0][:2] == ("colour", "red")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("a.xlsx")
    return Path("a.xlsx")


def test_a_workbook_as_people_keep_it():
    rows = [
        ["Our catalogue"],
        [],
        ["ID", "Parent", "Name"],
        [1, None, " Food "],
        [2.0, 1, 1999],
        ["007", 1, "Tea"],
    ]
    taxonomy = taxonomy_of(read_taxonomy(workbook(Notes=[["Read me"]], Tree=rows)))
    assert outline(taxonomy) == ["Food", "  1999", "  Tea"]
    assert sorted(taxonomy.ids_by_key()) == ["007", "1", "2"]


def test_two_likely_sheets_need_a_choice():
    path = workbook(Old=[["id", "name"], [1, "A"]], New=[["id", "name"], [1, "B"], [1, "C"]])
    with pytest.raises(FileError, match="--sheet, out of “Old”, “New”"):
        read_taxonomy(path)
    assert read_taxonomy(path, ReadOptions(sheet="old")).concepts[0].label == "A"
    with pytest.raises(FileError, match="row 3: the key “1” is already used on row 2"):
        read_taxonomy(path, ReadOptions(sheet="New"))


def test_text_stays_text_in_a_workbook():
    labels = ["=1+1", "007", "1.10", "+44"]
    book = openpyxl.load_workbook(saved("a.xlsx", written(tree("\n".join(labels)), "xlsx")[0]))
    assert [(cell.value, cell.data_type) for cell in book.active["C"][1:]] == [
        (label, "s") for label in labels
    ]


def test_parquet_may_hold_numbers_and_lists():
    columns = {"id": [1, 2, 3], "parents": [[], [], [1, 2]], "label": ["Fruit", "Vegetables", "Tomato"]}
    pq.write_table(pa.table(columns), path := saved("a.parquet", b""))
    assert outline(taxonomy_of(read_taxonomy(path))) == ["Fruit", "  Tomato", "Vegetables", "  Tomato"]


OBO = r"""format-version: 1.2

[Term]
id: X:2
name: stout
def: "A \"dark\" beer ! really" [isbn:1 two words]
synonym: "porter" RELATED []
is_a: X:1 ! beer
is_a: Y:9
xref: Wikipedia:Stout
[Term]
id: X:1
name: beer

[Term]
id: X:3
name: old ale
is_obsolete: true
replaced_by: X:2

[Typedef]
id: part_of
"""


def test_obo():
    document = read("a.obo", OBO)
    taxonomy = taxonomy_of(document)
    stout, old = by_label(taxonomy)["stout"], by_label(taxonomy)["old ale"]
    assert outline(taxonomy) == ["beer", "  stout", "old ale"]
    assert (stout.key, stout.definition, stout.synonyms) == ("X:2", 'A "dark" beer ! really', ("porter",))
    assert {value.name for value in stout.properties} == {"def_source", "is_a", "synonym_details", "xref"}
    assert (old.deprecated, old.replaced_by) == (True, (stout.id,))
    assert len(document.notes) == 2


def test_a_column_before_category_is_never_silently_left_out_of_the_levels(taxotui):
    rows = ",Category,Subcategory\nKitchen,Pans,Woks\n,Cups,\nGarden,Tools,Spades\n"
    Path("shop.csv").write_text("Realm" + rows)
    assert '--levels "Realm,Category,Subcategory"' in taxotui.fails("import", "shop.csv")
    Path("shop.csv").write_text("Department" + rows)
    taxotui("import", "shop.csv")
    assert {"Kitchen > Pans > Woks", "Kitchen > Cups", "Garden > Tools > Spades"} < set(taxotui.paths())


def test_nested_json_keeps_the_order_of_further_parents(taxotui):
    Path("many.csv").write_text("id,parent,label\na,,A\nb,,B\nc,,C\nx,b|c|a,X\n")
    taxotui("import", "many.csv")
    taxotui("export", "-o", "many.json")
    taxotui("import", "many.json", "--name", "copy")
    assert "x,b|c|a,X" in taxotui("export", "-t", "copy", "--format", "csv")

import io

import pytest

from taxotui.models.errors import FileError
from taxotui.models.taxonomy.concept import Property, Wording
from taxotui.models.taxonomy.fields import LABEL, Field
from taxotui.models.taxonomy.reimport import Coverage
from taxotui.storage.formats.tables import read_table, write_table
from tests.formats.helpers import by_label, exported, load, read, reimported, saved
from tests.trees import outline, paths, tree

CLEAN = 'id,parent,label\n1,,Food\n2,1,Crème\n3,1,"Pots, pans and lids"\n'
FOOD = ["Food", "Food > Crème", "Food > Pots, pans and lids"]


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        "Our categories,,\nExported:,today,\n\n" + CLEAN.replace("\n", "\n,,\n"),
        "sep=;\nID;Parent ID;NAME;;\n1;;Food;;\n2;1;Crème;;\n3;1;Pots, pans and lids;;\n",
        ' id , parent , label \n 1 , , Food \n 2 , 1 , Crème \n 3 , 1 , "Pots, pans and lids" \n',
        "code\tbroader\ttitle\n2\t1.0\tCrème\n3\t1.0\tPots, pans and lids\n1\tNULL\tFood\n",
        'name,parent\nFood,\nCrème,food\n"Pots, pans and lids",Food\n',
        'id,code,parent_code,label\n1,f,0,Food\n2,c,f,Crème\n3,p,f,"Pots, pans and lids"\n',
        'Tier 1,Tier 2\nFood,Crème\nFood,Crème\nFood,"Pots, pans and lids"\n',
        'Cat2,Cat1\n,Food\nCrème,\n"Pots, pans and lids",\n',
        'Category,Subcategory\nFood\n,Crème\n,"Pots, pans and lids"\n',
    ],
)
def test_tables_as_people_save_them(name, content):
    assert paths(load(name, content)) == FOOD


def test_keys_and_labels_are_text():
    concepts = read("a.csv", "\ufeffid,label\n007,Tea\n7,NA\n").concepts
    assert [(concept.key, concept.label) for concept in concepts] == [("007", "Tea"), ("7", "NA")]


def test_every_column_is_read():
    document = read(
        "a.csv",
        "id,parents,label,Description,scope note,synonyms,related,deprecated,replaced_by,label@fi,Colour\n"
        "t,f | v,Tomato,A berry,Not ketchup,Love apple|Pomodoro,v,,,Tomaatti,red|green\n"
        "f,,Fruit,,,,,no,,,\nv,,Vegetables,,,,,,,,\no,f,Old,,,,,TRUE,t,,\n",
    )
    tomato, fruit, vegetables, old = document.concepts
    assert tomato.parents == (fruit.id, vegetables.id)
    assert tomato.wording(None)[2:] == ("A berry", "Not ketchup", ("Love apple", "Pomodoro"))
    assert tomato.translations == (Wording("fi", "Tomaatti"),)
    assert tomato.properties == (Property("Colour", "red"), Property("Colour", "green"))
    assert (tomato.related, vegetables.related) == ((vegetables.id,), (tomato.id,))
    assert (fruit.deprecated, old.deprecated, old.replaced_by) == (False, True, (tomato.id,))
    plain = map(Field, ["key", "label", "definition", "scope_note", "synonyms", "related"])
    fields = frozenset({*plain, Field("label", "fi"), Field("property", "Colour")})
    assert document.coverage == Coverage(fields, all_parents=True, deprecation=True)
    assert not document.own_ids


def test_a_table_covers_only_its_columns():
    assert read("a.csv", CLEAN).coverage == Coverage(frozenset({LABEL, Field("key")}), all_parents=True)


def test_languages():
    assert read("a.csv", CLEAN, language="en").attributes == {"language": "en"}
    text = "id,parent,label@fi,label@en\n1,,Sammal,Moss\n"
    for language, main, other in [(None, "fi", "Moss"), ("en", "en", "Sammal")]:
        document = read("a.csv", text, language=language)
        assert document.attributes == {"language": main}
        assert document.concepts[0].translations[0].label == other


def test_columns_can_be_named():
    text = "Luokat\nnro,ylä,nimi\n1,,Food\n2,1,Tea\n"
    taxonomy = load("a.csv", text, key_column="NRO", parent_column="ylä", label_column="nimi")
    assert paths(taxonomy) == ["Food", "Food > Tea"]
    assert paths(load("a.csv", "id,label,size\n1,Tea,9\n", parent_column="none")) == ["Tea"]


def test_the_parent_column_wins_over_levels_and_says_so():
    document = read("a.csv", "id,parent,name,Tier 1,Tier 2\n1,,A,A,\n2,,B,B,\n3,1,C,B,C\n4,1,D,A,D\n")
    assert document.concepts[2].parents == (document.concepts[0].id,)
    assert document.notes[0].endswith("disagree on 1 concept: 3.")


def test_a_corpus_gives_only_its_labels():
    document = read(
        "a.csv", "id,text,domain,area\n1,One,CS,Vision\n2,Two,CS,Nets\n", levels=("Domain", "area")
    )
    assert [(c.label, c.key, c.properties) for c in document.concepts] == [
        (label, None, ()) for label in ("CS", "Vision", "Nets")
    ]
    assert document.coverage == Coverage()


def test_level_rows_describe_their_last_concept():
    tea = by_label(load("a.csv", "level 1,level 2,code,definition\nDrinks,Tea,07,Leaves\n"))["Tea"]
    assert (tea.key, tea.definition) == ("07", "Leaves")


def test_a_person_can_add_rows_to_an_export():
    taxonomy = tree("Food\n  Fig")
    header, food, fig = exported(taxonomy, "csv").splitlines()
    added = [start + "," * (header.count(",") - 2) for start in (",Food,Fruit", "n1,Fruit,Nuts", ",n1,Pecan")]
    document = read("a.csv", "\n".join([header, food, fig.replace(",Food,", ",Fruit,"), *added]))
    edited = reimported(taxonomy, document)
    assert outline(edited) == ["Food", "  Fruit", "    Fig", "    Nuts", "      Pecan"]
    assert document.own_ids == set(document.stamps) == {"Food", "Fig"}
    assert [concept.key for concept in edited if concept.key] == ["n1"]


def test_a_row_copied_with_its_id_is_refused():
    text = exported(tree("Food"), "csv")
    with pytest.raises(FileError, match=r"line 3: .* already used on line 2.*clear its taxotui_id"):
        read("a.csv", text + text.splitlines()[1])


def test_text_stays_text_in_a_spreadsheet():
    cells = ["=1+1", "+x", "-x", "@x", "007", "1.10", "3/4", "'=1+1", "'tis", "-5", "12", 'a "b" , c']
    out = io.StringIO()
    write_table(out, ["=text", "score"], [[cell, 0.5] for cell in cells])
    assert out.getvalue().splitlines()[:2] == ["'=text,score", "'=1+1,0.5"]
    assert "'007" in out.getvalue()
    table = read_table(saved("a.csv", out.getvalue()))
    assert (table.header, table.cells(0)) == (["=text", "score"], cells)


def test_the_table_reader_knows_lines_and_columns():
    path = saved("a.csv", 'Survey,May\n\nFree Text,Label\n"two\nlines",a\n\nlast,b\n')
    table = read_table(path, expect=["label"])
    assert table.rows == [["two\nlines", "a"], ["last", "b"]]
    assert (table.line(0), table.line(1), table.column(" free_text")) == (4, 7, 0)
    with pytest.raises(FileError, match=r"line 3: .* no column “txt”.* “Free Text”, “Label”"):
        table.column("txt")


def test_a_single_column_is_not_split():
    assert read_table(saved("a.csv", "term\na;b\nc;d\n"), expect=["term"]).rows == [["a;b"], ["c;d"]]

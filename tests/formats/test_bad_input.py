from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taxotui.models.errors import FileError
from taxotui.storage.formats import FORMATS, read_taxonomy
from tests.formats.helpers import TEXTUAL, exported, load, read
from tests.trees import assert_sound, random_taxonomy, seeds

HEADER = "id,label,parent\n"
ROW = '{"id": "a", "label": "A"}\n'


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", HEADER + "r,Root,\na,A,b\nb,B,c\nc,C,a\n", "line 3: parents form a cycle: A → B → C → A"),
        ("a.csv", HEADER + "1,A,1\n", "line 2: parents form a cycle"),
        ("a.csv", HEADER + "1,Oat,\n9,Rye,88\n", "line 3: the parent “88” is unknown"),
        ("a.csv", HEADER + '1,A,"x\ny"\n', "line 2: the parent “x y” is unknown"),
        ("a.csv", HEADER + "1,A,\n\n1,B,\n", "line 4: the key “1” is already used on line 2"),
        ("a.csv", HEADER + "1,A,\n2,Pots, pans,1\n", "line 3: the header has 3 cells, but this row has 4"),
        ("a.csv", HEADER + "1,A,\n2,B\n", "line 3: the header has 3 cells, but this row has 2"),
        ("a.csv", HEADER + '1,"A,\n2,B,\n', "line 2: a cell opens with a quote"),
        ("a.csv", HEADER + '1,"A,\n2,"B",\n', "line 2: a cell opens with a quote"),
        ("a.csv", HEADER + "1,,\n", "line 2: the label is blank"),
        ("a.csv", HEADER, "lists no concepts"),
        ("a.csv", "label,parent\nA,\nA,\nB,A\n", "line 4: the parent “A” is the label of line 2 and line 3"),
        ("a.csv", "id,label,parent,parent\n1,A,,\n", "two columns are called “parent”"),
        ("a.csv", "id,label,parent,deprecated\n1,A,,soon\n", "line 2: “soon” does not say"),
        ("a.csv", "id,parent,nimi\n1,,A\n", "--label"),
        ("a.csv", "text,domain,area\nHi,CS,Vision\n", "--levels"),
        ("a.csv", "id,label,under\n1,A,\n2,B,1\n", "--parent"),
        ("a.csv", "level 1,level 2,level 3\nA,B,\nC,,D\n", "line 3: “D” has nothing above it in “level 2”"),
        ("a.csv", ",,\n,,\n", "is empty"),
        ("a.csv", "", "is empty"),
        ("a.txt", "# Only a comment\n", "lists no concepts"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        ("a.txt", "1 - A\n1 - B\n", "line 2: the key “1” is already used on line 1"),
        ("a.txt", "1 - A\n2 - A > B\nA > C\n", "line 3: this line has no key"),
        ("a.txt", "A > > B\n", "line 1: this path has a blank label"),
        ("a.txt", "{x}\nA\n\tB\n", "line 1: the synonym “x” belongs to no concept"),
        ("a.txt", "1 Food\n1.1 Fruit\n1.1 Nuts\n", "line 3: the number 1.1 is used twice"),
        ("a.txt", "1 Food\n1.1 Fruit\n1.2 Nuts\n2.1 Tea\n", "line 4: 2.1 has no 2 above it"),
        ("a.txt", "1 Food\n1.1 Fruit and\nberries\n", "line 3: this line has no number"),
        ("a.txt", '<?xml version="1.0"?>\n<a/>', "XML"),
        ("a.csv", "id,title\n1,A\n7,B\n12,C\n70,D\n15,E\n", "--parent prefix"),
        ("a.csv", "code,title\n1000,A\n1010,B\n2000,C\n", "--code-widths"),
        ("a.ttl", "@prefix skos: <x:> .\n<a:b> skos:a", "line 2: this cannot be read as turtle"),
        ("a.ttl", "<x:a> <x:b> <x:c> .", "no SKOS concepts"),
        ("a.jsonld", '{"@context": "http://127.0.0.1:9/context", "@id": "x:a"}', "never fetches"),
        ("a.json", '{"Food": {},\n"Drink": }', "line 2"),
        ("a.json", '{"Food": {}, "Food": {}}', "“Food” twice"),
        ("a.json", "[" * 30_000, "limit of 10,000 levels"),
        ("a.json", '{"nimi": "Food", "lapset": []}', "--label"),
        ("a.obo", "[Term]\nname: x\n", "line 1: this term has no id"),
        ("a.obo", "[Term]\nid: a\nis_a: b\n\n[Term]\nid: b\nis_a: a\n", "form a cycle"),
        ("a.parquet", b"PAR1", "cannot be read as Parquet"),
        ("a.owl", '<?xml version="1.0"?>\n<Ontology xmlns="x">', "not RDF/XML"),
        ("a.xlsx", b"PK\x03\x04", "workbook"),
        ("a.jsonl", ROW + '{"id": "b"', "line 2: this is not a whole JSON object"),
        ("a.jsonl", "[" * 5000, "line 1: this is not a whole JSON object"),
        ("a.jsonl", ROW + ROW, "line 2: the id “a” is already used on line 1"),
        ("a.jsonl", '{"id": "a"}', "“label” is missing"),
        ("a.jsonl", '{"id": "a", "label": "A", "key": 7}', "“key” has the wrong kind of value"),
        ("a.jsonl", '{"id": "a", "label": "A", "positions": [NaN]}', "“positions.0” has the wrong kind"),
        ("a.jsonl", '{"id": "a", "label": "A", "parent": "b"}', "“parent” is not a field"),
        (
            "a.jsonl",
            ROW + '{"id": "b", "label": "B", "parents": ["x"]}',
            "line 2: “B” has the unknown parent",
        ),
    ],
)
def test_one_line_names_the_place_and_the_cause(name, content, message):
    with pytest.raises(FileError) as caught:
        read(name, content)
    assert str(caught.value).startswith(name)
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)


def test_what_is_not_a_file():
    with pytest.raises(FileError, match="it is a folder"):
        read_taxonomy(Path.cwd())
    with pytest.raises(FileError, match=r"gone\.csv: there is no such file"):
        read_taxonomy(Path("gone.csv"))


def test_an_unknown_format_lists_the_known_ones():
    with pytest.raises(FileError, match="jsonl, csv"):
        read("a.txt", "A", format="excel")


@pytest.mark.parametrize("format", TEXTUAL)
@given(
    rng=seeds, slips=st.lists(st.sampled_from(['"', ",", "\n", "\t", ">", "|", "{", "- ", ""]), max_size=4)
)
def test_a_damaged_file_is_refused_or_gives_a_sound_taxonomy(format, rng, slips):
    text = exported(random_taxonomy(rng, 15), format)
    for slip in slips:
        place = rng.randrange(len(text) + 1)
        text = text[:place] + slip + text[place + rng.randrange(4) :]
    with suppress(FileError):
        assert_sound(load("a" + FORMATS[format].extension, text))

import pytest
import rdflib
from rdflib.compare import graph_diff, isomorphic, to_isomorphic

from taxotui.models.errors import FileError
from taxotui.models.taxonomy import edits as e
from taxotui.models.taxonomy.diff import diff
from tests.formats.helpers import SKOS, by_label, exported, load, read, read_back, reimported, saved, written
from tests.trees import edited, outline, tree

PREFIXES = """
@prefix : <http://example.org/t/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
THESAURUS = (
    PREFIXES
    + """
:scheme a skos:ConceptScheme ; rdfs:label "Plants"@en ;
    skos:hasTopConcept :plants ; :by [ :name "A team" ] .
:group a skos:Collection ; skos:memberList ( :moss :fern ) .
:plants a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "Plants"@en, "Kasvit"@fi ;
    skos:narrower :fern .
:moss a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "Moss" ; skos:broader :plants ;
    skos:scopeNote "One"@en, "Two"@en ; :height "0.10"^^xsd:decimal ;
    skos:related :fern ; :source [ :page 3 ] .
:fern a skos:Concept ; skos:inScheme :scheme ; xl:prefLabel :fern-en ; skos:altLabel " Bracken "@en-GB .
:fern-en a xl:Label ; xl:literalForm "Fern"@en ; :created "2020"^^xsd:string .
:lichen a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "Jäkälä"@fi ;
    skos:broader :plants, <x:fungi> .
:algae a skos:Concept ; rdfs:label "Algae "@en ; owl:deprecated true .
"""
)
_SYNTAX = {"turtle": "turtle", "rdfxml": "xml", "ntriples": "nt", "jsonld": "json-ld"}


def graph(text, format="turtle"):
    return rdflib.Graph().parse(data=text, format=_SYNTAX[format])


def difference(before, after):
    """What went and what came, with short names."""
    _, *sides = graph_diff(*(to_isomorphic(graph(exported(side, "turtle"))) for side in (before, after)))
    return [{tuple(str(term).split("#")[-1].split("/")[-1] for term in t) for t in side} for side in sides]


@pytest.fixture
def plants():
    return load("plants.ttl", THESAURUS)


def test_what_is_read(plants):
    moss, fern = by_label(plants)["Moss"], by_label(plants)["Fern"]
    assert outline(plants) == ["Plants", "  Moss", "  Fern", "  Jäkälä", "Algae"]
    assert (plants.language, moss.key, moss.scope_note) == ("en", "http://example.org/t/moss", "One")
    assert (moss.related, fern.related) == ((fern.id,), (moss.id,))
    assert fern.wording("en-GB").synonyms == ("Bracken",)
    assert not plants.has_label(plants.with_key("http://example.org/t/lichen"))
    assert by_label(plants)["Algae"].deprecated


@pytest.mark.parametrize("source", SKOS)
@pytest.mark.parametrize("target", SKOS)
def test_an_untouched_file_exports_as_the_same_graph(source, target):
    original = graph(THESAURUS)
    taxonomy = load("plants.txt", original.serialize(format=_SYNTAX[source]))
    assert isomorphic(graph(exported(taxonomy, target), target), original)


@pytest.mark.parametrize(
    ("old", "subject", "predicate"),
    [("Moss", "moss", "prefLabel"), ("Fern", "fern-en", "literalForm"), ("Algae ", "algae", "label")],
)
def test_a_rename_changes_one_statement(plants, old, subject, predicate):
    renamed = edited(plants, e.Rename(by_label(plants)[old.strip()].id, "New"))
    assert difference(plants, renamed) == [{(subject, predicate, old)}, {(subject, predicate, "New")}]


def test_a_new_concept_is_said_as_the_file_says_the_others(plants):
    top = by_label(plants)["Plants"].id
    grown = edited(plants, e.SetKeyPattern("http://example.org/t/c{n:3}"), e.Add("Grass", top))
    said = [("type", "Concept"), ("inScheme", "scheme"), ("prefLabel", "Grass"), ("broader", "plants")]
    assert difference(plants, grown) == [set(), {("c001", *rest) for rest in said}]


def test_a_merged_concept_stays_as_a_forwarding_address(plants):
    moss, fern = by_label(plants)["Moss"], by_label(plants)["Fern"]
    merged = edited(plants, e.Merge(moss.id, fern.id))
    assert ("moss", "isReplacedBy", "fern") in difference(plants, merged)[1]
    assert diff(merged, reimported(merged, read_back(merged, "turtle"))) == []


def test_uris_come_from_ids_and_keys_but_never_from_labels():
    languages = edited(tree("C\nC++\nC#"), e.SetKey("C", "007"))
    assert "taxotui edit uri-base" in written(languages, "turtle")[1][-1]
    languages = edited(languages, e.SetUriBase("https://example.org/terms"))
    subjects = set(graph(exported(languages, "turtle")).subjects())
    assert len(subjects) == 4 and rdflib.URIRef("https://example.org/terms/007") in subjects
    assert set(graph(exported(edited(languages, e.Rename("C#", "D")), "turtle")).subjects()) == subjects


NESTED = """<?xml version="1.0" encoding="ISO-8859-2"?>
<!DOCTYPE rdf:RDF [<!ENTITY t "http://example.org/"> %s]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2004/02/skos/core#">
<s:Concept rdf:about="&t;a"><s:prefLabel>Łąka</s:prefLabel>
<s:narrower><s:Concept rdf:about="&t;b"><s:prefLabel>%s</s:prefLabel></s:Concept></s:narrower>
</s:Concept></rdf:RDF>"""


def test_rdf_xml_with_nesting_entities_and_its_own_encoding():
    assert outline(load("a.rdf", (NESTED % ("", "Mech")).encode("iso-8859-2"))) == ["Łąka", "  Mech"]


def test_xml_reads_no_other_file_and_does_not_explode():
    secret = saved("secret.txt", "hidden").resolve().as_uri()
    with pytest.raises(FileError) as caught:
        read("a.rdf", NESTED % (f'<!ENTITY x SYSTEM "{secret}">', "&x;"))
    assert "hidden" not in str(caught.value)
    laughs = "".join(f'<!ENTITY l{n + 1} "{f"&l{n};" * 10}">' for n in range(12))
    with pytest.raises(FileError, match="expands beyond"):
        read("a.rdf", NESTED % (f'<!ENTITY l0 "ha">{laughs}', "&l12;"))


def test_a_cycle_is_named():
    links = "".join(
        f':{a} a skos:Concept ; skos:prefLabel "{a}" ; skos:broader :{b} .' for a, b in ("ab", "bc", "ca")
    )
    with pytest.raises(FileError, match="a → b → c → a"):
        read("a.ttl", f'{PREFIXES} :root a skos:Concept ; skos:prefLabel "root" . {links}')


def test_owl_gives_its_named_classes():
    ontology = """:Pizza a owl:Class ; rdfs:subClassOf owl:Thing ; rdfs:label "pizza"@en ;
    rdfs:comment "Flat"@en .
    :Diavola a owl:Class ; rdfs:subClassOf :Pizza, [ a owl:Restriction ; owl:onProperty :has ] ."""
    document = read("a.owl", PREFIXES + ontology)
    taxonomy = load("a.owl", PREFIXES + ontology)
    assert (outline(taxonomy), by_label(taxonomy)["pizza"].definition) == (["pizza", "  Diavola"], "Flat")
    assert "Only the named classes" in document.notes[0]
    assert "skos:broader" in exported(taxonomy, "turtle")


def test_the_order_of_a_graph_reorders_nothing(plants):
    moved = edited(plants, e.Reorder(by_label(plants)["Moss"].id))
    shuffled = "\n".join(sorted(exported(plants, "ntriples").splitlines()))
    assert diff(moved, reimported(moved, read("a.nt", shuffled))) == []

"""OBO ontologies, in only: each [Term] is a concept, and `is_a` gives its parents."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import starmap

from obonet.read import parse_tag_line

from taxotui.models.taxonomy.concept import TEXT_FIELDS, Concept, Property, new_ids
from taxotui.models.taxonomy.fields import Field
from taxotui.models.taxonomy.reimport import Coverage
from taxotui.models.words import count
from taxotui.storage.formats.builder import by_label, check_sound, index_keys
from taxotui.storage.formats.document import Document
from taxotui.storage.formats.source import Source

Stanza = dict[str, list[str]]
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(.*)')
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}


def read(source: Source, format: str) -> Document:
    stanzas = list(_stanzas(source))
    terms = [(line, stanza) for line, kind, stanza in stanzas if kind == "[Term]"]
    lines = [line for line, _ in terms]
    for line, stanza in terms:
        if not any(stanza["id"]):
            raise source.error("this term has no id. Add one.", line)
    keys = [stanza.pop("id")[0] for _, stanza in terms]
    index_keys(source, keys, lines.__getitem__)
    ids = dict(zip(keys, new_ids(len(keys)), strict=True))
    concepts = by_label([_concept(key, stanza, ids) for key, (_, stanza) in zip(keys, terms, strict=True)])
    check_sound(source, concepts, lines.__getitem__)
    names = {value.name for concept in concepts for value in concept.properties}
    fields = {*map(Field, (*TEXT_FIELDS, "key")), *(Field("property", name) for name in names)}
    notes = []
    if outside := sum(bool(concept.values("is_a")) for concept in concepts):
        notes.append(
            f"Parents that are not in the file were kept as the property is_a ({count(outside, 'term')})."
        )
    if others := len(stanzas) - len(terms) - 1:
        notes.append(f"Only terms were read, and not {count(others, 'other stanza')}.")
    coverage = Coverage(frozenset(fields), all_parents=True, deprecation=True, order=False)
    return Document(format, concepts, coverage, {"file.obo": dict(stanzas[0][2])}, notes=notes)


def _stanzas(source: Source) -> Iterator[tuple[int, str, Stanza]]:
    """The header first. Each comes with its line and its kind."""
    start, kind, stanza = 1, "", defaultdict[str, list[str]](list)
    for number, line in enumerate(map(str.strip, source.text.split("\n")), 1):
        if line.startswith("["):
            yield start, kind, stanza
            start, kind, stanza = number, line.split()[0], defaultdict(list)
        elif line and not line.startswith("!"):
            try:
                clause = parse_tag_line(line)
            except ValueError:
                raise source.error("this is not “tag: value”. Correct it.", number) from None
            # Within quotes, “!” starts no comment.
            whole = line.partition(":")[2].strip()
            stanza[clause.tag].append(whole if whole.startswith('"') else clause.value or "")
    yield start, kind, stanza


def _plain(text: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text).strip()


def _concept(key: str, stanza: Stanza, ids: dict[str, str]) -> Concept:
    def first(tag: str) -> str:
        return _plain(stanza[tag].pop(0)) if stanza[tag] else ""

    def links(tag: str) -> tuple[str, ...]:
        found = tuple(dict.fromkeys(ids[other] for other in stanza[tag] if other in ids))
        stanza[tag] = [other for other in stanza[tag] if other not in ids]
        return found

    def quoted(tag: str, rest: str) -> list[str]:
        """What follows the quotes, such as sources, is kept as a property."""
        found = [(_QUOTED.match(value), value) for value in stanza.pop(tag, ())]
        stanza[rest] = [v if tag == "synonym" else m[2] for m, v in found if m and m[2] not in ("", "[]")]
        return [_plain(match[1] if match else value) for match, value in found]

    obsolete = first("is_obsolete") == "true"
    concept = Concept(
        ids[key],
        first("name") or key,
        links("is_a"),
        key=key,
        definition=" ".join(quoted("def", "def_source")),
        scope_note=first("comment"),
        synonyms=tuple(dict.fromkeys(filter(None, quoted("synonym", "synonym_details")))),
        deprecated=obsolete,
        replaced_by=links("replaced_by") if obsolete else (),
    )
    others = ((tag, value) for tag in sorted(stanza) for value in dict.fromkeys(stanza[tag]) if value)
    return concept._replace(properties=tuple(starmap(Property, others)))

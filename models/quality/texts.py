"""Checks of labels, synonyms, definitions and translations."""

import re
from collections import defaultdict
from collections.abc import Iterator

import pyarrow.compute as pc

from taxotui.models.quality.finding import Finding, Subject
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.edits import Rename, SetSynonyms
from taxotui.models.taxonomy.lookup import fold

# Joiners and direction marks are left alone, since some scripts need them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\xad\u200b\u2028-\u202e\u2066-\u2069\ufeff\ufffd]")
_SUSPECT = re.compile(rf"{_UNPRINTABLE.pattern}|^\s|\s$|\s\s")
_CATCH_ALL = re.compile(
    r"(all )?others?\b.*|misc(ellaneous)?\b.*|general|various|unknown|uncategori[sz]ed|unclassified|"
    r"unspecified|n/a|sonstige[sr]?|autres?|divers|otr[oa]s?|"
    r".*\b(not elsewhere classified|n\.e\.c\.?|(&|and) (other|more)s?)"
)


def unreadable_labels(subject: Subject) -> Iterator[Finding]:
    tree = subject.tree
    texts = {None: enumerate(tree.table["label"].to_pylist())}
    for language, found in (
        texts | {tag: tree.translated(tag, "label") for tag in subject.languages}
    ).items():
        for row, label in (pair for pair in found if _SUSPECT.search(pair[1])):
            id, tidy = tree.ids[row], " ".join(_UNPRINTABLE.sub("", " ".join(label.split())).split())
            fix = (Rename(id, tidy, language),), f"Rename it to “{tidy}”"
            if not tidy:
                yield Finding("blank-label", id, f"The label is {label!a}.")
            elif odd := _UNPRINTABLE.search(label):
                # What a replacement character stood for is lost, so dropping it would not mend the label.
                message = f"The label holds U+{ord(odd[0]):04X}."
                yield Finding("unprintable-label", id, message, *(((), "") if "\ufffd" in label else fix))
            else:
                yield Finding("untidy-label", id, "The label has stray spaces.", *fix)


def missing_texts(subject: Subject) -> Iterator[Finding]:
    tree, main = subject.tree, subject.tree.taxonomy.language or "the main language"
    having = {tag: {row for row, _ in tree.translated(tag, "label")} for tag in subject.languages}
    having = {tag: rows for tag, rows in having.items() if rows}
    for row, label in enumerate(tree.table["label"].to_pylist()):
        lacking = [tag for tag, rows in having.items() if row not in rows] if having else []
        if not label and len(lacking) == len(having):
            yield Finding("missing-label", tree.ids[row], "It has no label.")
        elif lacking or not label:
            names = ", ".join([main] * (not label) + lacking)
            yield Finding("missing-translation", tree.ids[row], f"It has no label in {names}.")
    undefined = tree.ids_where(pc.equal(tree.table["definition"], ""))
    if undefined and len(undefined) == len(tree.parents):
        yield Finding("missing-definition", ROOT, "No concept has a definition.")
    else:
        yield from (Finding("missing-definition", id, "It has no definition.") for id in undefined)
    for id, fields in subject.stale.items():
        if tree.taxonomy.in_tree(id) and not tree.taxonomy.is_deprecated(id):
            yield Finding("stale-translation", id, f"Older than the main text: {', '.join(fields)}.")


def clashing_synonyms(subject: Subject) -> Iterator[Finding]:
    tree = subject.tree
    owners: dict[str | None, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    concepts = {
        concept.id: concept for column in ("synonyms", "translations") for concept in subject.having(column)
    }
    for language in (None, *subject.languages) if concepts else ():
        for row, label in tree.translated(language, "label") if language else enumerate(subject.labels):
            owners[language][fold(label)].append(tree.ids[row])
    for id, concept in concepts.items():
        for wording in (concept.wording(None), *concept.translations):
            language = wording.language or None
            for synonym in wording.synonyms:
                if found := owners[language].get(fold(synonym)):
                    whose = "its own label" if id in found else "the label of another concept"
                    finding = Finding("synonym-is-label", id, f"The synonym “{synonym}” is {whose}.")
                    fix = SetSynonyms(id, tuple(s for s in wording.synonyms if s != synonym), language)
                    yield finding._replace(fix=(fix,), remedy="Drop the synonym") if id in found else finding


def catch_alls(subject: Subject) -> Iterator[Finding]:
    for id, label in zip(subject.tree.ids, subject.folded, strict=True):
        if _CATCH_ALL.fullmatch(label):
            yield Finding("catch-all", id, "It is named for what it is not.")

"""Find and replace across concepts' texts."""

import re
from collections.abc import Collection
from typing import NamedTuple

from taxotui.models.errors import EditError
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.edits import Edit, Rename, SetDefinition, SetScopeNote, SetSynonyms
from taxotui.models.taxonomy.taxonomy import Taxonomy


class Replacement(NamedTuple):
    concept_id: str
    field: str
    before: str
    after: str
    edit: Edit


def find_replacements(
    taxonomy: Taxonomy,
    find: str,
    replacement: str,
    *,
    fields: Collection[str] = ("label",),
    scope: str = ROOT,
    regex: bool = False,
    match_case: bool = False,
    language: str | None = None,
) -> list[Replacement]:
    """In tree order. Nothing is changed yet: the edits are there to preview, then apply."""
    if not find:
        raise EditError("Say what to find.")
    template = replacement if regex else replacement.replace("\\", "\\\\")
    try:
        pattern = re.compile(find if regex else re.escape(find), 0 if match_case else re.IGNORECASE)
        pattern.sub(template, "")
    except (re.error, IndexError) as error:
        raise EditError(f"The regular expression or its replacement is invalid: {error}.") from None

    def replaced(text: str) -> str:
        return pattern.sub(template, text).strip() if text and pattern.search(text) else text

    inside = None if scope == ROOT else {scope} | taxonomy.descendants(scope)
    translation = taxonomy.translation(language)
    if set(fields) == {"label"} and translation is None:
        matching = {id for id, label in taxonomy.labels() if pattern.search(label)}
        inside = matching if inside is None else inside & matching
    found = []
    for id, concept in taxonomy.many(
        id for _, id in taxonomy.walk() if inside is None or id in inside
    ).items():
        wording = concept.wording(translation)
        for field, setter in (("label", Rename), ("definition", SetDefinition), ("scope_note", SetScopeNote)):
            if field in fields and (after := replaced(before := getattr(wording, field))) != before:
                found.append(Replacement(id, field, before, after, setter(id, after, language)))
        if "synonyms" in fields and (synonyms := tuple(map(replaced, wording.synonyms))) != wording.synonyms:
            edit = SetSynonyms(id, synonyms, language)
            found.append(Replacement(id, "synonyms", "; ".join(wording.synonyms), "; ".join(synonyms), edit))
    return found

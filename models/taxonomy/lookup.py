"""Finding the one concept that a user means by a key, an id, a path or a label."""

import unicodedata
from collections.abc import Callable
from contextlib import suppress

from taxotui.models.errors import AmbiguousError, NotFoundError
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.taxonomy import Taxonomy

_LISTED = 8


def fold(text: str) -> str:
    """The form in which two spellings of one name compare equal."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def find_concept(taxonomy: Taxonomy, text: str, language: str | None = None) -> str:
    """Exact spellings win over loose ones, and concepts in the hierarchy over retired ones.

    What no concept is called in `language` is looked for in the main one.
    """
    text = text.strip()
    if text in taxonomy:
        return text
    if text.startswith("key:") and (keyed := taxonomy.with_key(text[4:])):
        return keyed
    if taxonomy.translation(language):
        labels = [(c.id, c.wording(language).label or c.name) for c in taxonomy]
    else:
        labels = [(id, label or taxonomy.label(id)) for id, label in taxonomy.labels()]
    retired: set[str] = set()
    for normalise in (str.strip, fold):
        wanted = normalise(text)
        found = {id for id, label in labels if normalise(label) == wanted}
        found |= _by_path(taxonomy, wanted, language, normalise)
        if keyed := taxonomy.with_key(text):
            found.add(keyed)
        if living := set(filter(taxonomy.in_tree, found)):
            return _only(taxonomy, text, living)
        retired = retired or found
    if retired:
        return _only(taxonomy, text, retired)
    if taxonomy.translation(language):
        with suppress(NotFoundError):
            return find_concept(taxonomy, text)
    names = [label for id, label in labels if taxonomy.in_tree(id)]
    raise NotFoundError(f"No concept is called “{text}”. {_hint(text.rpartition('>')[2], names)}")


def _hint(name: str, names: list[str]) -> str:
    from rapidfuzz import fuzz, process, utils

    near = process.extractOne(
        name, names, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=70
    )
    return f"Did you mean “{near[0]}”?" if near else "Give its key, id, label or path, such as “A > B”."


def _by_path(
    taxonomy: Taxonomy, path: str, language: str | None, normalise: Callable[[str], str]
) -> set[str]:
    """Matches whole labels from the top down, since a label may itself hold a `>`."""
    found = set()
    stack = [(ROOT, path), (ROOT, path.removeprefix(">").lstrip())] if ">" in path else []
    while stack:
        parent, rest = stack.pop()
        for child in taxonomy.children(parent):
            label = normalise(taxonomy.label(child, language))
            tail = rest.removeprefix(label).lstrip()
            if rest == label:
                found.add(child)
            elif rest.startswith(label) and tail.startswith(">"):
                stack.append((child, tail[1:].lstrip()))
    return found


def _only(taxonomy: Taxonomy, text: str, ids: set[str]) -> str:
    if len(ids) == 1:
        return next(iter(ids))
    matches = sorted(f"{taxonomy.path(id)} ({id})" for id in ids)
    more = f"; and {len(matches) - _LISTED:,} more" if len(matches) > _LISTED else ""
    raise AmbiguousError(
        f"“{text}” matches {len(ids):,} concepts: {'; '.join(matches[:_LISTED])}{more}. Give a path or an id."
    )

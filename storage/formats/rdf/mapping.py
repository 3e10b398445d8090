"""A crosswalk as SKOS mappings."""

from collections.abc import Iterable

from taxotui.models.taxonomy.crosswalk import Crossing
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.formats.rdf.syntax import serialise
from taxotui.storage.formats.rdf.terms import PREFIXES, SKOS, Triple
from taxotui.storage.formats.rdf.writing import uris_of


def mapping_text(old: Taxonomy, new: Taxonomy, crossings: Iterable[Crossing], format: str) -> str:
    """A concept that keeps its URI needs no mapping."""
    before, after = uris_of(old, old), uris_of(new, new)
    triples: list[Triple] = []
    for was, now, reason in crossings:
        if now is None or before[was] != after[now]:
            match = (
                "exactMatch"
                if was == now
                else "closeMatch"
                if reason in ("merged", "replaced")
                else "broadMatch"
            )
            triples += [(before[was], SKOS + match, after[now])] if now else []
            triples.append((before[was], SKOS + "changeNote", (reason, "@en")))
    return serialise(triples, format, PREFIXES)

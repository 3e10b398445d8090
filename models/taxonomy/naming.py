"""Keys for new concepts, from a pattern, and the URI of any concept."""

import re
import unicodedata
import uuid
from collections.abc import Iterable
from itertools import count
from urllib.parse import quote
from weakref import WeakKeyDictionary

from taxotui.models.errors import EditError
from taxotui.models.taxonomy.columns import Columns
from taxotui.models.taxonomy.concept import ROOT, Concept
from taxotui.models.taxonomy.taxonomy import Taxonomy

KEY_PATTERN, URI_BASE = "key_pattern", "uri_base"
"""The attributes that hold them."""
DEFAULT_BASE = "urn:taxotui:"
_SLOT = re.compile(r"\{(n(?::\d{1,2})?|id|uuid|slug|parent)\}")
_URI = re.compile(r"(?:[a-z][\w+.-]*://|urn:|tag:|info:)[^\s<>\"{}|\\^`\x00-\x20]*", re.IGNORECASE)
_HIGHEST: WeakKeyDictionary[Columns, dict[str, int]] = WeakKeyDictionary()


def is_uri(text: str) -> bool:
    return bool(_URI.fullmatch(text))


def slug(label: str) -> str:
    letters = unicodedata.normalize("NFKD", label.casefold().replace("&", " and "))
    words = re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f'’]", "", letters))
    return unicodedata.normalize("NFC", "-".join(words))


def uri_of(concept: Concept, base: str | None) -> str:
    """Its key if that is a URI. Labels play no part, so a rename never changes it."""
    if concept.key and is_uri(concept.key):
        return concept.key
    return (base or DEFAULT_BASE) + quote((base and concept.key) or concept.id, safe="")


def check_pattern(pattern: str) -> None:
    slots = {slot.partition(":")[0] for slot in _SLOT.findall(pattern)}
    if set("{}") & set(_SLOT.sub("", pattern)) or not slots - {"parent"}:
        raise EditError(
            f"“{pattern}” is not a key pattern. "
            "Use {n}, {n:4}, {slug}, {id} or {uuid}, and perhaps {parent}."
        )


def next_key(taxonomy: Taxonomy, id: str, label: str, parent: str) -> str | None:
    """Never one that a concept has, or that a retired one had."""
    if not (pattern := taxonomy.attributes.get(KEY_PATTERN)):
        return None
    above = "" if parent == ROOT else taxonomy[parent].key or ""
    values = {
        "id": id,
        "uuid": str(uuid.uuid5(uuid.NAMESPACE_OID, id)),
        "slug": slug(label) or id,
        "parent": above,
    }
    # At the top level, “{parent}.{n}” gives “7”.
    pattern = pattern if above else re.sub(r"\{parent\}[-./:_]?", "", pattern)
    parts = _SLOT.split(pattern)
    numbered = "".join(
        re.escape(values.get(part, part) if odd else part) if not odd or part in values else r"(\d{1,18})"
        for part, odd in zip(parts, (number % 2 for number in count()), strict=False)
    )
    number = _highest(taxonomy, numbered) + 1 if "{n" in pattern else 0
    key = _SLOT.sub(
        lambda m: values.get(m[1], str(number).zfill(int(m[1][2:] or 0) if m[1][0] == "n" else 0)), pattern
    )
    return next(k for k in (key if n == 1 else f"{key}-{n}" for n in count(1)) if not taxonomy.with_key(k))


def _highest(taxonomy: Taxonomy, numbered: str) -> int:
    def among(keys: Iterable[str]) -> int:
        return max((int(match[1]) for match in map(re.compile(numbered).fullmatch, keys) if match), default=0)

    stored = _HIGHEST.setdefault(taxonomy.base, {})
    if numbered not in stored:
        stored[numbered] = among(taxonomy.base.id_by_key)
    return max(stored[numbered], among(c.key for c in taxonomy.overlay.values() if c and c.key))

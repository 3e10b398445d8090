"""What the names of a table's columns mean."""

import re
from collections.abc import Sequence

from taxotui.models.taxonomy.concept import TEXT_FIELDS

OWN_ID, STAMP, ORDER = "taxotui_id", "taxotui_stamp", "taxotui_order"
PROPERTY_PREFIX = "property:"

# Where a table has several names for one role, the earliest here has it.
_NAMES = {
    "key": "id key code uniqueid identifier conceptid categoryid termid nodeid taxid categorycode uri iri "
    "concepturi notation gid slug",
    "parents": "parent parents parentid parentids parentkey parentkeys parentcode parentcodes parenturi "
    "parentcategoryid parenttaxid parentslug broader broaderid broaderuri broaderterm bt isa subclassof pid "
    "parentcategory parentname parentlabel parentterm",
    "label": "label preflabel preferredlabel name title term preferredterm categoryname concept category",
    "definition": "definition description desc gloss",
    "scope_note": "scopenote scopenotes sn",
    "synonyms": "synonyms synonym altlabel altlabels alternativelabels aliases alias usedfor uf",
    "related": "related relatedids relatedterms rt",
    "deprecated": "deprecated obsolete isdeprecated isobsolete",
    "replaced_by": "replacedby",
    OWN_ID: "taxotuiid",
    STAMP: "taxotuistamp",
    ORDER: "taxotuiorder",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_RANKS = {name: rank for rank, name in enumerate(_ROLES)}
_NUMBERED_LEVEL = re.compile(r"(?:category)?(?:level|lvl|tier|cat|category|l)(\d{1,6})(?:name|label)?")
_SUBCATEGORY = re.compile(r"((?:sub)*)category")
_TAGGED = re.compile(r"(.+?)\s*@\s*([A-Za-z]{2,8})((?:-[A-Za-z0-9]{1,8})*)")


def squash(name: str) -> str:
    """The form in which `Parent ID`, `parent_id` and `parentId` compare equal."""
    return re.sub(r"""[\s_\-"']+""", "", name.casefold())


def role_of(name: str) -> tuple[str, str | None] | None:
    """A concept's field, or one of taxotui's own columns, with the language if the name gives one."""
    if tagged := _TAGGED.fullmatch(name):
        role = _ROLES.get(squash(tagged[1]))
        # Tags are kept as written, unless the whole header was put in capitals.
        tag = tagged[2] if tagged[1].islower() else tagged[2].lower()
        return (role, tag + tagged[3]) if role and role in TEXT_FIELDS else None
    role = _ROLES.get(squash(name).removeprefix("skos:"))
    return (role, None) if role else None


def rank_of(name: str) -> int:
    return _RANKS.get(squash(name), len(_RANKS))


def level_of(name: str) -> int | None:
    if numbered := _NUMBERED_LEVEL.fullmatch(squash(name)):
        return int(numbered[1])
    nested = _SUBCATEGORY.fullmatch(squash(name))
    return nested[1].count("sub") if nested else None


def level_columns(header: Sequence[str]) -> list[int]:
    """From the top down. A lone column must be called the first level to count as one."""
    levels = sorted(
        (level, column) for column, name in enumerate(header) if (level := level_of(name)) is not None
    )
    if len(levels) == 1 and (levels[0][0] > 1 or not _NUMBERED_LEVEL.fullmatch(squash(header[levels[0][1]]))):
        return []
    return [column for _, column in levels]


def is_about_a_text(name: str) -> bool:
    """Whether the column shows that each row is a labelled text rather than a concept."""
    return squash(name) in ("text", "split")


def is_known(name: str) -> bool:
    return role_of(name) is not None or level_of(name) is not None

"""What the names of a table's columns mean."""

import re
from collections.abc import Sequence

from taxotui.models.taxonomy.concept import TEXT_FIELDS

OWN_ID, STAMP, ORDER = "taxotui_id", "taxotui_stamp", "taxotui_order"
PROPERTY_PREFIX = "property:"

# Where a table has several names for one role, the earliest here has it.
_NAMES = {
    "key": "id key code uniqueid identifier conceptid categoryid termid nodeid taxid categorycode uri iri "
    "concepturi notation gid slug childid childkey childcode",
    "parents": "parent parents parentid parentids parentkey parentkeys parentcode parentcodes parenturi "
    "parentcategoryid parenttaxid parentslug broader broaderid broaderuri broaderterm bt isa subclassof pid "
    "parentcategory parentname parentlabel parentterm hypernym superclass",
    "label": "label preflabel preferredlabel name title term preferredterm categoryname concept category "
    "childname childlabel",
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
_ABOVE_CATEGORY = (
    "department dept division sector segment domain family group section area aisle "
    "maincategory supercategory topcategory categorygroup productgroup"
)
_TAGGED = re.compile(r"(.+?)\s*@\s*([A-Za-z]{2,8})((?:-[A-Za-z0-9]{1,8})*)")
_LANGUAGES = (
    "ar bg cs da de el en es et fi fr he hi hr hu it ja ko lt lv nb nl pl pt ro ru sk sl sv th tr uk vi zh"
)
_SUFFIXED = re.compile(rf"(.+?)[\s_.:(\[-]+({_LANGUAGES.replace(' ', '|')})[)\]]?", re.IGNORECASE)
_CHILD = ("child", "childterm", "childcategory", "narrower", "narrowerterm", "hyponym", "subclass")
_PATH = ("path", "fullpath", "categorypath", "breadcrumb", "breadcrumbs", "hierarchy", "fullname", "lineage")
# What a longer name may end in, as in “2022 NAICS Code”.
_LAST_WORDS = {"key": ("code", "id"), "label": ("title", "name", "label")}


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
    if role := _ROLES.get(squash(name).removeprefix("skos:")):
        return role, None
    suffixed = _SUFFIXED.fullmatch(name)
    role = suffixed and _ROLES.get(squash(suffixed[1]))
    return (role, suffixed[2].lower()) if suffixed and role and role in TEXT_FIELDS else None


def hints_at(role: str, name: str) -> bool:
    """Whether a name that has no role of its own ends as this role's names do."""
    words = re.findall(r"[^\W_]+", name.casefold())
    return len(words) > 1 and words[-1] in _LAST_WORDS[role] and "parent" not in words and not is_known(name)


def is_child(name: str) -> bool:
    return squash(name) in _CHILD


def is_path(name: str) -> bool:
    return squash(name) in _PATH


def is_depth(name: str) -> bool:
    return squash(name) in ("level", "depth", "indent")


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
    if len(levels) == 1 and (levels[0][0] > 1 or not is_numbered_level(header[levels[0][1]])):
        return []
    return [column for _, column in levels]


def is_numbered_level(name: str) -> bool:
    return bool(_NUMBERED_LEVEL.fullmatch(squash(name)))


def is_above_category(name: str) -> bool:
    return squash(name) in _ABOVE_CATEGORY.split()


def is_about_a_text(name: str) -> bool:
    """Whether the column shows that each row is a labelled text rather than a concept."""
    return squash(name) in ("text", "split")


def is_known(name: str) -> bool:
    return role_of(name) is not None or level_of(name) is not None or is_child(name) or is_path(name)

"""The text that every part of a refinement shares: the task, and the user's limits on it."""

import json
from collections.abc import Iterator

from taxotui.models.llm.taxmorph.errors import RefinementError
from taxotui.models.llm.taxmorph.options import METHOD_KINDS, Options
from taxotui.models.llm.taxmorph.prompting.listing import Listing, quote
from taxotui.models.llm.taxmorph.rules import Rules
from taxotui.models.llm.template_files import Templates
from taxotui.models.words import count

_MOST_REJECTIONS = 100
_CHANGES = {
    "operations": {
        "renamed": "rename: give the concept the label in value.",
        "moved": "move: put the concept under target.",
        "added": (
            "add: create a group with the label in value, under target. Give it an id of your own, such as "
            "n1, and move existing concepts under that id; a group that stays empty is thrown away."
        ),
        "merged": "merge: fold the concept into target, which means the same and takes over its children.",
        "split": "split: give a concept that mixes distinct things two or more new children, named in parts.",
    },
    "paths": {
        "renamed": "Rename a concept on any level.",
        "moved": "Put a concept under a parent that suits it better.",
        "added": "Insert a new level that groups related concepts.",
        "merged": "Merge concepts that mean the same, by giving them one and the same new path.",
    },
}


def allowed_kinds(options: Options) -> list[str]:
    offered = METHOD_KINDS[options.method]
    # A new parent is filled by moves, so it is no use without them.
    kinds = [k for k in offered if k in options.kinds and (k != "added" or "moved" in options.kinds)]
    if not kinds:
        raise RefinementError(
            f"The method “{options.method}” makes none of the allowed kinds of change. "
            f"Allow one of {', '.join(kind for kind in offered if kind != 'added')}."
        )
    return kinds


def instructions(rules: Rules, listing: Listing, templates: Templates) -> str:
    method, separator = rules.options.method, listing.separator
    changes = _CHANGES.get(method, {})
    stays = separator.join(("Music", "Strings", "Cellos"))
    example = {stays: stays, separator.join(("Music", "Strings", "Vlns")): stays.replace("Cellos", "Violins")}
    return templates.fill(
        method,
        changes="\n".join(f"- {changes[kind]}" for kind in allowed_kinds(rules.options) if kind in changes),
        rules="".join(f"\n{paragraph}\n" for paragraph in _limits(rules, listing)),
        separator=quote(separator),
        example=json.dumps(example),
    )


def _limits(rules: Rules, listing: Listing) -> Iterator[str]:
    options, outline = rules.options, rules.outline
    reshaping = options.method != "definitions"
    if outline.scope:
        path = quote(outline.taxonomy.path(outline.scope, outline.language, listing.separator))
        limit = " It stays where it is, and everything in it stays inside it." if reshaping else ""
        yield f"You are given only the branch {path}.{limit}"
    if options.locked_levels and reshaping:
        yield (
            f"The top {count(options.locked_levels, 'level')} of the whole taxonomy must stay the same: "
            "change no concept there, and put none there."
        )
    if rules.locked and options.method == "operations":
        yield (
            'Do not rename, move, split or merge away a concept that is marked "locked", nor merge away its '
            "parent. It may still be a target, and its children may change."
        )
    if options.method == "paths" and (locked := [id for id in options.locked if id in outline]):
        yield "These concepts must keep their label and their parent:\n" + "\n".join(
            map(listing.heading, locked)
        )
    if outline.language:
        yield f"Write labels and definitions in the language with the tag {outline.language}."
    if rejections := list(dict.fromkeys(options.rejections))[-_MOST_REJECTIONS:]:
        yield "The owner has turned these down before. Do not suggest them again:\n" + "\n".join(
            map(quote, rejections)
        )
    if options.evidence:
        yield (
            "Checks and a classifier found the following. Weigh it; not all of it needs a change:\n"
            + "\n".join(map(quote, options.evidence))
        )
    if options.instructions.strip():
        yield f"The owner adds:\n{options.instructions.strip()}"

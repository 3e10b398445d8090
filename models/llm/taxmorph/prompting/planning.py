"""The requests of a refinement: one if the taxonomy fits, else one for each run of subtrees."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from taxotui.models.llm.providers.records import Request
from taxotui.models.llm.providers.tokens import count_tokens, input_tokens
from taxotui.models.llm.taxmorph.errors import RefinementError
from taxotui.models.llm.taxmorph.options import Options
from taxotui.models.llm.taxmorph.prompting.cutting import Cutter
from taxotui.models.llm.taxmorph.prompting.instructions import instructions
from taxotui.models.llm.taxmorph.prompting.listing import Listing, PathListing, TreeListing
from taxotui.models.llm.taxmorph.prompting.schemas import reply_schema
from taxotui.models.llm.taxmorph.rules import Rules
from taxotui.models.llm.template_files import Templates
from taxotui.models.taxonomy.taxonomy import Taxonomy

_USUAL_CONTEXT = 128_000
_LONGEST_OVERVIEW = 6_000
_SMALLEST_PART = 100
# Token counts are estimates, a reply's length is a guess, and thinking counts towards its limit.
_PROMPT_SHARE = 0.8
_REPLY_SHARE = 0.6


@dataclass(frozen=True)
class Budget:
    """A model's limits in tokens, as its profile gives them."""

    max_output_tokens: int = 16_000
    context_tokens: int | None = None


@dataclass(frozen=True)
class Part:
    number: int
    title: str
    prefix: str
    """The same in all the parts of a plan, so that a provider can cache it."""
    prompt: str
    schema: Mapping[str, Any] | None
    expected_output_tokens: int
    concept_ids: tuple[str, ...]
    """The concepts that this part, and no other, asks about."""

    @property
    def request(self) -> Request:
        return Request(self.prompt, self.prefix, self.schema, self.expected_output_tokens)


def plan(
    taxonomy: Taxonomy, options: Options, templates: Templates | None = None, budget: Budget | None = None
) -> list[Part]:
    """The same arguments always give the same parts."""
    planner, budget = _Planner(taxonomy, options, templates), budget or Budget()
    context = budget.context_tokens or _USUAL_CONTEXT
    longest_reply = min(budget.max_output_tokens, context // 2)
    reply_room = int(longest_reply * _REPLY_SHARE)
    prompt_room = int((context - longest_reply) * _PROMPT_SHARE) - planner.fixed_tokens()
    if prompt_room < 3 * _SMALLEST_PART or reply_room < _SMALLEST_PART:
        raise RefinementError(
            f"A context of {context:,} tokens with replies of {longest_reply:,} leaves no room for concepts. "
            "Raise context_tokens or max_output_tokens in the profile, or shorten the instructions."
        )
    cutter = planner.cutter
    if sum(cutter.reply_tokens.values()) <= reply_room and len(cutter.cut(prompt_room, reply_room)) == 1:
        return [planner.whole()]
    overview = cutter.overview(min(prompt_room // 4, _LONGEST_OVERVIEW))
    shared = planner.templates.fill("outline", concepts=overview or "(It has no branches.)")
    sections = cutter.cut(prompt_room - count_tokens(shared), reply_room)
    prefix = f"{planner.task}\n\n{shared}"
    return [
        planner.part(number, f"part {number} of {len(sections)}", prefix, ids)
        for number, ids in enumerate(sections, 1)
    ]


def whole_prompt(taxonomy: Taxonomy, options: Options, templates: Templates | None = None) -> str:
    """One text to paste into a chat, however long it is."""
    return _Planner(taxonomy, options, templates).whole().request.text


class _Planner:
    def __init__(self, taxonomy: Taxonomy, options: Options, templates: Templates | None) -> None:
        rules = Rules(taxonomy, options)
        if not rules.outline.ids:
            raise RefinementError("The taxonomy has no concepts to refine. Add or import some first.")
        self.listing: Listing = PathListing(rules) if options.method == "paths" else TreeListing(rules)
        if not self.listing.lines:
            raise RefinementError("Every concept here has a definition or is locked. Choose another scope.")
        self.templates = templates or Templates.load()
        self.task = instructions(rules, self.listing, self.templates)
        self.schema = reply_schema(options)
        self.cutter = Cutter(self.listing)

    def fixed_tokens(self) -> int:
        return input_tokens(self.part(1, "part 1000 of 1000", self.task, []).request)

    def whole(self) -> Part:
        return self.part(1, "the taxonomy", self.task, list(self.listing.lines))

    def part(self, number: int, title: str, prefix: str, ids: list[str]) -> Part:
        prompt = self.templates.fill("part", title=title, concepts=self.listing.text(ids))
        expected = sum(self.cutter.reply_tokens[id] for id in ids)
        return Part(number, title, prefix, prompt, self.schema, expected, tuple(ids))

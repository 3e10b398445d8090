"""Divides a listing into parts that fit, keeping subtrees whole wherever they can be."""

from collections import Counter

from taxotui.models.llm.providers.tokens import count_tokens
from taxotui.models.llm.taxmorph.prompting.listing import Listing


class Cutter:
    def __init__(self, listing: Listing) -> None:
        self.listing, self.outline = listing, listing.outline
        self.prompt_tokens = {id: count_tokens(line) + 1 for id, line in listing.lines.items()}
        self.reply_tokens = {id: listing.reply_tokens(id) for id in listing.lines}
        self._sizes = self._totals(dict.fromkeys(self.outline.ids, 1))

    def overview(self, tokens: int) -> str:
        """The largest branches that fit. A parent is larger than its child, so none lacks its parent."""
        lines = {}
        for id in sorted(self.outline.ids, key=lambda id: -self._sizes[id]):
            line = self.listing.heading(id)
            tokens -= count_tokens(line) + 1
            if tokens < 0 or id not in self.outline.inner:
                break
            lines[id] = line
        return "\n".join(lines[id] for id in self.outline.ids if id in lines)

    def cut(self, prompt_room: int, reply_room: int) -> list[list[str]]:
        """The listed ids of each part. A concept that fits in no part gets one to itself."""
        ids, lines = self.outline.ids, self.listing.lines
        context = {
            id: count_tokens(self.listing.context(id)) + 1 for id in self.outline.inner if id in self.outline
        }
        replies = self._totals(self.reply_tokens)
        # An ancestor that is not asked about takes up a line too, above those that are.
        prompts = self._totals({id: context[id] for id in context if replies[id]} | self.prompt_tokens)
        above: Counter[str] = Counter()
        for id, parent in self.outline.parents.items():
            above[id] = above[parent] + context.get(parent, 0)
        parts: list[list[str]] = []
        at = prompt_left = reply_left = 0
        while at < len(ids):
            id = ids[at]
            prompt, reply, size = prompts[id], replies[id], self._sizes[id]
            if above[id] + prompt > prompt_room or reply > reply_room:
                prompt, reply, size = (
                    self.prompt_tokens.get(id) or context.get(id, 0),
                    self.reply_tokens.get(id, 0),
                    1,
                )
            listed = [other for other in ids[at : at + size] if other in lines]
            at += size
            if listed and (prompt > prompt_left or reply > reply_left):
                parts.append([])
                prompt_left, reply_left = prompt_room - above[id], reply_room
            prompt_left, reply_left = prompt_left - prompt, reply_left - reply
            if listed:
                parts[-1] += listed
        return parts

    def _totals(self, own: dict[str, int]) -> Counter[str]:
        """By subtree."""
        totals = Counter(own)
        for id, parent in reversed(self.outline.parents.items()):
            totals[parent] += totals[id]
        return totals

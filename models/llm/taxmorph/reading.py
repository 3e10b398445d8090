"""From a model's replies to proposals."""

from collections.abc import Sequence

from taxotui.models.llm.taxmorph.definitions import read_definitions
from taxotui.models.llm.taxmorph.operations import read_operations
from taxotui.models.llm.taxmorph.options import Options
from taxotui.models.llm.taxmorph.paths.path_map import read_paths
from taxotui.models.llm.taxmorph.proposal import Proposal
from taxotui.models.llm.taxmorph.reply import read_reply
from taxotui.models.llm.taxmorph.rules import Rules
from taxotui.models.llm.taxmorph.settlement import settle
from taxotui.models.llm.taxmorph.wish import Wish
from taxotui.models.taxonomy.taxonomy import Taxonomy


def propose(taxonomy: Taxonomy, options: Options, replies: str | Sequence[str]) -> list[Proposal]:
    """From one reply, or from those to all the parts of a plan, in order. Raises ReplyError."""
    texts = [replies] if isinstance(replies, str) else replies
    read = [
        read_reply(text, f"The reply to part {number} of {len(texts)}" if len(texts) > 1 else "The reply")
        for number, text in enumerate(texts, 1)
    ]
    rules = Rules(taxonomy, options)
    wishes: list[Wish] = []
    if any(reply.paths for reply in read):
        wishes += read_paths(rules, read)
    if any(reply.operations for reply in read):
        wishes += read_operations(rules.outline, read)
    if any(reply.definitions for reply in read):
        wishes += read_definitions(rules.outline, read)
    return settle(rules, wishes)

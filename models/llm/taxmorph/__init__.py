"""TaxMorph: a language model refines a taxonomy, and a person reviews its proposals.

`plan` or `whole_prompt` asks, `propose` reads the replies, and `apply_proposals` carries out those that
were accepted. Names load on first use, so that `Proposal`, `Options` and the review logic need no Arrow.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from taxotui.models.llm.taxmorph.application import apply_proposals as apply_proposals
    from taxotui.models.llm.taxmorph.counts import count_changes as count_changes
    from taxotui.models.llm.taxmorph.editing import edit_proposal as edit_proposal
    from taxotui.models.llm.taxmorph.errors import RefinementError as RefinementError
    from taxotui.models.llm.taxmorph.errors import ReplyError as ReplyError
    from taxotui.models.llm.taxmorph.options import METHODS as METHODS
    from taxotui.models.llm.taxmorph.options import Options as Options
    from taxotui.models.llm.taxmorph.prompting.planning import Budget as Budget
    from taxotui.models.llm.taxmorph.prompting.planning import plan as plan
    from taxotui.models.llm.taxmorph.prompting.planning import whole_prompt as whole_prompt
    from taxotui.models.llm.taxmorph.proposal import KINDS as KINDS
    from taxotui.models.llm.taxmorph.proposal import Proposal as Proposal
    from taxotui.models.llm.taxmorph.reading import propose as propose
    from taxotui.models.llm.taxmorph.reply import read_reply as read_reply
    from taxotui.models.llm.taxmorph.review import agreement as agreement
    from taxotui.models.llm.taxmorph.review import under as under
    from taxotui.models.llm.taxmorph.review import with_dependents as with_dependents
    from taxotui.models.llm.taxmorph.review import with_needs as with_needs

_EXPORTS = {
    "application": ("apply_proposals",),
    "counts": ("count_changes",),
    "editing": ("edit_proposal",),
    "errors": ("RefinementError", "ReplyError"),
    "options": ("METHODS", "Options"),
    "prompting.planning": ("Budget", "plan", "whole_prompt"),
    "proposal": ("KINDS", "Proposal"),
    "reading": ("propose",),
    "reply": ("read_reply",),
    "review": ("agreement", "under", "with_dependents", "with_needs"),
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:
    __all__ = [name for names in _EXPORTS.values() for name in names]

    def __getattr__(name: str) -> Any:
        for module, names in _EXPORTS.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

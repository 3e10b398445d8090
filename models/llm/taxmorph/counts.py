"""The counts of the TaxMorph paper's Table 3, taken by concept instead of by path length."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from taxotui.models.llm.taxmorph.options import Options
from taxotui.models.llm.taxmorph.outline import Outline
from taxotui.models.llm.taxmorph.proposal import Proposal
from taxotui.models.taxonomy.taxonomy import Taxonomy


class Counts(NamedTuple):
    invalid: int = 0
    renamed: int = 0
    rearranged: int = 0
    generated: int = 0
    merged: int = 0
    unchanged: int = 0
    """The concepts in scope that no valid proposal is about. The paper's counts end here."""
    split: int = 0
    defined: int = 0
    near_misses: int = 0
    """These are also counted under their kinds."""


def count_changes(taxonomy: Taxonomy, options: Options, proposals: Sequence[Proposal]) -> Counts:
    valid = [proposal for proposal in proposals if proposal.valid]
    kinds = Counter(proposal.kind for proposal in valid)
    changed = {proposal.concept_id for proposal in valid}
    return Counts(
        invalid=len(proposals) - len(valid),
        renamed=kinds["renamed"],
        rearranged=kinds["moved"],
        generated=kinds["added"],
        merged=kinds["merged"],
        unchanged=sum(id not in changed for id in Outline(taxonomy, options.scope).ids),
        split=kinds["split"],
        defined=kinds["updated"],
        near_misses=sum(proposal.near_miss for proposal in valid),
    )

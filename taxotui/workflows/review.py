"""A refinement under review: its proposals, what has been decided, and what a decision entails."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from taxotui.models.errors import NotFoundError, WorkspaceError
from taxotui.models.llm import taxmorph
from taxotui.models.llm.taxmorph import Options, Proposal
from taxotui.models.taxonomy.edits import apply_edits
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.proposals import ACCEPTED, PENDING, REJECTED, Item

_TABLE_3 = ("invalid", "renamed", "rearranged", "generated", "merged", "unchanged")


class Listed(NamedTuple):
    number: int
    status: str
    model: str
    branch: str
    base_version: int
    result_version: int | None
    sample_of: int | None
    counts: Mapping[str, int]

    @property
    def is_waiting(self) -> bool:
        return self.status not in ("applied", "closed")

    @property
    def tally(self) -> str:
        """The paper's six counts, and ours where there are any."""
        shown = [name for name, number in self.counts.items() if name in _TABLE_3 or number]
        return ", ".join(f"{self.counts[name]:,} {name.replace('_', ' ')}" for name in shown)


@dataclass(frozen=True)
class Review:
    about: Listed
    options: Options
    base: Taxonomy
    items: Sequence[Item]
    head: int
    """Its branch's latest version, which may have moved on from the base."""
    samples: int
    agreeing: Mapping[str, int]
    """By signature, how many of the samples propose it."""

    @cached_property
    def proposals(self) -> list[Proposal]:
        return [item.proposal for item in self.items]

    def numbers(self, decision: str) -> set[int]:
        return {item.proposal.number for item in self.items if item.decision == decision}

    @property
    def ready(self) -> set[int]:
        """Accepted, and not committed yet."""
        return {item.proposal.number for item in self.items if item.decision == ACCEPTED and item.is_open}

    def select(
        self, decision: str, *, kind: str | None = None, under: str | None = None, agreed: bool = False
    ) -> set[int]:
        """The undecided proposals that meet all the conditions, to be given `decision` unseen.

        Near misses are never accepted so: they rest on a guess that a person has to confirm.
        """
        inside = taxmorph.under(self.base, self.proposals, under) if under else None
        return {
            p.number
            for p, so_far, *_ in self.items
            if so_far == PENDING
            and not (p.near_miss and decision == ACCEPTED)
            and kind in (None, p.kind)
            and (inside is None or p.number in inside)
            and (not agreed or self.agreeing.get(p.signature) == self.samples)
        }

    def base_with_groups(self) -> Taxonomy:
        """All that a proposal can be pointed at: the base, and the new parents that are proposed."""
        additions = sorted(
            (p for p in self.proposals if p.kind == "added" and p.valid), key=lambda p: len(p.path)
        )
        return apply_edits(self.base, [replace(p.edits[0], before=None) for p in additions])[0]  # type: ignore[call-arg]

    def decided(self, numbers: Iterable[int], decision: str) -> "Review":
        """With this decision for these, and for the proposals that go with them."""
        wanted, proposals = set(numbers), self.proposals
        known = {item.proposal.number: item for item in self.items}
        for number in sorted(wanted):
            if number not in known:
                raise NotFoundError(f"Refinement {self.about.number} has no proposal {number}.")
            if not (item := known[number]).is_open:
                why = (
                    f"is in v{item.version} already."
                    if item.version
                    else f"is {item.decision}. {item.cause or ''}"
                )
                raise WorkspaceError(f"Proposal {number} {why}".rstrip())
        accepted, rejected = self.numbers(ACCEPTED), self.numbers(REJECTED)
        if decision == ACCEPTED:
            wanted = taxmorph.with_needs(proposals, accepted | wanted, rejected)
        elif decision == REJECTED:
            wanted = taxmorph.with_dependents(proposals, rejected | wanted)
        else:
            needs = taxmorph.with_needs(proposals, wanted, rejected) & rejected
            wanted |= (taxmorph.with_dependents(proposals, wanted) & accepted) | needs
        changing = {
            number for number in wanted if known[number].is_open and known[number].decision != decision
        }
        items = [Item(i.proposal, decision) if i.proposal.number in changing else i for i in self.items]
        return replace(self, items=items)

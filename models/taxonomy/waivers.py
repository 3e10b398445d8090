"""Findings that the owner has accepted. Waivers are versioned, as attributes of the taxonomy."""

from collections.abc import Iterator
from dataclasses import dataclass

from taxotui.models.errors import EditError
from taxotui.models.quality.catalogue import CHECKS
from taxotui.models.taxonomy.change import Change
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.editing import Edit, clean, living
from taxotui.models.taxonomy.taxonomy import Scratch, Taxonomy

PREFIX = "waiver."


@dataclass(frozen=True)
class Waive(Edit):
    """It holds until the concept is renamed, since it was given for the concept as it then was."""

    check: str
    concept: str
    reason: str | None = ""
    """None takes the waiver back."""

    def apply(self, scratch: Scratch) -> str:
        if self.check not in CHECKS:
            raise EditError(f"There is no check “{self.check}”. See `taxotui check --list`.")
        label = "" if self.concept == ROOT else living(scratch, self.concept).name
        waiver = None if self.reason is None else {"label": label, "reason": clean(self.reason)}
        scratch.set_attribute(f"{PREFIX}{self.check}.{self.concept}", waiver)
        whom = f"“{label}”" if label else "the taxonomy"
        return f"{'Waive' if waiver else 'Stop waiving'} {self.check} for {whom}"


def waivers(taxonomy: Taxonomy) -> dict[tuple[str, str], str]:
    """The reasons, by check and concept."""
    return {
        (check, id): waiver["reason"]
        for name, waiver in taxonomy.attributes.items()
        if name.startswith(PREFIX)
        for _, check, id in [name.split(".", 2)]
        if id == ROOT or (id in taxonomy and taxonomy.label(id) == waiver["label"])
    }


def waiver_changes(old: Taxonomy, new: Taxonomy) -> Iterator[Change]:
    for name in sorted(
        name for name in old.attributes.keys() | new.attributes.keys() if name.startswith(PREFIX)
    ):
        if (was := old.attributes.get(name)) != (now := new.attributes.get(name)):
            _, check, id = name.split(".", 2)
            before, after = (waiver and (waiver["reason"] or "waived") for waiver in (was, now))
            path = new.path(id) if id in new else ""
            yield Change(
                "updated", id or None, (now or was or {})["label"], path, before, after, f"waiver of {check}"
            )

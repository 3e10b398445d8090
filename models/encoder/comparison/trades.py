"""What merged labels give up, and which errors vanish with them."""

from collections.abc import Sequence

from taxotui.models.encoder.comparison.common import CommonLabels
from taxotui.models.encoder.comparison.report import Side, Trade

_SIDES: tuple[Side, Side] = ("a", "b")


def finer_labels(common: CommonLabels, side: int) -> list[str]:
    """The common labels within which this version draws more distinctions than the other."""
    mine, theirs = (
        {id: sum(not label.deprecated for label in group) for id, group in common.members[which].items()}
        for which in (side, 1 - side)
    )
    return [id for id in mine if 0 < theirs.get(id, 0) < mine[id]]


def trades(
    common: CommonLabels, side: int, truth: Sequence[Sequence[str]], said: Sequence[Sequence[str]]
) -> list[Trade]:
    """From the true and the predicted labels in one version's own concepts."""
    found = []
    for id in finer_labels(common, side):
        parts = {label.id: label.path for label in common.members[side][id]}
        inside = [
            (parts.keys() & true, parts.keys() & given) for true, given in zip(truth, said, strict=True)
        ]
        found.append(
            Trade(
                merged_in=_SIDES[1 - side],
                into=common.members[1 - side][id][0].path,
                distinctions=list(parts.values()),
                texts=sum(bool(true) for true, _ in inside),
                errors_removed=sum(bool(true and given and true != given) for true, given in inside),
            )
        )
    return sorted(found, key=lambda trade: (-trade.errors_removed, -trade.texts))

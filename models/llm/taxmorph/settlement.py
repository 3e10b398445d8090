"""Turns wishes into proposals that can all be accepted together; the others get their cause."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from taxotui.models.llm.taxmorph.description import describe
from taxotui.models.llm.taxmorph.execution import carry_out
from taxotui.models.llm.taxmorph.needs import Needs
from taxotui.models.llm.taxmorph.proposal import Proposal
from taxotui.models.llm.taxmorph.rules import Rules
from taxotui.models.llm.taxmorph.wish import Wish
from taxotui.models.taxonomy import edits
from taxotui.models.taxonomy.lookup import fold


def settle(rules: Rules, asked: Iterable[Wish]) -> list[Proposal]:
    wishes = _without_repeats(asked)
    for number, wish in enumerate(wishes, 1):
        wish.number = number
        wish.cause = wish.cause or objection(rules, wish)
    _refuse_clashes(wishes)
    needs = Needs(rules.taxonomy, wishes)
    for wish in wishes:
        if not wish.cause:
            wish.needs = needs.of(wish)
    # A label or a definition stands or falls alone, so only the changes of shape are tried out.
    trial = [wish for wish in wishes if not wish.cause and wish.kind not in ("renamed", "updated")]
    result, failures = carry_out(rules.taxonomy, trial)
    for number, cause in failures.items():
        wishes[number - 1].cause = cause
    _pass_on_doubt([wish for wish in trial if not wish.cause])
    return describe(rules.outline, result, wishes)


def objection(rules: Rules, wish: Wish) -> str | None:
    """What speaks against one change, whatever else is proposed."""
    if cause := rules.objection(wish):
        return cause
    if isinstance(edit := wish.edits[0], edits.Split):
        taxonomy = rules.taxonomy
        children = {fold(taxonomy.label(id, edit.language)) for id in taxonomy.children(edit.concept)}
        for label in edit.labels:
            if fold(label) in children:
                return f"It has a child called “{label}” already."
    return None


def _without_repeats(wishes: Iterable[Wish]) -> list[Wish]:
    kept: dict[object, Wish] = {}
    for index, wish in enumerate(wishes):
        edit = wish.edits[0] if wish.edits else index
        same = kept.setdefault((edit.concept, edit.labels) if isinstance(edit, edits.Split) else edit, wish)
        same.match_score = max(same.match_score, wish.match_score)
    return list(kept.values())


def _refuse_clashes(wishes: Sequence[Wish]) -> None:
    """Of changes to one concept, a certain one beats a near miss, a merge the rest, and then the first."""
    rivals = defaultdict(list)
    for wish in wishes:
        if not wish.cause:
            rivals[wish.concept_id].append(wish)
    for group in rivals.values():
        if len(group) == 1:
            continue
        winners: dict[str, Wish] = {}
        for wish in sorted(group, key=lambda wish: (wish.match_score < 1, wish.kind != "merged")):
            winner = winners.get(wish.kind) or winners.get("merged")
            if winner := winner or (next(iter(winners.values()), None) if wish.kind == "merged" else None):
                wish.cause = f"It clashes with proposal {winner.number}, by which it is {winner.kind}."
            else:
                winners[wish.kind] = wish


def _pass_on_doubt(wishes: Sequence[Wish]) -> None:
    """What needs a near miss is one too, and so is a new parent with nothing but near misses under it."""
    numbered = {wish.number: wish for wish in wishes}
    contents = defaultdict(list)
    for wish in wishes:
        contents[wish.target_id].append(wish)
    changed = any(wish.match_score < 1 for wish in wishes)
    while changed:
        changed = False
        for wish in wishes:
            scores = [numbered[need].match_score for need in wish.needs]
            if wish.kind == "added":
                scores.append(max((other.match_score for other in contents[wish.concept_id]), default=1.0))
            if wish.match_score == 1 and min(scores, default=1) < 1:
                wish.match_score, changed = min(scores), True

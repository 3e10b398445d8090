"""Reading the model's answer. It is matched as text, and never run."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.lookup import fold

_CALL = re.compile(
    r"^(?P<term>[^\n]*?)\.\s*add_parent\(\s*(?:parent\s*=\s*)?(?P<parent>[^\n]*?)\s*\)[\s;`.]*?(?:#(?P<why>[^\n]*))?$",
    re.MULTILINE,
)
_PLAIN = re.compile(r"^\W*parent\W*:\**(?P<parent>[^\n]+)", re.IGNORECASE | re.MULTILINE)
_REASON = re.compile(r"^\s*(?:#|\W*reason\W*:\**)\s*([^\n]+)", re.IGNORECASE | re.MULTILINE)


class Answer(NamedTuple):
    parent: str | None
    """An id; ROOT if the model says that nothing fits; None if it named no concept."""
    said: str
    reason: str = ""


def read_answer(
    reply: str, name: str, shown: Mapping[str, str], labels: Iterable[tuple[str, str]] = ()
) -> Answer:
    """`name` is the term's, and `shown` gives ids by name. Any other label counts if it is unique."""
    calls = list(_CALL.finditer(reply))
    # Models like to repeat the demonstrations first.
    own = [call for call in calls if _loosely(call["term"]) in (_loosely(name), "new entity")]
    found = next(reversed(own or calls or list(_PLAIN.finditer(reply))), None)
    said = (found["parent"] if found else reply.strip().partition("\n")[0]).strip()
    reasons = _REASON.findall(reply[found.end() :] if found else "") or _REASON.findall(reply)[-1:]
    reason = ((found and found.groupdict().get("why")) or " ".join(reasons)).strip()
    if said in shown:
        return Answer(shown[said], said, reason)
    wanted = _loosely(said)
    ids = {id for other, id in shown.items() if _loosely(other) == wanted}
    if not ids and wanted == "none":
        return Answer(ROOT, said, reason)
    ids = ids or {id for id, label in labels if _loosely(label) == wanted}
    return Answer(ids.pop() if len(ids) == 1 and wanted else None, said[:200], reason)


def calls_by_term(reply: str) -> dict[str, str]:
    """From a reply about several terms, each one's line, by its name."""
    return {call["term"].strip(" \t`"): call[0] for call in _CALL.finditer(reply)}


def _loosely(name: str) -> str:
    return fold(name.strip(" \t\"'`*.").replace("_", " "))

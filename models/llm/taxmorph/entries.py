"""One entry of a list of operations or definitions, and the concepts that its short ids stand for."""

from collections import defaultdict
from typing import Any

from rapidfuzz.distance import Levenshtein

from taxotui.models.llm.taxmorph.outline import Outline
from taxotui.models.llm.taxmorph.reply import Pairs, as_text
from taxotui.models.llm.taxmorph.wish import BEST_GUESS, NEAR_ENOUGH, Wish
from taxotui.models.taxonomy.lookup import fold


class EntryError(Exception):
    """Why one entry is invalid. The rest of the reply is still read."""


class Entry:
    def __init__(self, item: Any) -> None:
        self._item = item
        self.fields: dict[str, Any] = dict(item) if isinstance(item, Pairs) else {}
        self.match_score = 1.0
        self.reason = self.text("reason")

    def check(self) -> None:
        if not isinstance(self._item, Pairs):
            raise EntryError("The entry is not a JSON object.")
        for name, value in self._item:
            if self.fields[name] is not value and self.fields[name] != value:
                raise EntryError(f"The entry gives “{name}” twice, with different values.")

    def text(self, name: str) -> str:
        """Empty if the field is missing, or holds something other than text or a whole number."""
        value = self.fields.get(name)
        return str(value).strip() if type(value) in (str, int) else ""

    def required(self, name: str) -> str:
        if not (text := self.text(name)):
            raise EntryError(f"The entry has no “{name}”.")
        return text

    def refused(self, cause: object) -> Wish:
        before = self.text("label") or self.text("id") or as_text(self.fields or self._item)[:200]
        after = next(filter(None, map(self.text, ("value", "definition", "target_label", "target"))), None)
        return Wish.refused(before, after, str(cause), self.reason)


class Directory:
    """Short ids are only positions, so the label that an entry repeats is checked against them."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.ids = {short: id for id, short in outline.short_ids.items()}
        self.new_labels: dict[str, list[str]] = defaultdict(list)
        """By short id: a reply may call a concept by the name that it has just given it."""

    def concept(self, entry: Entry, id_field: str = "id", label_field: str = "label") -> str:
        short = entry.required(id_field)
        if short not in self.ids:
            raise EntryError(f"No concept in the prompt has the id {short}.")
        id, said = self.ids[short], entry.text(label_field)
        label = self.outline.labels[id].strip()
        if not said or said == label or said in self.new_labels.get(short, ()):
            return id
        score = min(Levenshtein.normalized_similarity(fold(said), fold(label)), BEST_GUESS)
        if score < NEAR_ENOUGH:
            raise EntryError(
                f"The id {short} stands for “{label}”, not “{said}”. "
                "The model mixed them up, or its prompt came from another version or scope."
            )
        entry.match_score = min(entry.match_score, score)
        entry.reason = f"{entry.reason} The reply says “{said}” for “{label}”.".lstrip()
        return id

"""Puts settled wishes into words, and signs them."""

from collections.abc import Sequence
from functools import cache
from hashlib import blake2b

from taxotui.models.llm.taxmorph.outline import Outline
from taxotui.models.llm.taxmorph.proposal import Proposal
from taxotui.models.llm.taxmorph.wish import Wish
from taxotui.models.taxonomy import edits
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.lookup import fold
from taxotui.models.taxonomy.taxonomy import PATH_SEPARATOR, Taxonomy


def describe(outline: Outline, result: Taxonomy, wishes: Sequence[Wish]) -> list[Proposal]:
    """`result` is the taxonomy with every valid wish carried out."""
    describer = _Describer(outline, result, wishes)
    return [describer.proposal(wish) for wish in wishes]


class _Describer:
    def __init__(self, outline: Outline, result: Taxonomy, wishes: Sequence[Wish]) -> None:
        self.outline, self.result = outline, result
        wanted = [(wish, edit) for wish in wishes for edit in wish.edits]
        self.additions = {edit.id: edit for _, edit in wanted if isinstance(edit, edits.Add)}
        self.new_labels = {id: edit.label for id, edit in self.additions.items()} | {
            edit.concept: edit.label for w, edit in wanted if isinstance(edit, edits.Rename) and not w.cause
        }
        self.old_path, self.new_path = cache(self._old_path), cache(self._new_path)

    def proposal(self, wish: Wish) -> Proposal:
        before: str | None
        if wish.concept_id is None:
            before, after = wish.quote
            label = path = before
        else:
            label, path = self._place(wish.concept_id)
            before, after = self._difference(wish.edits[0], label)
        return Proposal(
            number=wish.number,
            kind=wish.kind,
            concept_id=wish.concept_id,
            label=label,
            path=path,
            before=before,
            after=after,
            reason=wish.reason,
            match_score=wish.match_score,
            target_id=wish.target_id,
            edits=wish.edits,
            needs=wish.needs,
            signature=self._signature(wish),
            cause=wish.cause,
        )

    def _place(self, id: str) -> tuple[str, str]:
        if id in self.additions:
            return self.additions[id].label, self.new_path(id)
        label, above = self._old_label(id), self.old_path(self.outline.taxonomy.parent(id))
        return label, above + PATH_SEPARATOR + label if above else label

    def _difference(self, edit: edits.Edit, label: str) -> tuple[str | None, str | None]:
        match edit:
            case edits.Rename():
                return label, edit.label
            case edits.Move():
                return self.old_path(edit.leaving or ROOT) or None, self.new_path(edit.parent) or None
            case edits.Merge():
                return label, self.new_path(edit.into)
            case edits.Split():
                return label, "; ".join(edit.labels)
            case edits.SetDefinition():
                return self.outline.wording(edit.concept).definition or None, edit.text
        return None, label

    def _signature(self, wish: Wish) -> str:
        facts = [wish.kind, *self._identity(wish.concept_id or ROOT), *self._identity(wish.target_id or ROOT)]
        match wish.edits:
            case (edits.Rename(label=text, language=language),):
                facts += [language or "", text]
            case (edits.SetDefinition(text=text, language=language),):
                facts += [language or "", fold(text)]
            case (edits.Split(labels=labels),):
                facts += sorted(map(fold, labels))
            case ():
                facts += [wish.quote[0], wish.quote[1] or ""]
        return blake2b("\0".join(facts).encode(), digest_size=10).hexdigest()

    def _identity(self, id: str) -> list[str]:
        """A new concept is known by its labels up to the nearest one that exists."""
        labels = []
        while id in self.additions:
            labels.append(fold(self.additions[id].label))
            id = self.additions[id].parent
        return [*labels, id]

    def _old_label(self, id: str) -> str:
        return self.outline.labels.get(id) or self.outline.taxonomy.label(id, self.outline.language)

    def _old_path(self, id: str) -> str:
        return PATH_SEPARATOR.join(map(self._old_label, self.outline.taxonomy.lineage(id)))

    def _new_path(self, id: str) -> str:
        labels = []
        while id != ROOT:
            if self.result.in_tree(id):
                labels.append(self.new_labels.get(id) or self._old_label(id))
                id = self.result.parent(id)
            elif id in self.additions:
                labels.append(self.additions[id].label)
                id = self.additions[id].parent
            else:
                id = self.result[id].replaced_by[0]
        return PATH_SEPARATOR.join(reversed(labels))

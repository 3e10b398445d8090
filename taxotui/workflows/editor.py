"""Editing a draft: changes show at once in memory, and `save` puts them on disk."""

import secrets
import threading
from collections.abc import Callable, Sequence

from taxotui.models.errors import EditError
from taxotui.models.taxonomy.draft import Draft, Step
from taxotui.models.taxonomy.editing import Edit
from taxotui.storage.drafts import write_draft
from taxotui.workflows.project import Project

Action = Callable[[Draft], Draft]


class Editor:
    """One thread may edit while another saves. If someone else wrote meanwhile, unsaved edits are
    replayed on top of their work, and so checked again.
    """

    def __init__(self, project: Project) -> None:
        self.project = project
        self._state = threading.Lock()
        self._disk = threading.Lock()
        self._unsaved: list[Action] = []
        with project.workspace.read() as tx:
            branch = project.branch(tx)
            self.draft = self._stored = project.draft(tx, branch)
            self._revision = branch.revision

    @property
    def unsaved(self) -> int:
        return len(self._unsaved)

    def edit(self, *edits: Edit, description: str | None = None) -> Step | None:
        """Applies the edits as one step, which is returned unless they change nothing."""
        token = secrets.token_hex(8)
        before, after = self._act(lambda draft: draft.edited(edits, token, description))
        return None if after is before else after.last_step

    def undo(self) -> Step:
        step = self.draft.last_step
        self._act(lambda draft: _if_same(step, draft.last_step, "undone", draft).undone())
        return step

    def undo_all(self) -> list[Step]:
        return [self.undo() for _ in range(max(1, self.draft.done))]

    def redo(self) -> Step:
        step = self.draft.next_step
        self._act(lambda draft: _if_same(step, draft.next_step, "redone", draft).redone())
        return step

    def save(self) -> list[EditError]:
        """Says which edits no longer fitted. If it raises, all stay unsaved, and it can be called again."""
        with self._disk:
            with self._state:
                actions, draft = list(self._unsaved), self.draft
            if not actions:
                return []
            refused: list[EditError] = []
            with self.project.workspace.write() as tx:
                branch, stored = self.project.branch(tx, draft.branch), self._stored
                if moved_on := branch.revision != self._revision:
                    stored = self.project.draft(tx, branch)
                    draft = _replay(stored, actions, refused)
                write_draft(tx, branch, stored, draft)
            with self._state:
                del self._unsaved[: len(actions)]
                self._stored, self._revision = draft, branch.revision
                if moved_on:
                    self.draft = _replay(draft, self._unsaved, refused)
            return refused

    def refresh(self) -> bool:
        """Takes in what others wrote, and says if there was anything. With unsaved edits, `save` does."""
        with self._disk:
            with self.project.workspace.read() as tx:
                branch = self.project.branch(tx)
                revision = branch.revision
                if revision == self._revision:
                    return False
                draft = self.project.draft(tx, branch)
            with self._state:
                if not self._unsaved:
                    self.draft = self._stored = draft
                    self._revision = revision
                return not self._unsaved

    def _act(self, action: Action) -> tuple[Draft, Draft]:
        with self._state:
            before = self.draft
            self.draft = action(before)
            if self.draft is not before:
                self._unsaved.append(action)
            return before, self.draft


def _if_same(meant: Step, found: Step, verb: str, draft: Draft) -> Draft:
    if meant.token != found.token:
        raise EditError(f"The draft was changed elsewhere, so this was not {verb}: {meant.description}.")
    return draft


def _replay(draft: Draft, actions: Sequence[Action], refused: list[EditError]) -> Draft:
    for action in actions:
        try:
            draft = action(draft)
        except EditError as error:
            refused.append(error)
    return draft

"""Recording what was sent to a language model. A call that was paid for is never dropped."""

import threading
from contextlib import suppress
from typing import Any

from taxotui.models.errors import BusyError
from taxotui.models.llm.providers.profile import Profile
from taxotui.models.llm.providers.records import Call
from taxotui.storage.rows import CallRow
from taxotui.workflows.project import Project

_KEPT = ("model", "prompt", "reply", "input_tokens", "output_tokens", "cached_tokens", "cost_usd", "seconds")


class CallLog:
    """While the workspace is locked, calls wait in memory."""

    def __init__(self, project: Project, profile: Profile) -> None:
        self._project, self._host = project, profile.host
        self._unsaved: list[CallRow] = []
        self.numbers: list[int] = []
        """Of the calls that are stored."""

    def add(self, call: Call, outcome: str, part: int, refinement: int | None = None) -> None:
        fields: dict[str, Any] = {name: getattr(call, name) for name in _KEPT} | {"refinement": refinement}
        self._unsaved.append(
            CallRow(taxonomy_id=self._project.id, part=part, host=self._host, outcome=outcome, **fields)
        )
        with suppress(BusyError):
            self._store()

    def finish(self, cancel: threading.Event | None) -> None:
        """Waits for the workspace, unless the user gives up."""
        while self._unsaved and not (cancel and cancel.is_set()):
            with suppress(BusyError):
                self._store()
        if self._unsaved:
            self._store()

    def _store(self) -> None:
        with self._project.workspace.write() as tx:
            for row in self._unsaved:
                row.number = tx.next_number(CallRow, self._project.id)
                tx.add(row)
        self.numbers += (row.number for row in self._unsaved)
        self._unsaved.clear()

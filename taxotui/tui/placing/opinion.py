"""A language model's opinion on the term that is being typed. It never holds up the screen."""

import asyncio
import threading
from collections.abc import Callable

from taxotui.models.errors import TaxotuiError
from taxotui.models.llm.codetaxo.options import Options
from taxotui.models.llm.codetaxo.prompt import Question, question
from taxotui.models.llm.codetaxo.reply import Answer
from taxotui.models.llm.template_files import Templates
from taxotui.models.placement.records import Term
from taxotui.tui.app import Workbench
from taxotui.tui.dialogs.questions import Confirm
from taxotui.tui.placing.ranking import Placing
from taxotui.workflows.consulting import Consultant

_PAUSE_SECONDS = 0.8


def _question(app: Workbench, placing: Placing, term: Term) -> Question:
    return question(placing.current(), term, Options(), Templates.load(app.config.llm.templates))


async def ask_consent(app: Workbench, placing: Placing) -> bool:
    """Once for each taxonomy that is opened. False if the user backs out."""
    if placing.has_asked or (name := app.config.llm.offered) is None:
        return True
    try:
        consultant = Consultant.of(app.desk.project, app.config.llm, name)
        notice = await asyncio.to_thread(lambda: consultant.notice([_question(app, placing, Term("term"))]))
    except TaxotuiError as error:
        app.tell(f"Placing offline. {error}", "warn")
        return True
    about = "\n".join(
        [*notice, "A request goes whenever you pause in typing a term, until the app is closed."]
    )
    choice = await app.ask(Confirm("Ask the model too?", about, {"enter": "send", "o": "offline only"}))
    placing.has_asked, placing.consultant = choice is not None, consultant if choice == "enter" else None
    return placing.has_asked


class Opinion:
    def __init__(
        self, app: Workbench, placing: Placing, show: Callable[[str, Answer | None], object]
    ) -> None:
        """`show` is given a line for the user, and the answer once there is one."""
        self._app, self._placing, self._show = app, placing, show
        self._cancel = threading.Event()

    def cancel(self) -> None:
        self._cancel.set()

    def request(self, term: Term) -> None:
        self.cancel()
        self._show("", None)
        if self._placing.consultant and term.label:
            self._cancel = threading.Event()
            self._app.run_worker(self._ask(self._placing.consultant, term, self._cancel), group="background")

    async def _ask(self, consultant: Consultant, term: Term, cancel: threading.Event) -> None:
        def ask() -> Answer | None:
            asked = _question(self._app, self._placing, term)
            return consultant.ask(self._placing.current().taxonomy, [asked], cancel=cancel)[0]

        await asyncio.sleep(_PAUSE_SECONDS)
        if cancel.is_set():
            return
        self._show(f"Asking {consultant.profile.model}…", None)
        try:
            answer = await asyncio.to_thread(ask)
            line = (answer and answer.reason) or consultant.problem or ""
        except TaxotuiError as error:
            answer, line = None, str(error)
        if answer and answer.parent is None:
            line, answer = f"The model named “{answer.said}”, which is no concept.", None
        if not cancel.is_set():
            self._show(line, answer)

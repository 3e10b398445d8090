"""Asking a language model where terms belong."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from taxotui.config import LlmConfig
from taxotui.models.llm.codetaxo.prompt import Question
from taxotui.models.llm.codetaxo.reply import Answer, read_answer
from taxotui.models.llm.providers import prices
from taxotui.models.llm.providers.batch import Progress, run_batch
from taxotui.models.llm.providers.keys import read_key
from taxotui.models.llm.providers.profile import Profile
from taxotui.models.llm.providers.records import Call
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.rows import CallRow
from taxotui.workflows.calls import CallLog
from taxotui.workflows.planning import choose_profile, sending_notice
from taxotui.workflows.project import Project


@dataclass
class Consultant:
    """The spending cap holds over all that one of these is asked."""

    project: Project
    profile: Profile
    cap_usd: float
    spent_usd: float = 0.0
    problem: str | None = None
    """Why the last questions were not all answered."""
    calls: list[int] = field(default_factory=list)
    """The numbers of the calls that its answers rest on."""
    _one_at_a_time: threading.Lock = field(default_factory=threading.Lock)

    @staticmethod
    def of(project: Project, config: LlmConfig, name: str | None) -> "Consultant":
        profile = config.profiles[choose_profile(config, name)]
        read_key(profile)
        return Consultant(project, profile, config.spending_cap_usd)

    def notice(self, questions: Sequence[Question]) -> list[str]:
        estimate = prices.estimate(self.profile, [question.request for question in questions])
        return sending_notice(
            "each term, with the labels and definitions of concepts near it,", estimate, self.cap_usd
        )

    def ask(
        self, taxonomy: Taxonomy, questions: Sequence[Question],
        on_progress: Callable[[Progress], object] | None = None, cancel: threading.Event | None = None,
    ) -> list[Answer | None]:  # fmt: skip
        """None where no whole reply came. An answer that names no concept is asked for once more."""
        answers: list[Answer | None] = [None] * len(questions)
        with self._one_at_a_time:
            self.problem, asked = None, dict(enumerate(questions))
            for _ in range(2):
                for place, reply in self._replies(asked, on_progress, cancel).items():
                    question = questions[place]
                    answers[place] = read_answer(
                        reply, question.name, question.shown, taxonomy.labels_in_use()
                    )
                unknown = [place for place, answer in enumerate(answers) if answer and answer.parent is None]
                asked = {} if self.problem else {place: questions[place].repeated() for place in unknown}
        return answers

    def _replies(
        self, asked: dict[int, Question],
        on_progress: Callable[[Progress], object] | None, cancel: threading.Event | None,
    ) -> dict[int, str]:  # fmt: skip
        """What the same model has answered before is not paid for again."""
        if not asked:
            return {}
        with self.project.workspace.read() as tx:
            rows = tx.rows(
                CallRow,
                taxonomy_id=self.project.id,
                refinement=None,
                outcome="complete",
                host=self.profile.host,
            )
        known = {row.prompt: row for row in rows if row.model == self.profile.model}
        reused = {place: known[q.request.text] for place, q in asked.items() if q.request.text in known}
        replies = {place: row.reply for place, row in reused.items()}
        places, log = [place for place in asked if place not in replies], CallLog(self.project, self.profile)

        def keep(index: int, call: Call) -> None:
            log.add(call, call.ending, places[index] + 1)
            if call.ok:
                replies[places[index]] = call.reply
            elif not self.problem:
                self.problem = str(call.error)

        done = run_batch(
            self.profile, [asked[place].request for place in places], on_call=keep, on_progress=on_progress,
            cancel=cancel, cap_usd=self.cap_usd, spent_usd=self.spent_usd,
        )  # fmt: skip
        self.spent_usd, self.problem = done.spent_usd, str(done.stopped) if done.stopped else self.problem
        log.finish(cancel)
        self.calls += [*(row.number for row in reused.values()), *log.numbers]
        return replies

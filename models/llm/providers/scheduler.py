"""Decides which request of a batch starts next, and collects those that have ended."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass

from taxotui.models.llm.providers import errors
from taxotui.models.llm.providers.budget import Budget
from taxotui.models.llm.providers.connection import Connection
from taxotui.models.llm.providers.exchange import CHARACTERS_PER_TOKEN, Exchange, room_for_reply
from taxotui.models.llm.providers.keys import Key
from taxotui.models.llm.providers.profile import Profile
from taxotui.models.llm.providers.records import Call, Request


@dataclass(frozen=True)
class Progress:
    """`ended` includes `failed`. `output_tokens` includes an estimate for replies still arriving."""

    total: int
    ended: int
    failed: int
    running: int
    output_tokens: int
    spent_usd: float


class Scheduler:
    def __init__(
        self,
        profile: Profile,
        key: Key,
        requests: Sequence[Request],
        budget: Budget,
        on_call: Callable[[int, Call], object] | None,
    ) -> None:
        self.calls: dict[int, Call] = {}
        self.stopped: errors.LlmError | None = None
        self._profile, self._key, self._requests = profile, key, requests
        self._budget, self._on_call = budget, on_call
        self._waiting = deque(range(len(requests)))
        self._running: dict[Future[None], tuple[int, Exchange]] = {}
        self._cached_instructions = {""}
        self._tally: Counter[str] = Counter()

    @property
    def busy(self) -> bool:
        return bool(self._running or (self._waiting and self.stopped is None))

    def start_next(self, connection: Connection) -> bool:
        """Starts or turns down one request; False if none can go yet."""
        if self.stopped or len(self._running) >= self._profile.concurrency:
            return False
        # One that has ended unseen may yet stop the batch.
        if any(future.done() for future in self._running) or (index := self._next_ready()) is None:
            return False
        request = self._requests[index]
        try:
            room = room_for_reply(self._profile, request)
            limit = self._budget.reserve(index, request, room)
        except errors.SpendingCapError as error:
            self.stopped = error
            return False
        except errors.PromptTooLongError as error:
            self._waiting.remove(index)
            self._end(index, Exchange(self._profile, request, self._key).record(error))
            return True
        if limit is None:
            return False
        self._waiting.remove(index)
        exchange = Exchange(self._profile, request, self._key, limit, limited_by_cap=limit < room)
        self._running[connection.start(exchange)] = index, exchange
        return True

    def collect(self, seconds: float) -> None:
        """Waits at most this long for a request to end."""
        wait(self._running, seconds, FIRST_COMPLETED)
        for future, (index, exchange) in list(self._running.items()):
            done = future.done()
            if exchange.transcript.generating:
                self._cached_instructions.add(exchange.request.instructions)
            if done:
                del self._running[future]
                self._end(index, exchange.record(errors.RunCancelledError() if future.cancelled() else None))

    def cancel(self) -> None:
        hung_up = [future.cancel() for future in self._running]
        if self.stopped is None and (self._waiting or any(hung_up)):
            self.stopped = errors.RunCancelledError()
        self.collect(0)

    def progress(self) -> Progress:
        arriving = sum(exchange.transcript.characters for _, exchange in self._running.values())
        return Progress(
            total=len(self._requests),
            ended=len(self.calls),
            failed=self._tally["failed"],
            running=len(self._running),
            output_tokens=self._tally["output_tokens"] + arriving // CHARACTERS_PER_TOKEN,
            spent_usd=self._budget.spent_usd,
        )

    def _next_ready(self) -> int | None:
        """A prefix is in the cache only once a reply to it has begun; until then its other users wait."""
        in_use = {exchange.request.instructions for _, exchange in self._running.values()}
        warming = in_use - self._cached_instructions
        return next((i for i in self._waiting if self._requests[i].instructions not in warming), None)

    def _end(self, index: int, call: Call) -> None:
        self.calls[index] = call
        self._tally.update(failed=int(not call.ok), output_tokens=call.output_tokens)
        overspent = self._budget.settle(index, call.cost_usd)
        fatal = call.error if call.error and call.error.stops_batch else None
        self.stopped = overspent or self.stopped or fatal
        if self._on_call is not None:
            self._on_call(index, call)

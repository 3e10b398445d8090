import asyncio
import signal
import threading
from collections.abc import Callable

import pytest

from taxotui.models.llm.providers import errors
from taxotui.models.llm.providers.batch import Batch, Progress, run_batch
from taxotui.models.llm.providers.profile import Provider
from taxotui.models.llm.providers.records import Call
from tests.llm.asking import QUESTION, numbered, whole_replies
from tests.llm.server import Answer, Failure, LlmServer, Received, Reply, Silence


def endings(batch: Batch) -> list[str | None]:
    return [call.ending if call else None for call in batch.calls]


def when(
    condition: Callable[[Progress], object], action: Callable[[], object]
) -> Callable[[Progress], object]:
    return lambda progress: condition(progress) and action()


def test_concurrency_is_used_and_bounded(server: LlmServer, provider: Provider) -> None:
    three_at_once = threading.Barrier(3, timeout=30)
    stored: list[int] = []
    unstored: list[int] = []

    def respond(received: Received) -> str:
        unstored.append(len(server.requests) - len(stored))
        three_at_once.wait()
        return received.prompt

    server.respond = respond
    profile = server.profile(provider, concurrency=3)
    batch = run_batch(profile, numbered(9), on_call=lambda index, _: stored.append(index))
    assert whole_replies(batch) == list("012345678")
    assert (max(unstored), sorted(stored)) == (3, list(range(9)))


def test_requests_that_share_a_prefix_wait_until_its_first_reply_has_begun(
    server: LlmServer, provider: Provider
) -> None:
    rest_arrived = threading.Event()
    overtaken: list[bool] = []

    def respond(received: Received) -> Answer:
        if received.prompt == "0":
            overtaken.append(server.wait_for_requests(2, seconds=0.2))
        if len(server.requests) == 3:
            rest_arrived.set()
        return Reply("ok", hold=rest_arrived)

    server.respond = respond
    batch = run_batch(server.profile(provider, timeout_seconds=30), numbered(3, "Shared outline"))
    assert (whole_replies(batch), overtaken) == (["ok"] * 3, [False])


def test_one_requests_own_trouble_does_not_stop_the_others(server: LlmServer, provider: Provider) -> None:
    server.script(Failure(413), Reply("a", end="length"), Reply("no", end="refusal"), "whole")
    batch = run_batch(server.profile(provider, concurrency=1), numbered(4, "Shared outline"))
    assert (endings(batch), batch.stopped) == (["prompt_too_long", "cut_off", "refusal", "complete"], None)
    with pytest.raises(errors.PromptTooLongError):
        whole_replies(batch)


def test_a_fatal_error_starts_no_more_but_keeps_what_is_in_flight(
    server: LlmServer, provider: Provider
) -> None:
    failed = threading.Event()

    def respond(received: Received) -> Answer:
        server.wait_for_requests(2)
        return Failure(401) if received.prompt == "1" else Reply("Paid for", hold=failed)

    server.respond = respond
    batch = run_batch(server.profile(provider, concurrency=2), numbered(4), on_call=lambda *_: failed.set())
    assert endings(batch) == ["complete", "bad_key", None, None]
    assert isinstance(batch.stopped, errors.ApiKeyError)


def test_progress_shows_a_reply_arriving_on_the_callers_thread(server: LlmServer, provider: Provider) -> None:
    seen_arriving = threading.Event()
    reports: list[Progress] = []
    threads: set[threading.Thread] = set()

    def report(progress: Progress) -> None:
        reports.append(progress)
        threads.add(threading.current_thread())
        if progress.running and progress.output_tokens:
            seen_arriving.set()

    server.script(Reply("word " * 4_000, hold=seen_arriving))
    batch = run_batch(server.profile(provider), [QUESTION], on_progress=report)
    assert (endings(batch), threads) == (["complete"], {threading.current_thread()})
    assert reports[-1] == Progress(total=1, ended=1, failed=0, running=0, output_tokens=5_001, spent_usd=0)
    assert len(reports) < 1_250 // 2, "the stream has 1,250 events"


def test_cancelling_keeps_the_partial_reply(server: LlmServer, provider: Provider) -> None:
    cancel = threading.Event()
    stored: dict[int, Call] = {}
    server.script("Done", Reply("Half of it", hold=threading.Event()))
    batch = run_batch(
        server.profile(provider, concurrency=1, input_price=1, output_price=1),
        numbered(3),
        on_call=stored.__setitem__,
        on_progress=when(lambda progress: progress.output_tokens > 2, cancel.set),
        cancel=cancel,
    )
    assert endings(batch) == ["complete", "cancelled", None]
    assert isinstance(batch.stopped, errors.RunCancelledError)
    assert stored[1].reply == "Half of it" and stored[1].cost_usd and stored[1].tokens_estimated


@pytest.mark.parametrize("answer", [Silence(), Failure(429, headers={"retry-after": "50"})])
def test_cancelling_ends_the_wait_for_a_first_byte_or_a_retry(
    server: LlmServer, provider: Provider, answer: Answer
) -> None:
    cancel = threading.Event()

    def respond(_: Received) -> Answer:
        threading.Timer(0.1, cancel.set).start()
        return answer

    server.respond = respond
    batch = run_batch(server.profile(provider), [QUESTION], cancel=cancel)
    assert (endings(batch), len(server.requests)) == (["cancelled"], 1)


def test_a_batch_cancelled_beforehand_sends_nothing(server: LlmServer) -> None:
    cancel = threading.Event()
    cancel.set()
    batch = run_batch(server.profile(), numbered(2), cancel=cancel)
    assert (endings(batch), server.requests) == ([None, None], [])
    with pytest.raises(errors.RunCancelledError):
        whole_replies(batch)


def test_ctrl_c_cancels_without_breaking_off_a_callback(server: LlmServer) -> None:
    stored: list[int] = []

    def store(index: int, _: Call) -> None:
        if not stored:
            signal.raise_signal(signal.SIGINT)
        stored.append(index)

    def respond(received: Received) -> Answer:
        server.wait_for_requests(2)
        return "Done" if received.prompt == "0" else Silence()

    server.respond = respond
    batch = run_batch(server.profile(concurrency=2), numbered(3), on_call=store)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert (endings(batch), stored) == (["complete", "cancelled", None], [0, 1])


def test_a_call_that_cannot_be_stored_ends_the_batch(server: LlmServer) -> None:
    def store(index: int, call: Call) -> None:
        raise OSError("disk full")

    server.respond = lambda _: "ok"
    with pytest.raises(OSError, match="disk full"):
        run_batch(server.profile(concurrency=1), numbered(3), on_call=store)
    assert len(server.requests) == 1


async def test_a_batch_runs_on_a_worker_thread_beside_an_event_loop(server: LlmServer) -> None:
    server.script("ok")
    batch = await asyncio.to_thread(run_batch, server.profile(), [QUESTION])
    assert whole_replies(batch) == ["ok"]

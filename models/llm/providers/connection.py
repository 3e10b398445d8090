"""Streams replies on a thread of its own.

The asynchronous SDK clients are used because only a task can be cancelled anywhere: while it
connects, waits for the first byte or sleeps before a retry.
"""

import asyncio
import threading
import time
from concurrent.futures import Future

from taxotui.models.llm.providers.exchange import Exchange
from taxotui.models.llm.providers.faults import Fault
from taxotui.models.llm.providers.keys import Key
from taxotui.models.llm.providers.profile import Profile
from taxotui.models.llm.providers.wire import Wire

_UNSUPPORTED_STATUSES = (400, 422, 500, 501)
_CLOSING_SECONDS = 2.0


def open_wire(profile: Profile, key: Key) -> Wire:
    """Imports the one SDK that the profile needs, as each takes up to a second."""
    if profile.provider == "anthropic":
        from taxotui.models.llm.providers.anthropic_wire import AnthropicWire

        return AnthropicWire(profile, key)
    from taxotui.models.llm.providers.openai_wire import OpenAIWire

    return OpenAIWire(profile, key)


class Connection:
    def __init__(self, profile: Profile, key: Key) -> None:
        self._profile = profile
        self._key = key
        self._wire: Wire | None = None
        self._unsupported: set[str] = set() if profile.structured_output else {"schema"}
        self._closing = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        # A daemon, so that a name lookup that hangs cannot keep the program from ending.
        self._thread = threading.Thread(target=self._run_loop, name="llm-connection", daemon=True)
        self._thread.start()

    def start(self, exchange: Exchange) -> Future[None]:
        """Cancelling the future hangs up. A failure is left in `exchange.fault`, never raised."""
        return asyncio.run_coroutine_threadsafe(self._converse(exchange), self._loop)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join(_CLOSING_SECONDS)

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._wait_and_close())

    async def _wait_and_close(self) -> None:
        await self._closing.wait()
        if self._wire is not None:
            await self._wire.close()

    async def _converse(self, exchange: Exchange) -> None:
        """Asks again without any optional feature that the server turns out not to have."""
        while True:
            without = frozenset(self._unsupported)
            exchange.fault = fault = await self._attempt(exchange, without)
            if fault is None or fault.status not in _UNSUPPORTED_STATUSES or self._wire is None:
                break
            if not (features := self._wire.unsupported(fault.complaint) - without):
                break
            self._unsupported |= features
        exchange.ended = time.monotonic()

    async def _attempt(self, exchange: Exchange, without: frozenset[str]) -> Fault | None:
        try:
            if self._wire is None:
                self._wire = open_wire(self._profile, self._key)
                exchange.started = time.monotonic()
            body = self._wire.body(exchange.request, exchange.output_limit, without)
            await self._wire.stream(body, exchange.transcript)
        # The SDKs do not validate events, so a server's nonsense surfaces as any kind of exception.
        except Exception as exception:
            return Fault.of(exception, self._key)
        return None

"""A model server on 127.0.0.1 that follows Anthropic's and OpenAI's wire formats.

with LlmServer() as server:
    server.script(Failure(429), "a whole reply", Reply("half a", end="length"))
    server.respond = lambda request: request.prompt.upper()  # once the script has run out
    run_batch(server.profile("anthropic"), requests)
    assert server.requests[0].headers["user-agent"] == "taxotui"
"""

import json
import threading
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from taxotui.config import user_file
from taxotui.models.llm.providers.profile import Profile, Provider
from taxotui.models.llm.providers.records import Usage
from tests.llm import answers
from tests.llm.answers import Answer, Failure, Raw, Reply, Silence

__all__ = ["Answer", "Failure", "LlmServer", "Raw", "Received", "Reply", "Silence", "configure"]

_PATHS: dict[str, Provider] = {"/v1/messages": "anthropic", "/v1/chat/completions": "openai"}
_STREAMS = {
    "anthropic": (answers.anthropic_opening, answers.anthropic_closing),
    "openai": (answers.openai_opening, answers.openai_closing),
}


@dataclass(frozen=True)
class Received:
    provider: Provider
    headers: dict[str, str]
    """Names are in lower case."""
    body: dict[str, Any]

    @property
    def prompt(self) -> str:
        return _text(self.body["messages"][-1]["content"])

    @property
    def instructions(self) -> str:
        first = self.body["messages"][0]
        return _text(first["content"] if first["role"] == "system" else self.body.get("system", ""))

    @property
    def text(self) -> str:
        return f"{self.instructions}\n\n{self.prompt}".lstrip()


class LlmServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, respond: Callable[[Received], Answer] | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.respond = respond or (lambda _: Failure(400, "The test server's script has run out"))
        self.requests: list[Received] = []
        self.closing = threading.Event()
        self._script: deque[Answer] = deque()
        self._arrival = threading.Condition()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()

    def script(self, *scripted: Answer) -> None:
        """Queues answers for the next requests, in order of arrival."""
        self._script.extend(scripted)

    def base_url(self, provider: Provider = "openai") -> str:
        return f"http://127.0.0.1:{self.server_port}" + ("/v1" if provider == "openai" else "")

    def profile(self, provider: Provider = "openai", **settings: Any) -> Profile:
        return Profile(provider, base_url=self.base_url(provider), **{"model": "test-model", **settings})

    def wait_for_requests(self, count: int, seconds: float = 30) -> bool:
        with self._arrival:
            return self._arrival.wait_for(lambda: len(self.requests) >= count, seconds)

    def answer(self, request: Received) -> Answer:
        with self._arrival:
            self.requests.append(request)
            self._arrival.notify_all()
            if self._script:
                return self._script.popleft()
        return self.respond(request)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: LlmServer

    def handle(self) -> None:
        with suppress(ConnectionError):  # A client that cancels hangs up.
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """Keeps the tests' output quiet."""

    def do_POST(self) -> None:
        length = int(self.headers["Content-Length"])
        if len(content := self.rfile.read(length)) < length:
            return
        if self.path not in _PATHS:
            self._send(404, "404 page not found", {"Content-Type": "text/plain"})
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Received(_PATHS[self.path], headers, json.loads(content))
        match self.server.answer(request):
            case str(text):
                self._stream(request, Reply(text))
            case Reply() as reply:
                self._stream(request, reply)
            case Failure() as failure:
                body = json.dumps(failure.body(request.provider))
                self._send(failure.status, body, {"Content-Type": "application/json", **failure.headers})
            case Raw(body, content_type):
                self._send(200, body, {"Content-Type": content_type})
            case Silence():
                self.server.closing.wait()
                self.close_connection = True

    def _stream(self, request: Received, reply: Reply) -> None:
        counted = Usage(len(request.text) // 4 + 1, len(reply.reasoning + reply.text) // 4 + 1)
        usage = counted if isinstance(reply.usage, str) else reply.usage
        if request.provider == "openai" and "stream_options" not in request.body:
            usage = None
        opening, closing = _STREAMS[request.provider]
        self._begin(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        self._write_chunks(opening(reply, usage))
        while reply.hold and not reply.hold.wait(0.02) and not self.server.closing.is_set():
            continue
        if reply.end == "hang_up":
            self.close_connection = True
        else:
            self._write_chunks([*closing(reply, usage), ""])

    def _write_chunks(self, texts: Iterable[str]) -> None:
        for text in texts:
            self.wfile.write(b"%x\r\n%b\r\n" % (len(text.encode()), text.encode()))

    def _send(self, status: int, body: str, headers: Mapping[str, str]) -> None:
        self._begin(status, {**headers, "Content-Length": str(len(body.encode()))})
        self.wfile.write(body.encode())

    def _begin(self, status: int, headers: Mapping[str, str]) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()


def _text(content: str | list[dict[str, Any]]) -> str:
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def configure(url, provider="openai", model="test-model", cap=5, **settings):
    user_file().parent.mkdir(parents=True, exist_ok=True)
    values = {"provider": provider, "model": model, "base_url": url, "retries": 0, **settings}
    lines = [f"{name} = {json.dumps(value)}" for name, value in values.items()]
    user_file().write_text("\n".join(["[llm]", f"spending_cap_usd = {cap}", "[llm.profiles.local]", *lines]))

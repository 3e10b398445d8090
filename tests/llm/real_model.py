"""A small real model behind `transformers serve`. It proves the plumbing and says nothing of quality."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import httpx2
import pytest

from taxotui.models.llm.providers.profile import Profile

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_STARTING_SECONDS = 300


@pytest.fixture(scope="session")
def real_model(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Profile]:
    """Outside this folder, import the fixture into a conftest.py to use it."""
    if not all(find_spec(name) for name in ("transformers", "torch", "fastapi", "uvicorn")):
        pytest.skip("needs the test-model extra")
    port = _free_port()
    log = tmp_path_factory.mktemp("real-model") / "server.log"
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", MODEL]
    options = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    with (
        log.open("wb") as output,
        subprocess.Popen([*command, *options], env=environment, stdout=output, stderr=output) as process,
    ):
        try:
            _wait_until_healthy(process, port, log)
            yield Profile("openai", MODEL, f"http://127.0.0.1:{port}/v1", max_output_tokens=24, concurrency=1)
        finally:
            # The model runs in a child process, which only an orderly exit takes along.
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(20)
            process.kill()


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _wait_until_healthy(process: subprocess.Popen[bytes], port: int, log: Path) -> None:
    deadline = time.monotonic() + _STARTING_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        listening = f"127.0.0.1:{port}" in log.read_text(errors="replace")
        if listening and httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success:
            return
        time.sleep(0.2)
    pytest.fail(f"transformers serve did not start:\n{log.read_text(errors='replace')[-2000:]}")

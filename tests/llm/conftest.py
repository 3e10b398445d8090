from collections.abc import Iterator

import pytest

from taxotui.models.llm.providers.profile import Provider
from tests.llm.real_model import real_model
from tests.llm.server import LlmServer

__all__ = ["real_model"]


@pytest.fixture
def server() -> Iterator[LlmServer]:
    with LlmServer() as started:
        yield started


@pytest.fixture(params=["anthropic", "openai"])
def provider(request: pytest.FixtureRequest) -> Provider:
    name: Provider = request.param
    return name

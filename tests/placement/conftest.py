import pytest

from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.embedding.loading import load_encoder


@pytest.fixture(scope="session")
def embedder():
    return Embedder(load_encoder())

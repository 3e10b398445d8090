import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=3000, derandomize=False)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test reads the developer's settings or keys, or writes beside their workspace."""
    for name in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(tmp_path / "home" / name.lower()))
    for name in list(os.environ):
        if name.startswith(("TAXOTUI_", "ANTHROPIC_", "OPENAI_")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


_DATA = Path(os.environ.get("REAL_DATA", Path(__file__).parents[2] / "shared" / "data")).resolve()


@pytest.fixture
def real_data():
    """A folder of public taxonomies and corpora, which is not part of the project."""
    if not _DATA.is_dir():
        pytest.skip("REAL_DATA does not name a folder of public data")
    return _DATA

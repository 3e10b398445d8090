import os
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from taxotui.storage.workspace import Workspace
from tests.projects import SHOP, CommandLine, project_of
from tests.trees import tree

settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=3000, derandomize=False)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


# A test run that was started in the background ignores SIGINT, and so would the commands that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test reads the developer's settings or keys, or writes beside their workspace."""
    for name in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(tmp_path / "home" / name.lower()))
    for name in list(os.environ):
        if name.startswith(("TAXOTUI_", "ANTHROPIC_", "OPENAI_")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


_DATA = Path(os.environ["REAL_DATA"]).resolve() if "REAL_DATA" in os.environ else None


@pytest.fixture
def real_data():
    """A folder of public taxonomies and corpora, which is not part of the project."""
    if _DATA is None:
        pytest.skip("REAL_DATA does not name a folder of public data")
    return _DATA


@pytest.fixture(scope="session")
def blank_workspace(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("blank") / "blank.duckdb")
    workspace.create()
    return workspace.path


@pytest.fixture
def workspace(tmp_path, blank_workspace):
    return Workspace(Path(shutil.copy(blank_workspace, tmp_path / "work.duckdb")))


@pytest.fixture
def taxotui(workspace, capsys):
    return CommandLine(workspace, capsys)


@pytest.fixture
def shop(workspace):
    return project_of(workspace, tree(SHOP))

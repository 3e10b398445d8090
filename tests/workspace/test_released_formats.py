"""Each dump is a workspace as a release wrote it, beside what that release read from it."""

import json
import shutil
from pathlib import Path

import duckdb
import pytest

from taxotui.models.encoder.embedding.loading import load_encoder
from taxotui.storage.workspace import FORMAT, SETTINGS

DUMPS = Path(__file__).with_name("formats")


def holds(found, expected):
    """Later releases may say more."""
    if isinstance(expected, dict):
        return all(name in found and holds(found[name], value) for name, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
def test_a_workspace_of_a_released_format_opens_whole(format, taxotui, monkeypatch):
    monkeypatch.setenv("TAXOTUI_AUTHOR", "tester")
    taxotui.workspace.path.unlink()
    with duckdb.connect(taxotui.workspace.path, config=SETTINGS) as connection:
        connection.execute((DUMPS / f"{format}.sql").read_text(encoding="utf-8"))
    shutil.copytree(DUMPS / f"{format}.models", taxotui.workspace.models_path)
    for result in taxotui.workspace.models_path.rglob("result.json"):
        # A mirror of the hub may hold only the encoder's latest revision.
        result.write_text(json.dumps(json.loads(result.read_bytes()) | {"revision": load_encoder().revision}))
    for line in (DUMPS / f"{format}.jsonl").read_text(encoding="utf-8").splitlines():
        command, expected = json.loads(line)
        printed = taxotui(*command)
        found = list(map(json.loads, [printed] if "--json" in command else printed.splitlines()))
        assert holds(found, expected), (command, found)

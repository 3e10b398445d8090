"""What the app remembers between runs. It is a convenience, so losing it is never an error."""

import json
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path
from pydantic import BaseModel, ValidationError

from taxotui.models.errors import FileError
from taxotui.storage.files import atomic_write

_KEPT = 100


class Place(BaseModel):
    """Where the user was in one taxonomy."""

    tab: str = "tree"
    cursor: tuple[str, ...] = ()
    zoom: str = ""
    expanded: list[str] = []
    language: str | None = None


class Memory(BaseModel):
    theme: str | None = None
    dividers: dict[str, int] = {}
    workspaces: dict[str, str] = {}
    """By path, the taxonomy that was last open; the latest comes last, as in the others."""
    places: dict[str, Place] = {}
    queries: dict[str, str] = {}
    """When each was last run."""

    @staticmethod
    def load() -> "Memory":
        with suppress(OSError, ValidationError):
            return Memory.model_validate_json(_file().read_bytes())
        return Memory()

    def dump(self) -> str:
        values = self.model_dump(mode="json")
        for name in ("workspaces", "places", "queries"):
            values[name] = dict(list(values[name].items())[-_KEPT:])
        return json.dumps(values)


def store(dump: str) -> None:
    with suppress(OSError, FileError):
        _file().parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(_file()) as out:
            out.write(dump)


def _file() -> Path:
    return user_state_path("taxotui", appauthor=False) / "app.json"

"""Reading a file to import, with a form for what the command line takes as flags."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from taxotui.models.errors import TaxotuiError
from taxotui.storage.formats import FORMATS, ReadOptions
from taxotui.storage.formats.details import BY_PREFIX, NO_PARENT
from taxotui.tui.app import Workbench
from taxotui.tui.dialogs.form import Field, Form
from taxotui.tui.dialogs.importing import ADJUST, AskImport, summary, tree_preview
from taxotui.tui.dialogs.questions import AskLine, Pick
from taxotui.workflows import importing
from taxotui.workflows.importing import Source

_COLUMNS = {"b": "label", "y": "key", "p": "parent", "v": "levels", "a": "path", "c": "child"}
_HIERARCHY = ("parent", "levels", "path")
_OTHERS = {
    "format": "",
    "encoding": "Such as cp1252.",
    "sheet": "The name of a sheet of the workbook.",
    "separator": "What stands between the levels of a path.",
    "lang": "The language that the file is written in, such as en.",
    "code_widths": "The digits of each level, in codes padded with zeros, such as 2,2,2.",
}


async def ask_source(app: Workbench, path: Path, existing: Sequence[str]) -> tuple[Source, str] | None:
    """The file as it was read, and the name to import it under."""
    flags: dict[str, str | None] = {}
    adjusting = False
    while True:
        app.tell(f"Reading {path.name}…")
        source, about = await asyncio.to_thread(_attempt, path, flags)
        app.tell("")
        if source and not adjusting:
            if (name := await app.ask(AskImport(source, path.stem, existing))) != ADJUST:
                return None if name is None else (source, name)
        elif not (source or flags or "--" in about):
            raise TaxotuiError(about)
        header = await asyncio.to_thread(
            importing.columns_of, path, ReadOptions().with_flags(**_sound(flags))
        )
        form = Form(
            f"How to read {path.name}",
            about,
            _fields(source, flags, header),
            [tree_preview(source)] if source else [],
        )
        if (key := await app.ask(form)) is None:
            return None
        if adjusting := key != "r":
            await _change(app, flags, header, key)


def _attempt(path: Path, flags: dict[str, str | None]) -> tuple[Source | None, str]:
    try:
        source = importing.read_source(path, ReadOptions().with_flags(**flags))
    except TaxotuiError as error:
        return None, str(error)
    return source, summary(source)


def _sound(flags: dict[str, str | None]) -> dict[str, str | None]:
    return {flag: flags.get(flag) for flag in ("encoding", "sheet")}


def _fields(source: Source | None, flags: dict[str, str | None], header: Sequence[str]) -> list[Field]:
    found = source.document.mapping if source else {}
    columns = [
        Field(key, f"--{flag}", flags.get(flag) or found.get("parents" if flag == "parent" else flag, "–"))
        for key, flag in _COLUMNS.items()
    ]
    others = ", ".join(f"{flag} {flags[flag]}" for flag in _OTHERS if flags.get(flag))
    fields = [*columns * bool(header), Field("o", "Other", others or "format, encoding, sheet, separator…")]
    return [Field("r", "Go on"), *fields] if source else fields


async def _change(app: Workbench, flags: dict[str, str | None], header: Sequence[str], key: str) -> None:
    names = {name: name for name in header}
    flag = _COLUMNS.get(key) or await app.ask(
        Pick.among("Which?", {f: f"--{f.replace('_', '-')}" for f in _OTHERS})
    )
    if flag == "levels":
        chosen: list[str] = []
        while name := await app.ask(Pick.among(f"Levels: {' > '.join(chosen)}", names, "From the top down.")):
            chosen.append(name)
            names = {"": "no further level"} | {other: other for other in header if other not in chosen}
        value = ",".join(chosen) or None
    elif flag == "format":
        value = await app.ask(
            Pick.among("Format", {"": "recognised"} | {f.name: f.title for f in FORMATS.values()})
        )
    elif key in _COLUMNS:
        special = (
            {BY_PREFIX: "the prefixes of the codes", NO_PARENT: "none: a flat list"}
            if flag == "parent"
            else {}
        )
        value = await app.ask(Pick.among(f"--{flag}", names | special | {"": "whichever is recognised"}))
    elif flag:
        value = await app.ask(AskLine(f"--{flag}", _OTHERS[flag], flags.get(flag) or "", optional=True))
    if flag and value is not None:
        flags |= dict.fromkeys(_HIERARCHY if flag in _HIERARCHY else ()) | {flag: value}

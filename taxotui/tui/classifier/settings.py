"""What the user asks of a training run, as rows of a form."""

from typing import Any

from taxotui.models.encoder.settings import DEFAULT_ENCODER, MULTILINGUAL_ENCODER, PAPER_ENCODER, Settings
from taxotui.models.errors import ConfigError
from taxotui.models.words import count
from taxotui.storage.catalog import DRAFT
from taxotui.tui.app import Workbench
from taxotui.tui.dialogs.form import Field, Form
from taxotui.tui.dialogs.questions import AskLine, Pick
from taxotui.tui.versions import version_options

_RECIPES = {
    "quick": "quick: fits label vectors and word evidence, in seconds",
    "tuned": "tuned: fine-tunes the encoder too, in minutes",
    "paper": "paper: TaxMorph's own recipe, for a GPU",
}
_ENCODERS = {
    DEFAULT_ENCODER: f"English: {DEFAULT_ENCODER}",
    MULTILINGUAL_ENCODER: f"Multilingual: {MULTILINGUAL_ENCODER}",
    PAPER_ENCODER: f"The paper's: {PAPER_ENCODER}",
    "": "Another, by name or folder…",
}
_CHOICES = {
    "c": ("recipe", _RECIPES),
    "e": ("encoder", _ENCODERS),
    "d": ("device", {name: name for name in ("auto", "cpu", "cuda", "mps")}),
    "p": ("representation", {name: name for name in ("name", "path", "code", "linear")}),
}
_NUMBERS = {"s": "seed", "m": "minutes", "o": "shots"}


async def ask_version(app: Workbench, title: str, about: str = "", but: str = "") -> str | None:
    draft = app.desk.draft
    options = {DRAFT: f"draft  {count(draft.done, 'uncommitted edit')}"} if draft.done else {}
    options |= {f"v{number}": words for number, words in (await version_options(app)).items()}
    options.pop(but, None)
    if not options:
        raise ConfigError("There is only one version so far. Edit or refine it, then compare.")
    return await app.ask(Pick.among(title, options, about))


async def ask_training(app: Workbench) -> tuple[str, Settings] | None:
    """The version and the settings."""
    draft, about = app.desk.draft, "It runs in the background. Test texts steer nothing."
    ref = DRAFT if draft.done else f"v{draft.head}"
    chosen: dict[str, Any] = {}
    settings = app.config.training_settings()
    while key := await app.ask(Form("Train a classifier", about, _fields(ref, settings.filled()))):
        if key == "r":
            return ref, settings
        if key == "v":
            ref = await ask_version(app, "Train on") or ref
            continue
        name, value = await _ask_value(app, key)
        if value is not None:
            changed = chosen | {name: value or None} | ({"shots": None} if name == "recipe" else {})
            try:
                settings, chosen = app.config.training_settings(**changed), changed
            except ConfigError as error:
                about = str(error)
    return None


def _fields(ref: str, settings: Settings) -> list[Field]:
    fields = [
        Field("r", "Train"),
        Field("v", "Version", ref),
        Field("c", "Recipe", _RECIPES[settings.recipe]),
        Field("e", "Encoder", settings.encoder),
        Field("d", "Device", settings.device),
        Field("s", "Seed", str(settings.seed)),
    ]
    if settings.recipe != "quick":
        fields.append(
            Field("m", "Minutes", f"at most {settings.minutes:g}" if settings.minutes else "no limit")
        )
    if settings.recipe == "paper":
        fields.append(Field("p", "Labels as", settings.representation))
        fields.append(Field("o", "Shots", f"{settings.shots} a leaf" if settings.shots else "all examples"))
    return fields


async def _ask_value(app: Workbench, key: str) -> tuple[str, str | None]:
    """The setting's name, and its new value: empty for the default, and None to leave it."""
    if key in _NUMBERS:
        name = _NUMBERS[key]
        return name, await app.ask(AskLine(name.capitalize(), "Blank for the default.", optional=True))
    name, options = _CHOICES[key]
    value = await app.ask(Pick.among(name.capitalize(), options))
    if value == "":
        value = await app.ask(AskLine("Encoder", "A Hugging Face name, or a folder:"))
    return name, value

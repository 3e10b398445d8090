"""Settings: the user's file, then ./taxotui.toml, then the environment, then flags."""

import difflib
import getpass
import os
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_config_path, user_data_path
from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, ValidationError

from taxotui.models.encoder.settings import Device, Settings
from taxotui.models.errors import ConfigError
from taxotui.models.llm.providers.profile import Profile, default_profiles
from taxotui.models.quality.catalogue import CHECKS, Severity
from taxotui.storage.files import read_text

LOCAL_FILE = Path("taxotui.toml")
# That file may come from a stranger's repository, so it may not say where data goes or what is read.
_LOCAL_KEYS = ("keys", "theme", "language", "checks", "training")
_FROM_ENVIRONMENT = ("db", "author", "theme", "language", "encoder", "device")


def user_file() -> Path:
    return user_config_path("taxotui", appauthor=False) / "config.toml"


def data_folder() -> Path:
    return user_data_path("taxotui", appauthor=False)


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


class LlmConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    profile: str | None = None
    spending_cap_usd: float = Field(default=5.0, gt=0)
    templates: Path | None = None
    profiles: dict[str, Profile] = {}

    @property
    def offered(self) -> str | None:
        """The profile that the app puts forward."""
        return self.profile if self.profile in self.profiles else next(iter(self.profiles), None)


class Training(BaseModel):
    """The numbers that a file may set. None leaves each to the recipe."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    seed: int | None = None
    threads: int | None = None
    max_tokens: int | None = None
    validation_share: float | None = None
    minutes: float | None = None
    steps: int | None = None
    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None


class Setting(NamedTuple):
    key: str
    value: Any
    source: str


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    db: Path = Field(default_factory=lambda: data_folder() / "workspace.duckdb")
    author: str = Field(default_factory=_login)
    theme: str | None = None
    language: str | None = None
    keys: dict[str, str | list[str]] = {}
    llm: LlmConfig = LlmConfig()
    encoder: str | None = Field(default=None, min_length=1)
    device: Device = "auto"
    training: Training = Training()
    checks: dict[str, Severity] = {}
    _sources: dict[str, str] = PrivateAttr(default_factory=dict)

    def source(self, key: str) -> str:
        return self._sources.get(key, "default")

    def training_settings(self, **chosen: object) -> Settings:
        """What is `chosen`, unless it is None, overrides the configuration."""
        values = {"encoder": self.encoder, "device": self.device, **self.training.model_dump()}
        given = {name: value for name, value in [*values.items(), *chosen.items()] if value is not None}
        try:
            return Settings.model_validate(given)
        except ValidationError as error:
            fault = error.errors()[0]
            raise ConfigError(f"The training setting “{fault['loc'][0]}”: {fault['msg']}.") from None

    def settings(self) -> list[Setting]:
        values = _flatten(self.model_dump(mode="json"))
        return [Setting(".".join(path), value, self.source(".".join(path))) for path, value in values]


def load_config(file: Path | None = None, **flags: object) -> Config:
    """`file` stands in for the user's own. Flags that are None are not set."""
    layers: list[tuple[str, Mapping[str, Any]]] = []
    own = file or user_file()
    if file or own.exists():
        layers.append((str(own), _anchored(_read(own), own.parent)))
    if LOCAL_FILE.is_file() and LOCAL_FILE.resolve() != own.resolve():
        layers.append((f"./{LOCAL_FILE}", _read_local()))
    for key in _FROM_ENVIRONMENT:
        if value := os.environ.get(variable := f"TAXOTUI_{key.upper()}"):
            layers.append((variable, {key: value}))
    layers += [(f"--{key}", {key: flag}) for key, flag in flags.items() if flag is not None]

    merged: dict[str, Any] = {}
    sources: dict[str, str] = {}
    for source, values in layers:
        for path, value in _flatten(values):
            table = merged
            for name in path[:-1]:
                if not isinstance(table.get(name), dict):
                    table[name] = {}
                table = table[name]
            table[path[-1]] = value
            sources |= {".".join(path[:end]): source for end in range(1, len(path) + 1)}
    try:
        config = Config.model_validate(merged)
    except ValidationError as error:
        raise ConfigError(_explain(error, sources)) from None
    for name in config.checks.keys() - CHECKS.keys():
        near = difflib.get_close_matches(name, CHECKS, 1)
        hint = f"Did you mean “{near[0]}”?" if near else "See `taxotui check --list`."
        raise ConfigError(f"{sources[f'checks.{name}']}: there is no check “{name}”. {hint}")
    for name, profile in default_profiles(os.environ).items():
        if config.llm.profiles.setdefault(name, profile) is profile:
            sources[f"llm.profiles.{name}.provider"] = str(profile.key_variable)
    config._sources.update(sources)
    return config


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(file))
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{file} is not valid TOML: {error}.") from None


def _read_local() -> dict[str, Any]:
    values = _read(LOCAL_FILE)
    for key in values:
        if key in Config.model_fields and key not in _LOCAL_KEYS:
            raise ConfigError(
                f"./{LOCAL_FILE} may set only {', '.join(_LOCAL_KEYS)}, not “{key}”. "
                f"Move that to {user_file()}, or name the file with --config if you trust it."
            )
    return values


def _anchored(values: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Relative paths in a file start at its own folder, wherever the command is run."""
    for table, key in ((values, "db"), (values.get("llm"), "templates")):
        if isinstance(table, dict) and isinstance(table.get(key), str):
            table[key] = folder / Path(table[key]).expanduser()
    return values


def _flatten(
    values: Mapping[str, Any], prefix: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Any]]:
    for name, value in values.items():
        if isinstance(value, dict):
            # A command's id holds a dot, which TOML reads as a table unless it is quoted.
            nested = _flatten(value, (*prefix, name))
            yield from (((p[0], ".".join(p[1:])) if p[0] == "keys" else p, v) for p, v in nested)
        else:
            yield (*prefix, name), value


def _explain(error: ValidationError, sources: Mapping[str, str]) -> str:
    """Never quotes a value: a key may have been pasted where it does not belong."""
    faults = error.errors()
    unknown = [
        fault for fault in faults if fault["type"] in ("extra_forbidden", "unexpected_keyword_argument")
    ]
    fault = (unknown or faults)[0]
    path = [str(part) for part in fault["loc"]]
    prefixes = (".".join(path[:end]) for end in range(len(path), 0, -1))
    key, source = ".".join(path), next((sources[p] for p in prefixes if p in sources), "the settings")
    if not unknown:
        return f"{source}: “{key}”: {fault['msg']}."
    known = [*Config.model_fields, *LlmConfig.model_fields, *Training.model_fields]
    known += [field.name for field in fields(Profile)]
    near = difflib.get_close_matches(path[-1], known, 1)
    hint = f"Did you mean “{near[0]}”?" if near and near[0] != path[-1] else "See `taxotui config`."
    return f"{source}: there is no setting “{key}”. {hint}"

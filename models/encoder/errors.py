"""What can go wrong with a model. Each message is one line: the cause, then the remedy."""

from importlib.util import find_spec

from taxotui.models.errors import TaxotuiError

_EXTRAS = {"train": ("torch", "transformers", "sentence_transformers"), "ray": ("ray", "pandas")}


class ModelError(TaxotuiError):
    """A model cannot be found, trained, loaded or run."""


class DownloadError(ModelError):
    """The hub cannot be reached, or does not give out the encoder."""


class DeviceError(ModelError):
    """The device that was asked for cannot be used."""


class MissingExtraError(ModelError):
    """An optional dependency is not installed."""


class CancelledError(TaxotuiError):
    """The caller asked to stop."""


def how_to_install(extra: str) -> str:
    return f"In taxotui's source folder, run: pip install '.[{extra}]'"


def has_extra(extra: str) -> bool:
    return all(find_spec(module) for module in _EXTRAS[extra])


def require_extra(extra: str, purpose: str) -> None:
    if not has_extra(extra):
        raise MissingExtraError(f"{purpose} needs the {extra} extra. {how_to_install(extra)}")


def first_line(error: BaseException) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")

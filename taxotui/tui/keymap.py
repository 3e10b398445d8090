"""Which key runs which command, after the user's remapping."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence

from taxotui.models.errors import ConfigError
from taxotui.tui.commands import COMMANDS, Command

_NAMED = (
    "space|enter|escape|tab|backspace|delete|insert|home|end|pageup|pagedown|up|down|left|right|f[0-9]{1,2}"
)
_KEY = re.compile(rf"\S|((ctrl|alt|shift|super)\+)*({_NAMED})|((ctrl|alt|shift|super)\+)+[a-z0-9_]+")
_SHOWN = {"escape": "esc", "up": "↑", "down": "↓", "left": "←", "right": "→", "delete": "del"}


class Keymap:
    def __init__(self, overrides: Mapping[str, str | Sequence[str]]) -> None:
        """A remapped key is taken from any command that had it by default, wherever the two would meet."""
        chosen = {id: _checked(id, keys) for id, keys in overrides.items()}
        self.by_command: dict[str, tuple[str, ...]] = {}
        for id, command in COMMANDS.items():
            rivals = {key: other for other, keys in chosen.items() for key in keys if _clash(id, other, key)}
            if clash := next((key for key in chosen.get(id, ()) if key in rivals), None):
                raise ConfigError(f"[keys] gives “{clash}” to both {id} and {rivals[clash]}. Change one.")
            self.by_command[id] = chosen.get(id, tuple(key for key in command.keys if key not in rivals))
        self._by_key = {(COMMANDS[id].scope, key): id for id, keys in self.by_command.items() for key in keys}

    def command(self, key: str, scopes: Iterable[str]) -> Command | None:
        """The innermost scope wins."""
        return next((COMMANDS[id] for scope in scopes if (id := self._by_key.get((scope, key)))), None)

    def label(self, id: str, *, typing: bool = False) -> str:
        """Its first key as shown to the user; while `typing`, the first that would not be typed."""
        return next((show_key(key) for key in self.by_command[id] if not (typing and len(key) == 1)), "")

    def labels(self, id: str) -> str:
        return " ".join(map(show_key, self.by_command[id]))


def show_key(key: str) -> str:
    *modifiers, name = key.split("+") if len(key) > 1 else [key]
    prefix = "".join("^" if modifier == "ctrl" else f"{modifier}+" for modifier in modifiers)
    return prefix + _SHOWN.get(name, name.upper() if re.fullmatch(r"f\d+", name) else name)


def _checked(id: str, keys: str | Sequence[str]) -> tuple[str, ...]:
    if id not in COMMANDS:
        near = difflib.get_close_matches(id, COMMANDS, 1)
        hint = f"Did you mean “{near[0]}”?" if near else "The app's help lists them."
        raise ConfigError(f"[keys] has no command “{id}”. {hint}")
    listed = tuple(
        key if len(key) == 1 else key.lower() for key in ([keys] if isinstance(keys, str) else keys)
    )
    for key in listed:
        if not _KEY.fullmatch(key):
            raise ConfigError(
                f"[keys] {id}: “{key}” is not a key. Write one such as r, R, ctrl+r, f5 or enter."
            )
    return tuple(key[-1].upper() if re.fullmatch(r"shift\+[a-z]", key) else key for key in listed)


def _clash(one: str, other: str, key: str) -> bool:
    """A key that both have by default is meant to be shared: the inner scope's command stands in."""
    if key in COMMANDS[one].keys and key in COMMANDS[other].keys:
        return False
    scopes = {COMMANDS[one].scope, COMMANDS[other].scope}
    return one != other and (len(scopes) == 1 or bool(scopes & {"app", "list"}))

"""Reads a profile's key from the environment, and keeps it out of all text."""

import os
import re
from dataclasses import dataclass, field

from taxotui.models.llm.providers.errors import ApiKeyError
from taxotui.models.llm.providers.profile import Profile

_HIDDEN = "[key]"
_TELLING_LENGTH = 8
# Shorter keys are placeholders such as "ollama", which a reply may well contain.
_SHORTEST_SECRET = 12


@dataclass(frozen=True)
class Key:
    """Wraps the value, which may be empty, so that a traceback that lists variables does not show it."""

    value: str = field(repr=False)

    def hide_in_message(self, message: str) -> str:
        """Also hides parts of the key, since servers echo it shortened or masked."""
        size = min(len(self.value), _TELLING_LENGTH)
        if size < 4:
            return message
        starts = range(len(self.value) - size + 1)
        parts = "|".join(re.escape(self.value[start : start + size]) for start in starts)
        telling = re.compile(rf"{parts}|\w\*{{3}}")
        return " ".join(_HIDDEN if telling.search(word) else word for word in message.split())

    def hide_in_reply(self, reply: str) -> str:
        return reply.replace(self.value, _HIDDEN) if len(self.value) >= _SHORTEST_SECRET else reply


def read_key(profile: Profile) -> Key:
    """Sends nothing, so it also serves to check a profile before asking for consent."""
    variable = profile.key_variable
    if variable is None:
        return Key("")
    key = Key(os.environ.get(variable, "").strip())
    if not key.value:
        raise ApiKeyError(f"{variable} is not set; set it to your API key for {profile.host}.")
    if not re.fullmatch(r"[!-~]+", key.value):
        raise ApiKeyError(f"{variable} holds spaces or other characters that no key has; set it again.")
    return key

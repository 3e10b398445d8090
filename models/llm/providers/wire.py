"""What the two wire formats have in common."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from taxotui.models.llm.providers.records import Request, Usage

Stop = Literal["whole", "length", "context", "refusal", "other"]


@dataclass
class Transcript:
    """What has arrived of one reply. The network's thread writes it while the caller's reads it."""

    pieces: list[str] = field(default_factory=list)
    characters: int = 0
    """Reasoning included: it is paid for, though it is no part of the reply."""
    accepted: bool = False
    generating: bool = False
    usage: Usage = field(default_factory=Usage)
    stop: Stop | None = None
    stop_reason: str = ""

    def add(self, text: str | None, *, reasoning: bool = False) -> None:
        if text:
            self.generating = True
            self.characters += len(text)
            if not reasoning:
                self.pieces.append(text)

    def text(self) -> str:
        # A server may split a surrogate pair between events, or end inside one.
        return "".join(self.pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class Wire(Protocol):
    def body(self, request: Request, output_limit: int, without: Set[str]) -> dict[str, Any]:
        """The request's JSON, doing without the named optional features."""

    def unsupported(self, complaint: str) -> set[str]:
        """The optional features that a server's complaint, in lower case, is about."""

    async def stream(self, body: dict[str, Any], transcript: Transcript) -> None: ...

    async def close(self) -> None: ...


def strict_schema(schema: Mapping[str, Any]) -> dict[str, Any]:
    """Both vendors accept only objects that are closed, and OpenAI only if every field is required."""
    strict = dict(schema)
    for keyword in ("properties", "$defs"):
        if keyword in schema:
            strict[keyword] = {name: strict_schema(part) for name, part in schema[keyword].items()}
    if "properties" in schema:
        strict |= {"required": list(schema["properties"]), "additionalProperties": False}
    if "items" in schema:
        strict["items"] = strict_schema(schema["items"])
    if "anyOf" in schema:
        strict["anyOf"] = [strict_schema(part) for part in schema["anyOf"]]
    return strict

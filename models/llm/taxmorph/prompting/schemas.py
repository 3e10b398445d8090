"""JSON schemas of replies. They are flat, with every field required, as both vendors demand."""

from typing import Any

from taxotui.models.llm.taxmorph.operations import OPERATIONS
from taxotui.models.llm.taxmorph.options import Options
from taxotui.models.llm.taxmorph.prompting.instructions import allowed_kinds

_TEXT = {"type": "string"}


def reply_schema(options: Options) -> dict[str, Any] | None:
    """None for a path map, whose keys no strict schema can describe."""
    if options.method == "paths":
        return None
    fields: dict[str, Any] = {"id": _TEXT, "label": _TEXT, "definition": _TEXT}
    if options.method == "operations":
        fields = {
            "op": {"type": "string", "enum": [OPERATIONS[kind] for kind in allowed_kinds(options)]},
            **dict.fromkeys(("id", "label", "target", "target_label", "value"), _TEXT),
            "parts": {"type": "array", "items": _TEXT},
            "reason": _TEXT,
        }
    return _object({options.method: {"type": "array", "items": _object(fields)}})


def _object(fields: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}

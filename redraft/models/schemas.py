"""JSON schemas for replies, in the form that strict servers want."""

from collections.abc import Sequence
from typing import Any


def object_of(**properties: object) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


def array_of(items: object) -> dict[str, Any]:
    return {"type": "array", "items": items}


def one_of(values: Sequence[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(values)}

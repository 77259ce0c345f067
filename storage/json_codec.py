"""JSON through pydantic's codec, which is twice as quick. The standard one takes whatever that refuses."""

import json
from contextlib import suppress
from typing import Any

from pydantic_core import from_json, to_json


def encoded(data: object, *, ascii_only: bool = True) -> bytes:
    """Raises ValueError on NaN, which no other program could read back."""
    with suppress(ValueError):  # Half of a surrogate pair.
        content = to_json(data, ensure_ascii=ascii_only)
        if b"NaN" not in content and b"Infinity" not in content:
            return content
    return json.dumps(data, separators=(",", ":"), allow_nan=False).encode("ascii")


def decoded(content: bytes) -> Any:
    try:
        return from_json(content)
    except ValueError:
        return json.loads(content)

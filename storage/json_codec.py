"""The one JSON codec of the workspace.

It is the standard library's, whose output is the same in every version, as checksums need. It also keeps
half of a surrogate pair, which quicker codecs refuse.
"""

import json
from typing import Any

# ASCII opens under any locale's default encoding, and no other program could read NaN back.
_ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False)


def encode(data: object) -> bytes:
    """Return the data as ASCII JSON. NaN and infinity raise ValueError."""
    return _ENCODER.encode(data).encode()


def decode(content: bytes) -> Any:
    return json.loads(content)

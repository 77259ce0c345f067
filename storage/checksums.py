"""Adds and verifies the checksum that each stored record carries as its last field."""

import re
import zlib
from typing import Any

from storage.json_codec import encode

Doc = dict[str, Any]

_KEY = "checksum"
_OVERHEAD = len(',"checksum":"crc32:00000000"')
_VALUE = re.compile(r"crc32:[0-9a-f]{8}")


def with_checksum(doc: Doc) -> Doc:
    """Return a copy of the record that ends with its checksum."""
    return with_checksum_and_size(doc)[0]


def with_checksum_and_size(doc: Doc) -> tuple[Doc, int]:
    """Return a copy of the record with its checksum, and about how many bytes it takes in a file."""
    content = encode(doc)
    return {**doc, _KEY: _checksum(content)}, len(content) + _OVERHEAD


def has_checksum(doc: Doc) -> bool:
    """Return whether the record was written with a checksum, even if its key or its value is damaged."""
    last = next(reversed(doc.values()), None)
    return _KEY in doc or (isinstance(last, str) and bool(_VALUE.fullmatch(last)))


def verify_checksum(doc: Doc) -> Doc | None:
    """Return the record without its checksum, or None if that does not match. Format 1 wrote none."""
    content = dict(doc)
    if not has_checksum(doc):
        return content
    return content if content.pop(_KEY, None) == _checksum(encode(content)) else None


def _checksum(content: bytes) -> str:
    return f"crc32:{zlib.crc32(content):08x}"

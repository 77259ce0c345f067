"""Reads the time at which a run happened, as logs write it."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

_SINCE_1970 = re.compile(r"(1\d{9})(\d{3}){0,3}(\.\d*)?")
"""Seconds, or thousandths of them down to nanoseconds, between 2001 and 2033."""


def parse_time(value: Any) -> datetime | None:
    """Return an ISO 8601 or Unix time, or None. 03/04/2026 is none, since it could be either month."""
    text = str(value).strip()
    if found := _SINCE_1970.fullmatch(text):
        return datetime.fromtimestamp(float(f"{found[1]}.{text[10:].replace('.', '')}0"), UTC)
    with suppress(ValueError):
        return (
            datetime.fromisoformat(text.replace(" UTC", "Z")) if re.match(r"\d{4}-\d\d-\d\d", text) else None
        )
    return None


def format_time(value: Any) -> str | None:
    """Return the time as a run holds it, or None. One that is in ISO 8601 already stays as written."""
    if (time := parse_time(value)) is None:
        return None
    return text if re.fullmatch(r"\d{4}-[-+:.\dTZ ]+", text := str(value).strip()) else time.isoformat()


def order_of(value: Any) -> float | None:
    """Return a number by which times can be sorted. One with no zone is taken to be in UTC."""
    time = parse_time(value)
    return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp() if time else None

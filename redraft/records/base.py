"""The base class of records, the types and size limits that they share, and content ids."""

import hashlib
import json
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

Verdict = Literal["pass", "fail", "unknown"]
VERDICT_RANK = {"fail": 0, "unknown": 1, "pass": 2}
HumanVerdict = Literal["pass", "fail"]
Score = Annotated[float, Field(ge=0, le=1)]
Severity = Annotated[int, Field(ge=1, le=5)]
Offset = Annotated[int, Field(ge=0)]
Meta = dict[str, Any]


def _check_time(text: str) -> str:
    datetime.fromisoformat(text)
    return text


Time = Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d"), AfterValidator(_check_time)]
"""A date or a time in ISO 8601. It stays as it was written, with or without a zone."""

MAX_DRAFT = 200_000
MAX_TASK = 1_000_000
MAX_SOURCES = 2_000_000
MAX_ROUNDS = 100


class Record(BaseModel):
    """An immutable, validated record that refuses unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def plain(self) -> dict[str, Any]:
        """Return JSON data without defaults, so that a field added later changes no stored record or hash."""
        return self.model_dump(mode="json", exclude_defaults=True)


def content_id(*parts: object) -> str:
    """Return a short hash that depends only on the JSON-serialisable content."""
    canonical = json.dumps(parts, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]

"""Classifies the outcome of one HTTP request: whether to try again, and what to tell the user."""

import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import NamedTuple

from redraft.models.completion import extract_error_message
from redraft.records.run import ErrorKind

_TOO_LONG = re.compile(r"context[ _](length|size|window)|(?<!took )too long|request too large", re.IGNORECASE)
_QUOTA = re.compile(r"insufficient_quota|billing_hard_limit|billing_not_active")
_NO_MODEL = re.compile(r"model_not_found|DeploymentNotFound|not a valid model|invalid model", re.IGNORECASE)
_FILTERED = re.compile(r"content_filter|content_policy_violation|ResponsibleAIPolicyViolation")
_PART_OF_A_KEY = re.compile(r"[\w-]*\*{3,}[\w*-]*|\b(sk|gsk|pk|key)[-_][\w.*-]{4,}|\bAIza[\w-]{8,}")
_NUMBER = re.compile(r"[0-9]{1,12}(\.[0-9]+)?")


class HttpResponse(NamedTuple):
    """The outcome of one HTTP request."""

    status: int | None
    """The HTTP status, or None when nothing came back; `body` then says why."""
    body: str
    retry_after: float | None = None
    sent: bool = True
    """Whether a connection was made."""

    @property
    def out_of_quota(self) -> bool:
        return self.status == 402 or (self.status == 429 and bool(_QUOTA.search(self.body)))

    @property
    def too_long(self) -> bool:
        """Whether the prompt was too long.

        OpenAI answers 429 to a prompt that is larger than a whole minute's allowance.
        """
        return self.status == 413 or (
            self.status in (400, 422, 429, 500) and bool(_TOO_LONG.search(self.body))
        )

    @property
    def rate_limited(self) -> bool:
        return self.status == 429 and not (self.out_of_quota or self.too_long)

    @property
    def lacks_model(self) -> bool:
        return self.status == 404 or (self.status in (400, 403) and bool(_NO_MODEL.search(self.body)))

    @property
    def is_filtered(self) -> bool:
        return self.status == 400 and bool(_FILTERED.search(self.body))

    @property
    def generation_failed(self) -> bool:
        """Whether one reply did not fit the schema, as Groq reports. The server does take schemas."""
        return self.status == 400 and "json_validate_failed" in self.body

    @property
    def is_transient(self) -> bool:
        """Whether the failure may pass, so that the request is worth retrying."""
        return (
            self.status is None or self.status in (408, 409) or self.status >= 500 or self.generation_failed
        )

    @property
    def was_rejected(self) -> bool:
        """Whether the request certainly ran no model, and so used no tokens.

        After a timeout or a server's fault, a model may have run.
        """
        if self.status is None:
            return not self.sent
        return (
            self.status == 503 or (400 <= self.status < 500 and not self.is_transient) or self.status == 409
        )

    @property
    def error_kind(self) -> ErrorKind:
        if self.lacks_model:
            return "model"
        return "key" if self.status in (401, 403) else "quota" if self.out_of_quota else "call"

    def explain(self) -> str:
        """Return what went wrong, worded to follow the model's name."""
        if self.status is None:
            return self.body
        if self.status == 401:
            # The body is left out because it usually quotes part of the key.
            return "refused the API key (HTTP 401). Check the key and what it may use."
        if self.rate_limited:
            return "is still rate limited. Try again later."
        if self.out_of_quota:
            return "has no quota left. Add credit to the account, or use another key."
        said = _PART_OF_A_KEY.sub("[key]", extract_error_message(self.body))
        if self.too_long:
            remedy = "Shorten the sources or use a model with more room."
            return f"was sent more than it can read. {remedy} It said: {said}"
        if self.is_filtered:
            return f"was stopped by the provider's content filter. It said: {said}"
        if self.status == 403 and not self.lacks_model:
            return f"refused the request (HTTP 403). Check the key and what it may use. It said: {said}"
        if self.lacks_model:
            return (
                f"was not found (HTTP {self.status}). Check the model's "
                f"name and the base URL. It said: {said}"
            )
        return f"answered HTTP {self.status}: {said}"


def parse_retry_after(headers: Mapping[str, str]) -> float | None:
    """Return how many seconds the server asks to wait. Servers give milliseconds, seconds or a date."""
    milliseconds, when = headers.get("retry-after-ms", ""), headers.get("retry-after", "")
    if _NUMBER.fullmatch(milliseconds):
        return float(milliseconds) / 1000
    if _NUMBER.fullmatch(when):
        return float(when)
    try:
        date = parsedate_tz(when)
        return max(0, mktime_tz(date) - time.time()) if date else None
    except (ValueError, OverflowError):
        return None

"""Describes how OpenAI-compatible servers differ, and falls back to a request that one accepts."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from redraft.models.completion import make_encodable
from redraft.models.protocol import Request

_ABOUT_FORMAT = re.compile(r"response_format|json_schema|json_object|schema|grammar", re.IGNORECASE)
_ABOUT_EFFORT = re.compile(r"reasoning|effort|thinking", re.IGNORECASE)
_NEXT_EFFORT = {"none": "minimal", "minimal": "low"}
"""The nearest effort to one that a model refuses. After any other, none is sent."""


@dataclass(frozen=True)
class Dialect:
    """The request options that a server accepts."""

    json: Literal["json_schema", "json_object", "prompt"] = "json_schema"
    limit: Literal["max_completion_tokens", "max_tokens"] = "max_completion_tokens"
    temperature: bool = True
    effort: str | None = None

    def body(self, model: str, request: Request) -> dict[str, Any]:
        """Return the JSON body of the request in this dialect."""
        messages = [{"role": each.role, "content": make_encodable(each.content)} for each in request.messages]
        body: dict[str, Any] = {"model": model, "messages": messages}
        if request.temperature is not None and self.temperature:
            body["temperature"] = request.temperature
        if self.effort:
            body["reasoning_effort"] = self.effort
        if request.max_tokens is not None:
            body[self.limit] = request.max_tokens
        if request.reply_schema is not None and self.json == "json_schema":
            schema = {"name": request.role, "strict": True, "schema": request.reply_schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif request.reply_schema is not None and self.json == "json_object":
            body["response_format"] = {"type": "json_object"}
        return body

    def simpler(self, request: Request, status: int, complaint: str) -> Self | None:
        """Return the dialect to try after this error, or None if the request's form is not at fault."""
        if status not in (400, 422, 500, 501):
            return None
        if self.limit == "max_completion_tokens" and request.max_tokens and self.limit in complaint:
            return replace(self, limit="max_tokens")
        if self.temperature and request.temperature is not None and "temperature" in complaint:
            return replace(self, temperature=False)
        if self.effort and _ABOUT_EFFORT.search(complaint):
            return replace(self, effort=_NEXT_EFFORT.get(self.effort))
        # A bare 500 may be a passing fault, which the caller retries before it comes back to the format.
        return self.looser(request) if status != 500 or _ABOUT_FORMAT.search(complaint) else None

    def looser(self, request: Request) -> Self | None:
        """Return the dialect with the next, less strict way to ask for JSON, or None if there is none.

        The prompt describes the reply too, so no way is essential.
        """
        if request.reply_schema is None or self.json == "prompt":
            return None
        return replace(self, json="json_object" if self.json == "json_schema" else "prompt")

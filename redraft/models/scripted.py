"""A model that answers from a script, so that tests and the demo drive the real pipeline."""

import json
from collections.abc import Callable, Mapping, Sequence

from redraft.models.protocol import ModelError, Reply, Request
from redraft.records import Call

ScriptedReply = str | Mapping[str, object] | ModelError
"""One reply of a script. Text is returned as it is, a mapping as JSON, and an error is raised."""


class ScriptedModel:
    scripted = True

    def __init__(
        self,
        replies: Sequence[ScriptedReply] | Callable[[Request], ScriptedReply],
        name: str = "scripted",
        *,
        seconds: float = 0,
        cost: float | None = None,
    ) -> None:
        """Take the replies in order, or a function that gives one for each request.

        Each call reports `seconds` and `cost` without waiting. No tokens are reported: none were used.
        """
        self.name = name
        self.requests: list[Request] = []
        self._replies = replies
        self._seconds = seconds
        self._cost = cost

    def complete(self, request: Request) -> Reply:
        self.requests.append(request)
        line = self._next_reply(request)
        if isinstance(line, ModelError):
            raise line
        text = line if isinstance(line, str) else json.dumps(dict(line), ensure_ascii=False)
        call = Call(
            role=request.role,
            model=self.name,
            seconds=self._seconds,
            cost=self._cost,
            characters=request.characters + len(text),
        )
        return Reply(text=text, call=call)

    def _next_reply(self, request: Request) -> ScriptedReply:
        if callable(self._replies):
            return self._replies(request)
        if len(self.requests) > len(self._replies):
            return ModelError(f"The script has no reply left for the {request.role}.")
        return self._replies[len(self.requests) - 1]

"""Any OpenAI-compatible chat endpoint.

openai is imported at the first call, because importing it takes longer than the server takes to start.
"""

import re
import time
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from redraft.models.completion import Completion, encodable, read_completion
from redraft.models.dialect import Dialect
from redraft.models.endpoint import Endpoint
from redraft.models.protocol import ModelError, Reply, Request
from redraft.records import Call

if TYPE_CHECKING:
    from openai import OpenAI

_QUOTA = re.compile(r"insufficient_quota|billing_hard_limit|billing_not_active")
_SHOWN = 300


class _Answer(NamedTuple):
    status: int | None
    """None when nothing came back; `body` then says why."""
    body: str
    retry_after: float | None = None

    @property
    def rate_limited(self) -> bool:
        return self.status == 429 and not _QUOTA.search(self.body)

    @property
    def passing_fault(self) -> bool:
        return self.status is None or self.status in (408, 409) or self.status >= 500


class OpenAIModel:
    """Retries are made here, since the client's own would also retry a spent quota."""

    def __init__(self, endpoint: Endpoint, *, sleep: Callable[[float], None] = time.sleep) -> None:
        self.name = endpoint.model
        self._endpoint = endpoint
        self._sleep = sleep
        self._dialect = Dialect()

    def complete(self, request: Request) -> Reply:
        client = _client(self._endpoint)
        started = time.monotonic()
        answer = self._persist(client, request)
        if answer.status == 200:
            completion = read_completion(answer.body)
        else:
            completion = Completion("", self._explain(answer))
        call = self._call(request, completion, time.monotonic() - started)
        if completion.problem is None:
            return Reply(text=completion.text, call=call)
        redact = self._endpoint.redact
        message = f"The {request.role}'s model, {self.name}, {redact(completion.problem)}"
        raise ModelError(message, call=call, raw=redact(completion.text) or None)

    def _persist(self, client: "OpenAI", request: Request) -> _Answer:
        """The first good answer, or the one after which there is nothing left to try."""
        dialect, faults, limits, waited = self._dialect, 0, 0, 0.0
        while True:
            answer = self._post(client, dialect, request)
            if answer.status == 200:
                self._dialect = dialect
                return answer
            if answer.rate_limited:
                pause = answer.retry_after or min(2.0**limits, 30)
                limits, waited = limits + 1, waited + max(pause, 1)
                if waited > self._endpoint.max_wait:
                    return answer
                self._sleep(pause)
            elif answer.status and (simpler := dialect.simpler(request, answer.status, answer.body)):
                dialect = simpler
            elif answer.passing_fault and faults < self._endpoint.retries:
                self._sleep(min(answer.retry_after or 0.5 * 2**faults, 30))
                faults += 1
            elif answer.status == 500 and (looser := dialect.looser(request)):
                dialect = looser
            else:
                return answer

    def _post(self, client: "OpenAI", dialect: Dialect, request: Request) -> _Answer:
        import openai

        try:
            # The parsed form hides the body when it is not the shape that the client expects.
            raw = client.chat.completions.with_raw_response.create(**dialect.body(self.name, request))
        except openai.APIStatusError as error:
            retry_after = _seconds(error.response.headers.get("retry-after"))
            return _Answer(error.status_code, error.response.text, retry_after)
        except openai.APITimeoutError:
            return _Answer(None, f"did not answer within {self._endpoint.timeout:g} seconds.")
        except (openai.OpenAIError, ValueError):
            return _Answer(None, "could not be reached. Check the base URL and that the server is running.")
        return _Answer(200, raw.http_response.text)

    def _explain(self, answer: _Answer) -> str:
        if answer.status is None:
            return answer.body
        if answer.status in (401, 403):
            # The body is left out because it usually quotes part of the key.
            return f"refused the API key (HTTP {answer.status}). Check the key and what it may use."
        if answer.rate_limited:
            return "is still rate limited. Run the batch again later."
        if answer.status == 429:
            return "has no quota left. Add credit to the account, or use another key."
        said = " ".join(encodable(self._endpoint.redact(answer.body)).split())[:_SHOWN]
        if answer.status == 404:
            return f"was not found (HTTP 404). Check the model's name and the base URL. It said: {said}"
        return f"answered HTTP {answer.status}: {said}"

    def _call(self, request: Request, completion: Completion, seconds: float) -> Call:
        return Call(
            role=request.role,
            model=self.name,
            seconds=round(seconds, 3),
            input_tokens=completion.input_tokens,
            output_tokens=completion.output_tokens,
            cost=self._endpoint.cost(completion.input_tokens, completion.output_tokens),
            characters=request.characters + len(completion.text),
        )


@lru_cache(maxsize=16)
def _client(endpoint: Endpoint) -> "OpenAI":
    """Shared between runs, so that a batch reuses its connections."""
    import httpx2
    import openai

    # Given no key, the client would send the one in the environment to whatever server this is.
    key = (endpoint.api_key or "").strip() or "no-key"
    if not (key.isascii() and key.isprintable()):
        raise ModelError("The API key has characters that no key has. Paste it again.")
    try:
        return openai.OpenAI(
            api_key=key, base_url=endpoint.base_url or None, timeout=endpoint.timeout, max_retries=0
        )
    except (httpx2.InvalidURL, ValueError):
        raise ModelError("The base URL is not valid. It looks like http://127.0.0.1:8080/v1.") from None


def _seconds(header: str | None) -> float | None:
    return float(header) if header and re.fullmatch(r"[0-9]+(\.[0-9]+)?", header) else None

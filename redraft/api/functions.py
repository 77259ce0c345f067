"""Wraps a plain function as a model, so that it meets the same contract, gate and budgets."""

import inspect
import logging
import os
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass

from redraft.api.function_replies import BadReturnValue, as_choice, as_report, as_ruling, as_text
from redraft.errors import RedraftError
from redraft.models import Endpoint, ModelError, Reply, Request, read_section
from redraft.models.completion import make_encodable
from redraft.records import Call, Rubric, Task

_OFFERED = {
    "writer": ("task", "sources"),
    "critic": ("draft", "task", "sources", "criteria"),
    "reviser": ("draft", "findings", "preserve", "task", "sources"),
    "verifier": ("claim", "passage"),
    "judge": ("a", "b", "task", "sources"),
}
_AS_MODEL = ("messages", "schema", "temperature")
_SECTIONS = {"a": "draft a", "b": "draft b"}
_log = logging.getLogger("redraft")


@dataclass(frozen=True)
class FunctionModel:
    """A caller's function, behind the interface of a model."""

    function: Callable[..., object]
    role: str
    wanted: tuple[str, ...]
    """The arguments that the function names."""
    rubric: Rubric
    task: Task

    @property
    def name(self) -> str:
        name = getattr(self.function, "__name__", "")
        return f"{name}()" if name.isidentifier() else f"{self.role} function"

    def complete(self, request: Request) -> Reply:
        arguments = {name: self._get_argument(name, request) for name in self.wanted}
        started = time.monotonic()
        try:
            text = make_encodable(self._to_reply(self.function(**arguments), request))
        except BadReturnValue as fault:
            problem = str(fault)
        except Exception as error:
            trace = traceback.format_exc()
            if (safe := _redact_key(trace)) == trace:
                _log.warning("The %s raised an exception.", self.role, exc_info=True)
            else:
                _log.warning("The %s raised an exception.\n%s", self.role, safe)
            problem = f"raised {type(error).__name__}: {error}"
        else:
            return Reply(text=text, call=self._record_call(request, text, started))
        message = make_encodable(_redact_key(f"The {self.role}, {self.name}, {problem}"))
        raise ModelError(message, call=self._record_call(request, "", started))

    def _get_argument(self, name: str, request: Request) -> object:
        match name:
            case "messages":
                return [message.model_dump() for message in request.messages]
            case "schema":
                return request.reply_schema
            case "temperature":
                return request.temperature
            case "sources":
                return [source.text for source in self.task.sources]
            case "criteria":
                return self._read_criteria(request)
        if name in request.records:
            return request.records[name]
        return read_section(request.messages, _SECTIONS.get(name, name)) or ""

    def _read_criteria(self, request: Request) -> dict[str, str]:
        """Return the questions by name: the rubric's, or else a plan's, which have a line each."""
        own = {each.name: each.question for each in self.rubric.critic_criteria}
        asked = read_section(request.messages, "criteria") or ""
        lines = [line.partition(": ") for line in asked.splitlines()]
        return own if lines[0][0] in own else {name: question for name, _, question in lines}

    def _to_reply(self, value: object, request: Request) -> str:
        if "messages" in self.wanted and isinstance(value, str):
            return value
        if self.role == "critic":
            return as_report(value, list(self._read_criteria(request)))
        return {"verifier": as_ruling, "judge": as_choice}.get(self.role, as_text)(value)

    def _record_call(self, request: Request, text: str, started: float) -> Call:
        """Record the call. Tokens and cost stay unknown, since the function may have called a model."""
        seconds, characters = round(time.monotonic() - started, 3), request.characters + len(text)
        return Call(role=request.role, model=self.name, seconds=seconds, characters=characters)


def _redact_key(text: str) -> str:
    """Remove the API key, which a function's own client may quote in an error that `to_json` exports."""
    return Endpoint("", api_key=os.environ.get("OPENAI_API_KEY")).redact_reply(text)


def read_parameters(function: Callable[..., object], role: str) -> tuple[str, ...]:
    """Return the names of the arguments that the function takes, of those that its role offers.

    Arguments go by name, so that more can be offered without breaking a function.
    """
    if inspect.iscoroutinefunction(function):
        raise RedraftError(f"The {role} is async. Wrap it in a plain function that calls asyncio.run.")
    offered = (*_OFFERED[role], *_AS_MODEL)
    remedy = f"Name its parameters from: {', '.join(offered)}."
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        raise RedraftError(f"The {role}'s parameters cannot be read. Wrap it. {remedy}") from None
    wanted: list[str] = []
    for each in parameters:
        if each.kind is each.VAR_KEYWORD:
            wanted += _OFFERED[role]
        elif each.name in offered and each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            wanted.append(each.name)
        elif each.default is each.empty and each.kind is not each.VAR_POSITIONAL:
            raise RedraftError(f"The {role} takes `{each.name}`, and is given nothing by that name. {remedy}")
    return tuple(dict.fromkeys(wanted))

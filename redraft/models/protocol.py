"""The interface of a chat model, with its requests, replies and errors."""

from collections.abc import Callable
from typing import Any, Literal, Protocol

from pydantic import Field

from redraft.errors import RedraftError
from redraft.records import Call, Record, content_id
from redraft.records.run import ErrorKind


class ChatMessage(Record):
    role: Literal["system", "user", "assistant"]
    content: str


class Request(Record):
    """One call's messages and options.

    The same inputs always give the same request, so a saved reply can be found again by `id`.
    """

    role: str
    messages: tuple[ChatMessage, ...]
    reply_schema: dict[str, Any] | None = None
    """The JSON schema that the reply should follow; None asks for plain text."""
    temperature: float | None = None
    max_tokens: int | None = None
    records: dict[str, object] = Field(default_factory=dict, exclude=True)
    """The data that the messages put in prose, for a plain function that stands in for a model."""

    @property
    def id(self) -> str:
        # `max_tokens` is left out, since it depends on which parallel calls came back first.
        return content_id(self.model_copy(update={"max_tokens": None}).plain())

    @property
    def characters(self) -> int:
        return sum(len(message.content) for message in self.messages)


class Reply(Record):
    text: str
    call: Call


class ModelError(RedraftError):
    """A call that gave nothing to use. `call` is what it still cost, and `raw` is what did come back."""

    def __init__(
        self, message: str, *, kind: ErrorKind = "call", call: Call | None = None, raw: str | None = None
    ) -> None:
        super().__init__(message)
        self.kind = kind
        self.call = call
        self.raw = raw


class PromptTooLong(ModelError):
    """The error raised when a server refuses a prompt for its length, or reads only part of it."""


class ChatModel(Protocol):
    """Anything that answers a request: an endpoint's model, a script or a function."""

    @property
    def name(self) -> str: ...

    def complete(self, request: Request) -> Reply:
        """Return the model's reply. Raise `ModelError`, and nothing else, when the call fails."""


Ask = Callable[[ChatModel, Request], Reply]
"""The function through which a role makes a call. The loop's counts the cost and enforces the budget."""


def ask_directly(model: ChatModel, request: Request) -> Reply:
    return model.complete(request)

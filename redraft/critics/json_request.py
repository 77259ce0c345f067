"""Asks a model for JSON, with one attempt at repair, and runs such calls in parallel."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

from redraft.critics.reply_schema import UnusableReply
from redraft.models import Ask, ChatMessage, ChatModel, ModelError, Request
from redraft.models.prompting import load_prompt

KEPT_REPLY = 20_000

T = TypeVar("T")
Each = TypeVar("Each")


class RepairFailed(ModelError):
    """The error raised when a model has answered twice, and neither reply could be used."""


def ask_for_json(model: ChatModel, request: Request, parse: Callable[[str], T], ask: Ask) -> T:
    """Return the model's parsed reply. If it is unusable, say why and ask once more."""
    first = ask(model, request).text
    try:
        return parse(first)
    except UnusableReply as fault:
        repair = _build_repair_request(request, first, fault)
    try:
        second = ask(model, repair).text
    except ModelError as error:
        raise ModelError(str(error), kind=error.kind, raw=first) from None
    try:
        return parse(second)
    except UnusableReply as fault:
        raise RepairFailed(
            f"The {request.role}'s reply could not be used, twice: {fault}.", raw=second
        ) from None


def raw_reply_of(error: ModelError) -> str | None:
    """Return the reply that came with the error, cut to the length that is stored."""
    return error.raw and error.raw[:KEPT_REPLY]


def run_in_parallel(work: Callable[[Each], T], items: Sequence[Each]) -> list[T]:
    """Run `work` on each item in a thread of its own, and return the results in the items' order.

    The threads are daemons, not an executor's: an exit must not wait for a slow model.
    """

    def run(item: Each, future: Future[T]) -> None:
        try:
            future.set_result(work(item))
        except BaseException as error:
            future.set_exception(error)

    futures: list[Future[T]] = [Future() for _ in items]
    threads = [Thread(target=run, args=pair, daemon=True) for pair in zip(items, futures, strict=True)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return [future.result() for future in futures]


def _build_repair_request(request: Request, reply: str, fault: UnusableReply) -> Request:
    exchange = (
        ChatMessage(role="assistant", content=reply[:KEPT_REPLY]),
        ChatMessage(role="user", content=f"{load_prompt('repair')}\n{fault}"),
    )
    return request.model_copy(update={"messages": request.messages + exchange})

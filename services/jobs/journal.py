"""Saves each reply before the loop sees it, so that a resumed run does not pay for it again."""

import threading
from dataclasses import dataclass

from redraft.models import ChatModel, ModelError, Reply, Request
from redraft.records import Call, Record
from storage.replies import ReplyFile


class SavedReply(Record):
    request: str
    model: str
    reply: Reply


class Journal:
    """One run's saved model replies. A failed call is not saved, so it is made again."""

    def __init__(self, file: ReplyFile) -> None:
        self._file = file
        self._saved = [SavedReply.model_validate(doc) for doc in file.read()]
        # Each is replayed once: a request that is repeated on purpose wants a second opinion.
        self._unplayed = list(self._saved)
        self._recent: list[SavedReply] = []
        self._unanswered = False
        self._lock = threading.Lock()
        self.replayed: list[Call] = []

    def complete(self, model: ChatModel, request: Request) -> Reply:
        """Return the saved reply to the request, or else call the model and save its reply."""
        saved = self._replay(request.id, model.name)
        if saved is None:
            try:
                saved = SavedReply(request=request.id, model=model.name, reply=model.complete(request))
            except ModelError:
                self._unanswered = True
                raise
            with self._lock:
                self._write([*self._saved, saved])
        self._recent.append(saved)
        return saved.reply

    def holds(self, call: Call) -> bool:
        return any(saved.reply.call == call for saved in self._saved)

    def finish_step(self) -> None:
        """Mark the loop's current step as done, so that `discard` keeps its replies."""
        self._recent, self._unanswered = [], False

    def discard(self) -> None:
        """Forget the failed step's replies, or resuming would fail on them for ever.

        Where a call went unanswered, that explains the failure, and the replies are kept.
        """
        if self._recent and not self._unanswered:
            self._write([saved for saved in self._saved if not any(saved is each for each in self._recent)])

    def _replay(self, request: str, model: str) -> SavedReply | None:
        with self._lock:
            for saved in self._unplayed:
                if (saved.request, saved.model) == (request, model):
                    self._unplayed.remove(saved)
                    self.replayed.append(saved.reply.call)
                    return saved
        return None

    def _write(self, saved: list[SavedReply]) -> None:
        self._file.write([each.plain() for each in saved])
        self._saved = saved


@dataclass(frozen=True)
class JournalledModel:
    """A model whose calls go through a journal."""

    model: ChatModel
    journal: Journal

    @property
    def name(self) -> str:
        return self.model.name

    def complete(self, request: Request) -> Reply:
        return self.journal.complete(self.model, request)

"""A review session: who is at the desk, and what they are working through."""

from typing import Annotated, Literal, Self

from pydantic import StringConstraints, model_validator

from redraft.records import Question, Record, content_id
from redraft.records.labelling import Sample
from services.labelling.ordering import Ref as Ref
from services.workspace import Workspace

Mode = Literal["label", "edit", "audit", "compare"]
Reviewer = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class ReviewSession(Record):
    batch: str
    mode: Mode = "label"
    reviewer: Reviewer
    order: Literal["", "worst", "uncertain", "split", "disputed", "first"] = ""
    """Of label mode's queue; or `first`, for the audit of first drafts."""

    @model_validator(mode="after")
    def _order_fits(self) -> Self:
        if self.order and self.mode != ("audit" if self.order == "first" else "label"):
            raise ValueError(f"{self.mode} mode has no order {self.order}; leave it out")
        return self

    @property
    def blind(self) -> bool:
        return self.mode in ("audit", "compare")

    @property
    def sample(self) -> Sample:
        return "first" if self.order == "first" else "final"

    @property
    def question(self) -> Question:
        """The question whose answer takes an item off the queue."""
        questions: dict[str, Question] = {"edit": "copy", "compare": "preference", "disputed": "adjudication"}
        return questions.get(self.order or self.mode, "verdict")

    @property
    def work(self) -> str:
        """The kind of work, within which drafts are shared out."""
        return f"{'blind ' * self.blind}{self.question}"


def browser_scope(workspace: Workspace) -> str:
    """Return the prefix of this workspace's keys in the browser's storage.

    The demo and a real workspace can share an address, and must not share unsent decisions.
    """
    return content_id(str(workspace.folder))

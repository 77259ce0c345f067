"""Who is at the desk, and what they are working through."""

import getpass
from typing import Annotated, Literal, NamedTuple

from pydantic import StringConstraints

from redraft.records import Question, Record, content_id
from services.workspace import Workspace

Mode = Literal["label", "edit"]
Reviewer = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Sitting(Record):
    batch: str
    mode: Mode = "label"
    reviewer: Reviewer

    @property
    def question(self) -> Question:
        """The one whose answer takes an item off the queue."""
        return "copy" if self.mode == "edit" else "verdict"


class Ref(NamedTuple):
    """One draft of the sitting's batch."""

    run: str
    round: int


def default_reviewer() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "me"


def browser_scope(workspace: Workspace) -> str:
    """The demo and a real workspace can share an address, and must not share unsent decisions."""
    return content_id(str(workspace.folder))

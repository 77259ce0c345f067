"""What the loop needs from a critic."""

from typing import NamedTuple, Protocol

from redraft.models.protocol import Ask, ask_directly
from redraft.records import Assessment, Finding, Task


class Context(NamedTuple):
    """All that a critic knows of the run. It never sees the writer's or the reviser's conversation."""

    parent: Assessment | None = None
    """The assessment of the draft that this one revises."""
    fixed: tuple[Finding, ...] = ()
    ask: Ask = ask_directly


FIRST_LOOK = Context()


class Critic(Protocol):
    @property
    def name(self) -> str: ...

    def assess(self, task: Task, draft: str, context: Context = FIRST_LOOK) -> Assessment:
        """A failed call is not raised: it gives an assessment with an `error` and no score."""

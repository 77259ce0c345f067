"""What the loop needs from a critic, and what that needs from its stages."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from redraft.models.protocol import Ask, ModelError, ask_directly
from redraft.records import Assessment, Finding, Task


class Context(NamedTuple):
    """All that a critic knows of the run. It never sees the writer's or the reviser's conversation."""

    parent: Assessment | None = None
    """The assessment of the draft that this one revises."""
    fixed: tuple[Finding, ...] = ()
    ask: Ask = ask_directly
    hints: tuple[Finding, ...] = ()
    """The checks' doubts, for a model to look into."""
    on_failure: Callable[[ModelError], None] = lambda _: None
    """Hears of a failure that did not come through `ask`."""


FIRST_LOOK = Context()


class Critic(Protocol):
    @property
    def name(self) -> str: ...

    def assess(self, task: Task, draft: str, context: Context = FIRST_LOOK) -> Assessment:
        """Judge the draft. A failed call is not raised: it gives an `error` and no score."""


class Stage(Protocol):
    @property
    def name(self) -> str: ...

    def judge(self, task: Task, draft: str, so_far: Assessment, context: Context) -> Assessment:
        """Return `so_far` with this stage's judgement added. A failed call gives an `error`."""

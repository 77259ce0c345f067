"""The interfaces of a critic and of its stages, and the context that they receive."""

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
    """A callback for a failure that did not come through `ask`."""


EMPTY_CONTEXT = Context()


class Critic(Protocol):
    """Anything that assesses a draft."""

    @property
    def name(self) -> str: ...

    def assess(self, task: Task, draft: str, context: Context = EMPTY_CONTEXT) -> Assessment:
        """Judge the draft. A failed call is not raised: it gives an `error` and no score."""


class Stage(Protocol):
    """One step of a critic's pipeline."""

    @property
    def name(self) -> str: ...

    def judge(self, task: Task, draft: str, so_far: Assessment, context: Context) -> Assessment:
        """Return `so_far` with this stage's judgement added. A failed call gives an `error`."""

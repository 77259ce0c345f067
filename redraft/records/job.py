"""What a batch is run with, and how far it has got."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from pydantic import Field

from redraft.records.base import Record
from redraft.records.rubric import Rubric
from redraft.records.wording import counted

CriticKind = Literal["checks", "local", "verifier", "model"]
WITHOUT_ENDPOINT: tuple[CriticKind, ...] = ("checks", "local")
"""The critics that need no key, and send nothing anywhere."""
RESUMABLE = (None, "cancelled", "model_error")
"""The stop reasons of the runs that a resumed batch takes up again."""


class BatchSettings(Record):
    """Fixed when a batch is first run, so that its runs can be compared. It holds no address and no key."""

    rubric: Rubric
    critic: CriticKind
    models: dict[str, str] = Field(default_factory=dict)
    """The model's name for each role that has one."""
    improve: bool = False
    """Each first draft is rewritten once with no critique and no gate, as a baseline for the loop."""
    local_model: str | None = None
    """The local critic's model, by name or folder."""


class Progress(NamedTuple):
    batch: str
    stops: Mapping[str | None, int]
    """How many runs have each stop reason; None counts the unfinished."""
    running: bool
    cancelling: bool
    steps: tuple[tuple[str, str], ...]
    """The title of each run in hand and what it is doing. Only the job's own process knows."""
    error: str | None
    """Why the job broke off, or else why one of its runs got no answer from a model."""
    preparing: str | None = None
    """The download or loading of a local model that the runs are waiting for."""
    decided: int = 0
    """How many stopped early and were then approved or discarded. A resume leaves them."""

    @property
    def total(self) -> int:
        return sum(self.stops.values())

    @property
    def stopped(self) -> int:
        return self.total - self.stops.get(None, 0)

    @property
    def decided_note(self) -> str:
        return f"A resume leaves out {counted(self.decided, 'run')} that an editor has decided."

    @property
    def resumable(self) -> int:
        return sum(self.stops.get(reason, 0) for reason in RESUMABLE) - self.decided

"""One task's whole trajectory."""

from typing import Literal

from pydantic import Field

from redraft.records.assessment import Assessment
from redraft.records.base import MAX_DRAFT, Meta, Offset, Record, Score
from redraft.records.task import Task

StopReason = Literal[
    "cancelled",
    "model_error",
    "verified_success",
    "no_material_defect",
    "needs_evidence",
    "needs_human",
    "repeated_draft",
    "repeated_defect",
    "revision_not_better",
    "plateau",
    "cost_budget",
    "latency_budget",
    "max_revisions",
]
UNRECORDED = "unrecorded"


class Call(Record):
    """What one model call used. A figure that the server did not report stays None."""

    role: str
    model: str
    seconds: float
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    characters: int | None = None
    """Sent and received. The token budget falls back on this where tokens are not reported."""


class Round(Record):
    number: Offset
    draft: str = Field(max_length=MAX_DRAFT)
    parent: Offset | None = None
    assessment: Assessment | None = None
    kept: bool = True
    gate: str | None = None
    """The gate's reason for keeping or refusing this revision, as a sentence."""
    regression: bool = False
    """The gate refused it for breaking something that was right."""
    author: str | None = None
    """Who wrote the draft: `given`, `writer`, `reviser` or `rules`."""
    targets: tuple[int, ...] = ()
    """Which findings of the parent round this revision was asked to mend, by position."""
    resolved: tuple[int, ...] = ()
    """Which findings of the parent round are gone, by position."""
    persists: tuple[int, ...] = ()
    """Which findings of the parent round are still there, by position."""
    came_back: tuple[int, ...] = ()
    """Which of this round's own findings an earlier revision had mended, by position."""
    change_ratio: Score | None = None
    calls: tuple[Call, ...] = ()
    meta: Meta = Field(default_factory=dict)


class Stop(Record):
    reason: str
    """A `StopReason`, or an imported run's own word."""
    detail: str | None = None
    calls: tuple[Call, ...] = ()
    """Calls that were paid for and led to no round."""


class Setup(Record):
    """How a run was configured. Imported runs have none."""

    rubric: str
    rubric_version: str
    max_revisions: Offset
    models: dict[str, str] = Field(default_factory=dict)
    prompts: dict[str, str] = Field(default_factory=dict)
    """The hash of each prompt template, by name."""
    scripted: bool = False
    """The model's replies came from a script."""
    scope: str | None = None
    max_change: Score | None = None
    max_tokens: int | None = None
    max_cost: float | None = None
    max_seconds: float | None = None
    release: str | None = None
    warnings: tuple[str, ...] = ()


class Run(Record):
    id: str = Field(min_length=1, max_length=500)
    task: Task = Task()
    title: str | None = None
    group: str | None = None
    critic: str | None = None
    setup: Setup | None = None
    rounds: tuple[Round, ...] = ()
    stop: Stop | None = None
    """None while the loop is still to finish."""
    meta: Meta = Field(default_factory=dict)

    @property
    def final(self) -> Round | None:
        """The last kept round."""
        return next((round_ for round_ in reversed(self.rounds) if round_.kept), None)

    def round(self, number: int) -> Round | None:
        return next((round_ for round_ in self.rounds if round_.number == number), None)

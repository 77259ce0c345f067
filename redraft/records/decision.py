"""What a person recorded. Decisions are only ever added: a later one or an undo supersedes."""

from typing import Literal, Self

from pydantic import Field, model_validator

from redraft.records.base import HumanVerdict, Meta, Offset, Record, Score, Severity

Question = Literal["verdict"]
Action = Literal["accept", "reject", "override", "label", "cant_judge", "undo"]


class Decision(Record):
    """`label` states a verdict without reference to the critic's, as imported labels do."""

    id: str = Field(min_length=1, max_length=100)
    run: str
    round: Offset
    reviewer: str = Field(min_length=1, max_length=200)
    action: Action
    question: Question = "verdict"
    verdict: HumanVerdict | None = None
    note: str | None = Field(default=None, max_length=20_000)
    score: Score | None = None
    scores: dict[str, Score] = Field(default_factory=dict)
    """Corrected scores, by criterion."""
    severity: Severity | None = None
    supersedes: str | None = None
    assessment: str | None = None
    rubric_version: str | None = None
    time: str | None = None
    seconds: float | None = Field(default=None, ge=0)
    blind: bool = False
    random: bool = False
    model_labelled: bool = False
    meta: Meta = Field(default_factory=dict)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        states_verdict = self.action in ("accept", "reject", "override", "label")
        if states_verdict and self.verdict is None:
            raise ValueError("verdict is missing; give pass or fail")
        if not states_verdict and self.verdict is not None:
            raise ValueError(f"{self.action} takes no verdict")
        if self.action == "override" and not (self.note or "").strip():
            raise ValueError("an override needs a reason in its note")
        if self.action == "undo" and self.supersedes is None:
            raise ValueError("an undo must name the decision that it supersedes")
        return self

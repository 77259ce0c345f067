"""Versioned criteria, checks and loop limits."""

from typing import Literal, Self

from pydantic import Field, ValidationError, model_validator

from redraft.records.base import MAX_ROUNDS, Record, Score, Severity, content_id

Role = Literal["writer", "critic", "reviser"]
Edits = Literal["anywhere", "paragraph", "sentence"]
Release = Literal["human_approval", "automatic"]


class Criterion(Record):
    name: str = Field(pattern=r"^[a-z][a-z0-9_-]*$", max_length=60)
    question: str = Field(min_length=1, max_length=2_000)
    weight: float = Field(default=1, gt=0, le=1_000)
    blocking: bool = False


class Limits(Record):
    max_revisions: int = Field(default=3, ge=0, le=MAX_ROUNDS - 1)
    patience: int = Field(default=2, ge=1)
    """How many refusals in a row end the run."""
    top_k: int = Field(default=1, ge=1)
    """How many findings one revision is asked to mend."""
    min_severity: Severity = 3
    min_gain: Score = 0.01
    """What a revision must add to a model's score to be kept."""
    epsilon: Score = 0.02
    """Two kept revisions in a row that gain less than this are a plateau."""
    max_tokens: int | None = Field(default=None, ge=1)
    max_cost: float | None = Field(default=None, gt=0)
    max_seconds: float | None = Field(default=None, gt=0)


class Scope(Record):
    """What a revision may change."""

    edits: Edits = "anywhere"
    max_change: Score = 1


class Policy(Record):
    """When a draft is worth a call to the model critic."""

    call: Literal["always", "high_stakes", "figures"] = "always"
    sample: Score = 0.1
    """Under `figures`, the share of the other drafts that go to the model too."""


class Rubric(Record):
    name: str = Field(min_length=1, max_length=100)
    description: str = ""
    criteria: tuple[Criterion, ...] = Field(min_length=1, max_length=50)
    checks: tuple[str, ...] = ()
    """Each check answers the criterion of the same name."""
    needs_sources: bool = False
    release: Release = "human_approval"
    models: dict[Role, str] = Field(default_factory=dict)
    limits: Limits = Limits()
    scope: Scope = Scope()
    policy: Policy = Policy()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        names = [criterion.name for criterion in self.criteria]
        for position, name in enumerate(names):
            if name in names[:position]:
                raise ValueError(f"criteria[{position}].name: {name} is used twice; rename one")
        for position, check in enumerate(self.checks):
            if check not in names:
                raise ValueError(f"checks[{position}]: no criterion is named {check}; add one")
        return self

    @property
    def version(self) -> str:
        return content_id(self.plain())

    def with_limits(self, **changes: float | None) -> Self:
        """Raises `ValueError`, naming the limit, if a change is not valid."""
        try:
            limits = Limits.model_validate({**self.limits.model_dump(), **changes})
        except ValidationError as error:
            fault = error.errors()[0]
            raise ValueError(f"limits.{fault['loc'][0]}: {fault['msg']}") from None
        return self.model_copy(update={"limits": limits})

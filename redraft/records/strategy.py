"""The strategy by which a run's first draft is written, and its settings."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from redraft.records.base import Record
from redraft.records.plan import MAX_STEPS

StrategyKind = Literal["revise", "best_of_n", "self_consistency", "plan"]
MAX_SAMPLES = 20
MAX_STEP_RETRIES = 10
USUAL_SAMPLES: dict[StrategyKind, int] = {"revise": 1, "best_of_n": 3, "self_consistency": 5, "plan": 1}
_PLAN_ONLY = ("max_steps", "step_retries", "approve_plan")


class Strategy(Record):
    kind: StrategyKind = "revise"
    samples: int = Field(default=1, ge=1, le=MAX_SAMPLES)
    """The number of candidates, answers or plans that are asked for."""
    temperature: float = Field(default=0.8, gt=0, le=2)
    """The temperature of the calls that sample. At 0 they would all say the same."""
    max_steps: int = Field(default=8, ge=1, le=MAX_STEPS)
    step_retries: int = Field(default=2, ge=0, le=MAX_STEP_RETRIES)
    approve_plan: bool = False

    @model_validator(mode="before")
    @classmethod
    def _with_usual_samples(cls, data: Any) -> Any:
        kind = data.get("kind") if isinstance(data, dict) else None
        return next(
            ({"samples": usual} | data for each, usual in USUAL_SAMPLES.items() if each == kind), data
        )

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        if self.kind == "revise" and self.samples > 1:
            raise ValueError("samples needs the strategy best_of_n, self_consistency or plan")
        if self.kind in ("best_of_n", "self_consistency") and self.samples < 2:
            raise ValueError(f"{self.kind} needs at least 2 samples")
        if self.kind != "plan" and (stray := [name for name in _PLAN_ONLY if name in self.plain()]):
            raise ValueError(f"{stray[0]} needs the strategy plan")
        return self

    def changed(self, kind: StrategyKind | None = None, **changes: float | None) -> Self:
        """Return a copy with the changes that are not None. Another kind starts from its own defaults."""
        start = self.plain() if kind in (None, self.kind) else {"kind": kind}
        return self.model_validate(start | {name: new for name, new in changes.items() if new is not None})

    def __str__(self) -> str:
        return " ".join(
            [self.kind, *(f"{name}={value}" for name, value in self.plain().items() if name != "kind")]
        )

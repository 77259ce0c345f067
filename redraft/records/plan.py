"""A plan for a longer piece. It is validated when it is made, so any plan can be carried out."""

from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from redraft.records.base import Record

MAX_STEPS = 20
Sentence = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1_500)]


class PlanStep(Record):
    id: str = Field(pattern=r"^[\w-]+$", max_length=40)
    instruction: Sentence
    expected: Sentence
    """What the step's text must contain, as its critic is asked."""
    depends_on: tuple[str, ...] = ()


class Plan(Record):
    steps: tuple[PlanStep, ...] = Field(min_length=1, max_length=MAX_STEPS)
    """The steps, in the order in which their texts are joined."""
    success_criteria: tuple[Sentence, ...] = Field(min_length=1, max_length=10)

    @model_validator(mode="after")
    def _check_steps(self) -> Self:
        ids = [step.id for step in self.steps]
        for position, step in enumerate(self.steps):
            if step.id in ids[:position]:
                raise ValueError(f"two steps are named {step.id}; rename one")
            if unknown := [name for name in step.depends_on if name not in ids]:
                raise ValueError(
                    f"{step.id} depends on {unknown[0][:40]}, which is not a step; add or drop it"
                )
        try:
            self.in_order()
        except CycleError as error:
            raise ValueError(
                f"the steps {' → '.join(error.args[1])} form a cycle; drop a dependency"
            ) from None
        return self

    def in_order(self) -> list[PlanStep]:
        """Return the steps, each after those that it depends on."""
        steps = {step.id: step for step in self.steps}
        sorter = TopologicalSorter({step.id: step.depends_on for step in self.steps})
        return [steps[name] for name in sorter.static_order()]

    def outline(self) -> str:
        return "\n".join(f"{number}. {step.instruction}" for number, step in enumerate(self.steps, 1))

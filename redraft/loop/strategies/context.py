"""What every strategy works with."""

from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple, TypeVar

from redraft.loop.steps import Moves
from redraft.models import Model, ModelError, Reply, Request
from redraft.models.prompting import Section, conversation, prompt, prompt_hashes, task_sections
from redraft.records import Call, Execution, Round, Setup, Stop, Strategy, Task

T = TypeVar("T")
_PROMPTS = {"self_consistency": ("answer",), "plan": ("planner", "step")}


class Step(NamedTuple):
    """A note of what the loop is about to do."""

    message: str


Event = Step | Execution | Round | Stop
Opening = Generator[Step | Execution | Round, None, Stop | None]
"""Ends in round 0, or in a stop, or both. Without a stop, the loop goes on to revise."""


def with_strategy(setup: Setup, strategy: Strategy) -> Setup:
    """The record for a run whose first draft is left to the strategy."""
    if strategy.kind == "revise":
        return setup
    prompts = setup.prompts | prompt_hashes(*_PROMPTS.get(strategy.kind, ()))
    return setup.model_copy(update={"strategy": strategy, "prompts": prompts})


class Work:
    def __init__(self, moves: Moves) -> None:
        self.moves = moves
        self.strategy = moves.rubric.strategy
        self._held: list[Call] = []

    def uncharged(self, round_: Round) -> Round:
        """Holds back the calls of a round that is not one of the run's own, for whatever is yielded next."""
        self._held += round_.calls
        return round_.model_copy(update={"calls": ()})

    def take(self) -> tuple[Call, ...]:
        calls, self._held = (*self._held, *self.moves.meter.take()), []
        return calls

    def open_with(self, round_: Round, **fields: object) -> Round:
        """Makes it round 0, charged with all that it took."""
        round_ = self.uncharged(round_).model_copy(update={**fields, "calls": self.take()})
        return self.moves.trail.add(round_)

    @property
    def over_budget(self) -> bool:
        """Whether the call that just failed was declined for its cost or time."""
        return self.moves.meter.failure("").reason in ("cost_budget", "latency_budget")

    def write(
        self,
        task: Task,
        brief: str | None = None,
        sections: Sequence[Section] = (),
        *,
        sampled: bool = False,
        **fields: Any,
    ) -> str:
        """Asks the writer, under the prompt named `brief` in place of its own. `fields` are the request's."""
        writer = self.moves.roles.writer
        if writer is None:
            raise ModelError("There is no model to write with.")
        if sampled:
            fields["temperature"] = self.strategy.temperature
        if brief:
            fields["messages"] = conversation(brief, [*task_sections(task), *sections])
            # A writer that is plain code makes no request, so it has to be told through its task.
            told = [prompt(brief), task.prompt or "", *(f"{name}:\n{text}" for name, text in sections)]
            task = task.model_copy(update={"prompt": "\n\n".join(told)})

        def ask(model: Model, request: Request) -> Reply:
            return self.moves.meter.ask(model, request.model_copy(update=fields))

        return writer.write(task, ask)

    def sample(self, noun: str, one: Callable[[], T]) -> Generator[Step, None, list[T]]:
        """As many samples as the strategy asks for, or as the budget allows."""
        samples: list[T] = []
        for number in range(1, self.strategy.samples + 1):
            yield Step(f"Writing {noun} {number} of {self.strategy.samples}")
            try:
                samples.append(one())
            except ModelError:
                if not (samples and self.over_budget):
                    raise
                break
        return samples

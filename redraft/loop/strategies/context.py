"""The context that each strategy receives, with the loop's steps and the writer, and the events it yields."""

from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple, TypeVar

from redraft.loop.steps import LoopSteps
from redraft.models import ChatModel, ModelError, Reply, Request
from redraft.models.prompting import Section, build_conversation, load_prompt, prompt_hashes, task_sections
from redraft.records import Call, Execution, Round, Setup, Stop, Strategy, Task

T = TypeVar("T")
_PROMPTS = {"self_consistency": ("answer",), "plan": ("planner", "step")}


class StatusNote(NamedTuple):
    """A note of what the loop is about to do."""

    message: str


Event = StatusNote | Execution | Round | Stop
FirstDraftEvents = Generator[StatusNote | Execution | Round, None, Stop | None]
"""A strategy's events, which end in round 0, a stop or both. Without a stop, the loop revises."""


def with_strategy(setup: Setup, strategy: Strategy) -> Setup:
    """Return the setup with the strategy and its prompts recorded, for a run with no given draft."""
    if strategy.kind == "revise":
        return setup
    prompts = setup.prompts | prompt_hashes(*_PROMPTS.get(strategy.kind, ()))
    return setup.model_copy(update={"strategy": strategy, "prompts": prompts})


class StrategyContext:
    """What a strategy receives: the loop's steps, its settings, and the calls not yet charged to a round."""

    def __init__(self, loop_steps: LoopSteps) -> None:
        self.loop_steps = loop_steps
        self.strategy = loop_steps.rubric.strategy
        self._held: list[Call] = []

    def hold_calls(self, round_: Round) -> Round:
        """Return the round without its calls, and hold them for whatever is yielded next.

        This is for a round that is not one of the run's own.
        """
        self._held += round_.calls
        return round_.model_copy(update={"calls": ()})

    def take(self) -> tuple[Call, ...]:
        """Return the held calls and the meter's uncharged ones, and mark them as charged."""
        calls, self._held = (*self._held, *self.loop_steps.meter.take()), []
        return calls

    def add_first_round(self, round_: Round, **fields: object) -> Round:
        """Add it to the run as round 0, charged with all the calls that it took."""
        round_ = self.hold_calls(round_).model_copy(update={**fields, "calls": self.take()})
        return self.loop_steps.history.add(round_)

    @property
    def over_budget(self) -> bool:
        """Whether the call that just failed was declined for its cost or time."""
        return self.loop_steps.meter.failure("").reason in ("cost_budget", "latency_budget")

    def write(
        self,
        task: Task,
        brief: str | None = None,
        sections: Sequence[Section] = (),
        *,
        sampled: bool = False,
        **fields: Any,
    ) -> str:
        """Ask the writer, under the prompt named `brief` in place of its own. `fields` are the request's."""
        writer = self.loop_steps.roles.writer
        if writer is None:
            raise ModelError("There is no model to write with.")
        if sampled:
            fields["temperature"] = self.strategy.temperature
        if brief:
            fields["messages"] = build_conversation(brief, [*task_sections(task), *sections])
            # A writer that is plain code makes no request, so it has to be told through its task.
            told = [load_prompt(brief), task.prompt or "", *(f"{name}:\n{text}" for name, text in sections)]
            task = task.model_copy(update={"prompt": "\n\n".join(told)})

        def ask(model: ChatModel, request: Request) -> Reply:
            return self.loop_steps.meter.ask(model, request.model_copy(update=fields))

        return writer.write(task, ask)

    def sample(self, noun: str, one: Callable[[], T]) -> Generator[StatusNote, None, list[T]]:
        """Return as many results of `one` as the strategy asks for, or as the budget allows."""
        samples: list[T] = []
        for number in range(1, self.strategy.samples + 1):
            yield StatusNote(f"Writing {noun} {number} of {self.strategy.samples}")
            try:
                samples.append(one())
            except ModelError:
                if not (samples and self.over_budget):
                    raise
                break
        return samples

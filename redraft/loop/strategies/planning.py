"""Gets a valid plan from the writer's model: one plan, or the one that most samples agree on."""

from collections.abc import Generator

from pydantic import ValidationError

from redraft.critics.findings import word_set
from redraft.loop.strategies.context import StatusNote, StrategyContext
from redraft.loop.strategies.voting import Ballot, count_ballots
from redraft.models import ModelError
from redraft.models.prompting import Section
from redraft.models.schemas import array_of, object_of
from redraft.records import Execution, Plan, PlanStep
from redraft.validation_messages import field_problems

_TEXT = {"type": "string"}
_TEXTS = array_of(_TEXT)
_STEP = object_of(id=_TEXT, instruction=_TEXT, expected=_TEXT, depends_on=_TEXTS)
_SCHEMA = object_of(steps=array_of(_STEP), success_criteria=_TEXTS)
# Nearly every instruction has these, so they say nothing of whether two agree.
_FILLER = word_set(
    "a an and the of on in to for with that what how it its is are write give say describe explain"
)


def make_plan(context: StrategyContext) -> Generator[StatusNote, None, Execution]:
    strategy, faults = context.strategy, list[str]()

    def ballot() -> Ballot[Plan]:
        """Ask for one plan. An invalid plan gets one repair attempt."""
        refusal: list[Section] = []
        for _ in range(2):
            reply = _ask(context, refusal)
            try:
                return Ballot(reply, _parse(reply, strategy.max_steps))
            except ValueError as fault:
                faults.append(str(fault))
                refusal = [("refused plan", reply), ("why refused", str(fault))]
        return Ballot(reply, None)

    ballots = yield from context.sample("plan", ballot)
    result = count_ballots(ballots, strategy.samples, is_same_plan, Plan.outline)
    if result is None:
        raise ModelError(f"The planner's plan could not be used, twice: {faults[-1]}.")
    plan, vote = result
    return Execution(
        plan=plan,
        tally=vote if strategy.samples > 1 else None,
        waiting=strategy.approve_plan or vote.tie,
        calls=context.take(),
    )


def _ask(context: StrategyContext, refusal: list[Section]) -> str:
    sections = [("step limit", f"At most {context.strategy.max_steps} steps."), *refusal]
    sampled = context.strategy.samples > 1
    return context.write(
        context.loop_steps.task, "planner", sections, sampled=sampled, role="planner", reply_schema=_SCHEMA
    )


def _parse(reply: str, max_steps: int) -> Plan:
    try:
        plan = Plan.model_validate_json(reply, extra="ignore")
    except ValidationError as error:
        raise ValueError("; ".join(field_problems(error)[:5])) from None
    if len(plan.steps) > max_steps:
        raise ValueError(f"it has {len(plan.steps)} steps, and the limit is {max_steps}")
    return plan


def is_same_plan(one: Plan, other: Plan) -> bool:
    """Return whether the plans have the same dependencies and, step by step, similar words.

    Samples never match word for word.
    """
    return _dependencies_of(one) == _dependencies_of(other) and all(map(_is_similar, one.steps, other.steps))


def _dependencies_of(plan: Plan) -> list[set[int]]:
    positions = {step.id: position for position, step in enumerate(plan.steps)}
    return [{positions[name] for name in step.depends_on} for step in plan.steps]


def _is_similar(one: PlanStep, other: PlanStep) -> bool:
    ours, theirs = (word_set(f"{step.instruction} {step.expected}") - _FILLER for step in (one, other))
    return len(ours & theirs) * 2 >= min(len(ours), len(theirs))

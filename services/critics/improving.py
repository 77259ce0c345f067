"""Improves a critic's prompt on one half of a batch's labels, and tests the best on the other."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

from redraft.critics.own_prompt import check_prompt
from redraft.errors import RedraftError
from redraft.models import ModelError
from redraft.records import content_id
from redraft.records.critics import AddedCritic, Attempt, PromptImprovement
from redraft.records.versions import CostEstimate
from redraft.tuning.comparison import MIN_HELD_OUT, compare_assessments, verdict_credit
from redraft.tuning.holdout import Case, split_cases
from redraft.tuning.prompts import prompt_request, propose_prompt
from redraft.tuning.reword import choose_lessons
from services.access.acting import require
from services.background import Job
from services.critics import registry, running
from services.critics.mistakes import labelled_cases
from services.rubrics.judging import CaseJudge, CaseResult, assess_all
from services.workspace import Batch, Workspace, batch_named

DEFAULT_ATTEMPTS = 3
MAX_ATTEMPTS = 10
_MOST_TO_LEARN_FROM = 100
_FEWEST_TO_LEARN_FROM = 6


class ImprovementSetup(NamedTuple):
    batch: Batch
    base: str
    prompt: str
    model: str
    attempts: int
    learning: list[Case]
    held_out: list[Case]
    budget: CostEstimate
    """The most that it will ask for, but for repairs of unusable replies."""

    def __str__(self) -> str:
        return (
            f"Up to {self.attempts} attempts on {len(self.learning):,} labelled drafts, then one test on "
            f"{len(self.held_out):,} others. At most {self.budget}"
        )


def plan(
    workspace: Workspace,
    batch_name: str,
    name: str,
    prompt: str | None = None,
    attempts: int = DEFAULT_ATTEMPTS,
) -> ImprovementSetup:
    """Return the plan and its budget, or raise with all that is lacking. No model is called."""
    batch = batch_named(workspace, batch_name)
    known = registry.added_critics(batch).get(registry.require_critic(batch, name))
    prompt, lacking = prompt or (known.prompt if known else None), []
    if not prompt:
        by_rubric = " A rubric is improved on the Rubrics page." * bool(known and known.kind == "rubric")
        lacking.append(
            f'Redraft does not have the prompt of "{name}". Give it, '
            f"with {{draft}} where the text goes.{by_rubric}"
        )
    try:
        usual = running.require_model(workspace)
    except RedraftError as error:
        lacking.append(str(error))
    learning, held_out = split_cases(labelled_cases(workspace, batch))
    humans, groups = [each.human for each in held_out], len({each.group for each in held_out})
    if min(humans.count("fail"), humans.count("pass"), groups) < MIN_HELD_OUT:
        lacking.append(
            f"The test needs {MIN_HELD_OUT} fails, {MIN_HELD_OUT} passes "
            f"and {MIN_HELD_OUT} groups in the half of the "
            f"labels that is held out, and has {humans.count('fail')}, "
            f"{humans.count('pass')} and {groups}. Label more drafts."
        )
    elif len(learning) < _FEWEST_TO_LEARN_FROM:
        lacking.append(f"Only {len(learning)} labels are left to learn from. Label drafts of more groups.")
    if lacking or not prompt:
        raise RedraftError("\n".join(lacking))
    check_prompt(prompt)
    learning = sorted(learning, key=lambda each: content_id(each.run, each.round))[:_MOST_TO_LEARN_FROM]
    made = ImprovementSetup(
        batch,
        name,
        prompt,
        known.model if known and known.model else usual,
        attempts,
        learning,
        held_out,
        CostEstimate(),
    )
    return made._replace(budget=_estimate(workspace, made))


def _estimate(workspace: Workspace, made: ImprovementSetup) -> CostEstimate:
    """Count the calls, as if no attempt got everything right and each prompt were as long as the first."""
    bench = CaseJudge(workspace, made.batch, "model", rehearsal=True)
    for attempt in range(made.attempts + 1):
        judge = bench.judge_by_prompt(made.prompt + " " * attempt, made.model)
        for case in (*made.learning, *made.held_out * (attempt < 2)):
            judge(case)
        if attempt:
            bench.author(made.model).complete(
                prompt_request(made.prompt + " " * attempt, choose_lessons(made.learning), {}, ())
            )
    return bench.estimate()


def start(workspace: Workspace, made: ImprovementSetup) -> None:
    require("admin")

    def work(job: Job) -> None:
        improved = improve(workspace, made, CaseJudge(workspace, made.batch, "model"), job.report)
        job.update(**({"result": improved.name} if isinstance(improved, AddedCritic) else {"note": improved}))

    running.start_job(made.batch, work)


def improve(
    workspace: Workspace, made: ImprovementSetup, bench: CaseJudge, report: Callable[[str, int, int], None]
) -> AddedCritic | str:
    """Store and return the best prompt as a critic, or return why there is none."""

    def assess(prompt: str, cases: Sequence[Case], step: str) -> list[CaseResult]:
        return assess_all(
            workspace, bench.judge_by_prompt(prompt, made.model), cases, True, partial(report, step)
        )

    def find_wrong(prompt: str, step: str) -> list[Case]:
        judged = zip(made.learning, assess(prompt, made.learning, step), strict=True)
        return [
            case._replace(recorded=each.assessment)
            for case, each in judged
            if verdict_credit(each.assessment.verdict, case.human) < 1
        ]

    def loss(wrong: Sequence[Case]) -> float:
        # Fails and passes weigh the same, or giving the commoner verdict to everything would be a gain.
        return sum(1 / sum(each.human == case.human for each in made.learning) for case in wrong)

    best, wrong = made.prompt, find_wrong(made.prompt, "Trying your prompt")
    base_wrong, tried = len(wrong), list[Attempt]()
    # The held-out drafts, with their notes and tags, stay out of this loop.
    guidance = workspace.read_tags().guidance
    tags = {tag: guidance.get(tag, "") for case in made.learning for tag in case.tags}
    while wrong and len(tried) < made.attempts:
        report(f"Proposing prompt {len(tried) + 1}", 0, 1)
        author = bench.author(made.model)
        try:
            proposed = propose_prompt(author, best, choose_lessons(wrong), tags, tried)
        except ModelError as error:
            author.journal.discard()
            raise RedraftError(f"No prompt was proposed. {error}") from None
        now = find_wrong(proposed.prompt, f"Trying prompt {len(tried) + 1}")
        tried.append(Attempt(summary=proposed.summary, wrong=len(now)))
        if loss(now) < loss(wrong) - 1e-9:
            best, wrong = proposed.prompt, now
    if best == made.prompt:
        if not base_wrong:
            return (
                f"The prompt gets all {len(made.learning):,} labels to "
                "learn from right, so nothing is proposed."
            )
        return (
            f"None of {len(tried)} attempts beat the prompt on the "
            "labels to learn from, so nothing is proposed."
        )
    known, version = registry.added_critics(made.batch), content_id(best, made.model)
    if same := next((each for each in known.values() if each.version == version and each.improvement), None):
        return same  # It has had its one test.
    old, new = (
        assess(each, made.held_out, f"Testing {which}")
        for each, which in ((made.prompt, "your prompt"), (best, "the new prompt"))
    )
    improvement = PromptImprovement(
        base=made.base,
        base_prompt=made.prompt,
        learnt_from=len(made.learning),
        base_wrong=base_wrong,
        attempts=tuple(tried),
        result=compare_assessments(
            made.held_out, [each.assessment for each in old], [each.assessment for each in new]
        ),
        tests=1 + sum(each.improvement is not None for each in known.values()),
        model_labelled=sum(each.is_model_labelled for each in made.held_out),
    )
    names = (
        f"{made.base[: registry.MAX_NAME - 15].strip()} improved" + f" {at}" * (at > 1) for at in count(1)
    )
    name = next(each for each in names if each not in registry.list_names(made.batch))
    critic = AddedCritic(
        name=name,
        kind="prompt",
        version=version,
        prompt=best,
        model=made.model,
        fitted=True,
        improvement=improvement,
    )
    running.store_results(made.batch, critic, made.held_out, new)
    return critic

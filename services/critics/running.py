"""Has a rubric, the checks or a user's prompt judge a batch's drafts, as a background job."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from redraft.critics.own_prompt import check_prompt
from redraft.errors import RedraftError
from redraft.records import Assessment, content_id
from redraft.records.critics import AddedCritic
from redraft.records.job import Progress
from redraft.records.run import Replayed
from redraft.records.versions import CostEstimate
from redraft.records.wording import format_count
from redraft.tuning.holdout import Case, is_held_out
from services import model_settings
from services.access.acting import require
from services.background import Job, Runner, Work
from services.critics import registry
from services.critics.release import release_skippers
from services.rubrics import versions
from services.rubrics.judging import CaseJudge, CaseResult, assess_all, is_paid
from services.workspace import Batch, Workspace, batch_named

_AT_ONCE = 200
_REHEARSED = 50


def require_model(workspace: Workspace) -> str:
    """Return the name of the critic's model, or raise if none is connected."""
    if not model_settings.describe_connection(workspace).configured:
        raise RedraftError(f"This needs a model, and none is connected: {model_settings.HOW_TO_CONFIGURE}.")
    return model_settings.model_names(workspace)["critic"]


def from_prompt(
    workspace: Workspace, batch: str, name: str, prompt: str, model: str | None = None
) -> AddedCritic:
    check_prompt(prompt)
    model = (model or "").strip() or require_model(workspace)
    # A proposed prompt stays fitted to these labels, whatever it is called.
    known = registry.added_critics(batch_named(workspace, batch)).values()
    fitted = any(each.fitted and (each.prompt or "").split() == prompt.split() for each in known)
    return AddedCritic(
        name=name, kind="prompt", version=content_id(prompt, model), prompt=prompt, model=model, fitted=fitted
    )


def from_rubric(workspace: Workspace, name: str, reference: str, judged_by: str | None = None) -> AddedCritic:
    """Return a critic that applies a rubric: with a model if there is one, and else with the checks."""
    rubric, _ = versions.resolve(workspace, reference)
    judged_by = judged_by or (
        "model" if model_settings.describe_connection(workspace).configured else "checks"
    )
    model = (
        require_model(workspace) and model_settings.model_names(workspace, rubric)["critic"]
        if is_paid(judged_by)
        else None
    )
    is_kept = versions.label_of(workspace, rubric.name, rubric.version)
    return AddedCritic(
        name=name,
        kind="rubric",
        version=content_id(rubric.version, judged_by, model),
        rubric=f"{rubric.name}@{rubric.version}" if is_kept else reference,
        judged_by=judged_by,
        model=model,
        fitted=versions.is_fitted(workspace, rubric.version),
    )


def _list_unjudged(batch: Batch, critic: AddedCritic, only_labelled: bool) -> list[tuple[str, int]]:
    """Return the final and the labelled drafts that the critic has yet to judge."""
    found = []
    for run in list(batch.runs.values()):
        for round_ in run.drafts:
            is_labelled = bool(batch.ledger.verdicts.get((run.id, round_.number)))
            is_wanted = is_labelled or (round_ is run.final and not only_labelled)
            # Its verdicts on the drafts that it learnt from would flatter it.
            is_learnt = critic.fitted and is_labelled and not is_held_out(run.group or run.id)
            if is_wanted and not is_learnt and all(each[0] != critic.name for each in round_.others):
                found.append((run.id, round_.number))
    return found


def _read_drafts(batch: Batch, drafts: Sequence[tuple[str, int]]) -> Iterator[Case]:
    for name, number in drafts:
        if (run := batch.run(name)) and (round_ := run.round(number)):
            yield Case(name, number, run.group or name, run.task, round_.draft, None)


def _prepare(
    workspace: Workspace, batch: Batch, critic: AddedCritic, rehearsal: bool
) -> tuple[CaseJudge, Callable[[Case], CaseResult]]:
    registry.check_name(batch, critic)
    bench = CaseJudge(workspace, batch, critic.judged_by or "model", rehearsal=rehearsal)
    if critic.prompt:
        return bench, bench.judge_by_prompt(critic.prompt, critic.model or "")
    return bench, bench.judge(versions.resolve(workspace, critic.rubric or "")[0])


def estimate(
    workspace: Workspace, batch_name: str, critic: AddedCritic, only_labelled: bool = False
) -> tuple[int, CostEstimate]:
    """Return how many drafts it would judge and what that would cost, going by a sample of them."""
    batch = batch_named(workspace, batch_name)
    drafts, (bench, judge) = (
        _list_unjudged(batch, critic, only_labelled),
        _prepare(workspace, batch, critic, True),
    )
    sample = drafts[:: len(drafts) // _REHEARSED or 1] if is_paid(critic.judged_by or "model") else []
    for case in _read_drafts(batch, sample):
        judge(case)
    return len(drafts), bench.estimate().times(len(drafts) / (len(sample) or 1))


def start(workspace: Workspace, batch_name: str, critic: AddedCritic, only_labelled: bool = False) -> None:
    require("admin")
    batch = batch_named(workspace, batch_name)
    _, judge = _prepare(workspace, batch, critic, False)
    paid, drafts = is_paid(critic.judged_by or "model"), _list_unjudged(batch, critic, only_labelled)

    def report(job: Job, before: int, done: int, _: int) -> None:
        job.report(f"Judging as {critic.name}", before + done, len(drafts))

    def work(job: Job) -> None:
        cases, done, stored = _read_drafts(batch, drafts), 0, 0
        while chunk := list(islice(cases, _AT_ONCE)):
            judged = assess_all(workspace, judge, chunk, paid, partial(report, job, done))
            stored += store_results(batch, critic, chunk, judged)
            done += len(chunk)
        failed = f" Calls failed on {done - stored:,}: run it again for those." * (done > stored)
        job.update(result=critic.name, note=f"{critic.name} judged {format_count(stored, 'draft')}.{failed}")
        release_skippers(workspace, batch)

    start_job(batch, work)


def store_results(
    batch: Batch, critic: AddedCritic, cases: Sequence[Case], judged: Sequence[CaseResult]
) -> int:
    """Store the verdicts, and return how many. A failed call is none, so its draft can be judged again."""

    def as_replay(assessment: Assessment, result: CaseResult) -> Replayed:
        rubric = (critic.rubric or "").rpartition("@")[0]
        return Replayed(
            name=critic.name,
            rubric=rubric,
            rubric_version=critic.version,
            critic=result.critic,
            assessment=assessment,
            calls=result.calls,
        )

    pairs = zip(cases, judged, strict=True)
    made = {
        (case.run, case.round): as_replay(each.assessment, each)
        for case, each in pairs
        if not each.assessment.error
    }
    registry.register(batch, critic)
    registry.store_replays(batch, made)
    return len(made)


def _runner(batch: Batch) -> Runner:
    return Runner(batch.critic_job, batch.critic_job_lock)


def start_job(batch: Batch, work: Work) -> None:
    if not _runner(batch).start(work, step="Reading the drafts"):
        raise RedraftError(f'A critic is at work on "{batch.name}". Wait for it, or cancel it.')


def progress(workspace: Workspace, batch_name: str) -> Progress:
    batch = batch_named(workspace, batch_name)
    return _runner(batch).progress() if batch.critic_job.read() else Progress()


def cancel(workspace: Workspace, batch_name: str) -> None:
    require("admin")
    _runner(batch_named(workspace, batch_name)).cancel()


def wait(workspace: Workspace, batch_name: str, seconds: float | None = None) -> bool:
    return _runner(batch_named(workspace, batch_name)).wait(seconds)

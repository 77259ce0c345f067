"""Proposes a candidate rubric from one half of a batch's labels, and replays it on the other."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from redraft.errors import RedraftError
from redraft.models import ModelError
from redraft.records import Assessment, Rubric
from redraft.records.rubric import Thresholds
from redraft.records.run import Replayed
from redraft.records.versions import RECORDED, CostEstimate, Method, Replay, Version
from redraft.tuning.comparison import compare_rubrics
from redraft.tuning.holdout import Case, Split, drop_seen_cases, split_cases
from redraft.tuning.refit import refit
from redraft.tuning.rejudge import is_same_request, rejudge_assessment
from redraft.tuning.reword import choose_lessons, request_for, reword
from services.access.acting import require
from services.batch_settings import stored_settings
from services.critics.registry import store_replays
from services.rubrics import labels, versions
from services.rubrics.judging import CaseJudge, CaseResult, assess_all, is_paid
from services.workspace import Batch, Workspace, batch_named

ProgressCallback = Callable[[str, int, int], None]
"""Receives the step's name, how much is done and the total. It raises to stop the work."""

_MIN_TO_FIT = 3


class Trial(NamedTuple):
    """The rubric, the labelled batch and the critic that a proposal or replay uses."""

    name: str
    batch: str
    critic: str
    """A kind of critic, or `RECORDED`."""


def _ignore_progress(step: str, done: int, total: int) -> None:
    pass


def default_critic(workspace: Workspace, batch: str) -> str:
    """Return a critic that costs nothing: the recorded assessments if there are any, or else the checks."""
    return RECORDED if labels.count_labels(batch_named(workspace, batch)).recorded else "checks"


def _load_trial(workspace: Workspace, trial: Trial) -> tuple[Rubric, Batch, Split]:
    """Return the version in use, the batch, and its cases split into learning and held-out halves."""
    current = versions.version_of(versions.read_history(workspace, trial.name)).rubric
    batch = batch_named(workspace, trial.batch)
    if trial.critic != RECORDED:
        cases = labels.read_cases(batch)
    elif (ran := stored_settings(batch)) and not is_same_request(ran.rubric, current):
        raise RedraftError(
            f'"{batch.name}" was run under a rubric that asks other things than {trial.name} does now. '
            "Choose a critic that judges the drafts again."
        )
    elif critic := labels.count_labels(batch).recorded:
        cases = [
            each for each in labels.read_cases(batch, trial.name) if each.critic == critic and each.recorded
        ]
    else:
        raise RedraftError(f'"{batch.name}" has no recorded scores from a model. Choose another critic.')
    if not cases:
        which = f" that was judged under {trial.name}" if trial.critic == RECORDED else ""
        raise RedraftError(
            f'"{batch.name}" has no labelled draft{which}. Label some, or choose another batch.'
        )
    return current, batch, split_cases(cases)


def estimate_proposal(workspace: Workspace, trial: Trial, method: Method) -> CostEstimate:
    current, batch, (learning, _) = _load_trial(workspace, trial)
    bench = CaseJudge(workspace, batch, trial.critic, rehearsal=True)
    if method == "reword":
        bench.proposer(current).complete(request_for(current, choose_lessons(learning)))
    else:
        bench.rehearse([current], learning)
    return bench.estimate()


def propose(
    workspace: Workspace, trial: Trial, method: Method, by: str, report: ProgressCallback = _ignore_progress
) -> Version:
    """Save and return a candidate, or return the version in use if nothing better is found.

    The held-out half is dropped here, so that no proposal can learn from it.
    """
    require("admin", by)
    current, batch, (learning, _) = _load_trial(workspace, trial)
    bench = CaseJudge(workspace, batch, trial.critic)
    if method == "reword":
        report("Asking the model for a proposal", 0, 1)
        shown, model = choose_lessons(learning), bench.proposer(current)
        try:
            candidate, summary = reword(current, shown, model)
        except ModelError:
            model.journal.discard()
            raise
        note = f'Reworded by {model.name} from {len(shown)} drafts of "{batch.name}". {summary}'
        return versions.save(workspace, candidate, by, "reworded", note)
    humans = [case.human for case in learning if case.human]
    if min(humans.count("pass"), humans.count("fail")) < _MIN_TO_FIT:
        raise RedraftError(
            f"A refit needs {_MIN_TO_FIT} passes and {_MIN_TO_FIT} fails outside the held-out half, and "
            f'"{batch.name}" has {humans.count("pass")} and {humans.count("fail")}. Label more drafts.'
        )
    step = partial(report, "Assessing the drafts to learn from")
    found: dict[Thresholds | None, list[CaseResult]] = {}

    def assess_under(rubric: Rubric) -> list[Assessment]:
        # Thresholds change no request, so a model is paid for the first of these alone.
        if (bounds := rubric.thresholds) not in found:
            found[bounds] = assess_all(
                workspace,
                bench.judge(current.changed(thresholds=bounds)),
                learning,
                is_paid(trial.critic),
                step,
            )
        made = [each.assessment for each in found[bounds]]
        return (
            made if rubric.limits == current.limits else [rejudge_assessment(each, rubric) for each in made]
        )

    candidate, critic = refit(current, humans, assess_under), found[current.thresholds][0].critic
    note = f'Refitted on {len(learning):,} labelled drafts of "{batch.name}", judged by {critic}.'
    return versions.save(workspace, candidate, by, "refitted", note)


def _prepare_replay(
    workspace: Workspace, trial: Trial, version: str
) -> tuple[Rubric, Rubric, Batch, list[Case]]:
    """Return the version in use, the candidate, the batch and the held-out cases to compare them on."""
    current, batch, (_, held_out) = _load_trial(workspace, trial)
    candidate = versions.version_of(versions.read_history(workspace, trial.name), version).rubric
    if candidate == current:
        raise RedraftError("That version is the one in use. Choose another to replay against it.")
    if trial.critic == RECORDED and not is_same_request(current, candidate):
        raise RedraftError(
            "This version asks the critic something new, which the recorded assessments cannot answer. "
            "Choose a critic that judges the drafts again."
        )
    if not (cases := drop_seen_cases([current, candidate], held_out)):
        raise RedraftError(f'No labelled draft of "{batch.name}" is held out. Label drafts of more runs.')
    return current, candidate, batch, cases


def estimate_replay(workspace: Workspace, trial: Trial, version: str) -> CostEstimate:
    current, candidate, batch, cases = _prepare_replay(workspace, trial, version)
    bench = CaseJudge(workspace, batch, trial.critic, rehearsal=True)
    bench.rehearse([current, candidate], cases)
    return bench.estimate()


def replay(
    workspace: Workspace, trial: Trial, version: str, by: str, report: ProgressCallback = _ignore_progress
) -> Replay:
    """Compare the candidate with the version in use on the held-out drafts, and store the result."""
    require("admin", by)
    by = versions.validate_author(by)
    current, candidate, batch, cases = _prepare_replay(workspace, trial, version)
    bench, sides = CaseJudge(workspace, batch, trial.critic), []
    for rubric, which in ((current, "the version in use"), (candidate, "the candidate")):
        judged = assess_all(
            workspace,
            bench.judge(rubric),
            cases,
            is_paid(trial.critic),
            partial(report, f"Replaying {which}"),
        )
        _store_assessments(batch, rubric, cases, judged)
        sides.append([each.assessment for each in judged])
    record = Replay(
        name=trial.name,
        base=current.version,
        candidate=candidate.version,
        batch=batch.name,
        critic=judged[0].critic,
        result=compare_rubrics(cases, (current, sides[0]), (candidate, sides[1])),
        model_labelled=sum(any(each.model_labelled for each in case.decisions) for case in cases),
        by=by,
        time=versions.timestamp(),
    )
    with workspace.rubrics.writing() as store:
        store(record)
    return record


def _store_assessments(
    batch: Batch, rubric: Rubric, cases: Sequence[Case], judged: Sequence[CaseResult]
) -> None:
    made = {
        (case.run, case.round): Replayed(rubric=rubric.name, rubric_version=rubric.version, **each._asdict())
        for case, each in zip(cases, judged, strict=True)
    }
    store_replays(batch, made)

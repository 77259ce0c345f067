"""Says which of a batch's drafts may skip review, by one critic's scores and the blind random labels."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from redraft.analysis import triage
from redraft.analysis.critic.labels import (
    CriticId,
    LabelledDraft,
    labelled_drafts,
    passed_over_drafts,
    split_by_critic,
)
from redraft.analysis.statistics.intervals import group_of, percent
from redraft.analysis.verdicts import human_verdict
from redraft.errors import RedraftError
from redraft.records import Facts, RunFacts
from redraft.records.triage import Point, Triage
from redraft.records.wording import format_count
from redraft.tuning.holdout import is_held_out
from services.analysis.facts import collect_facts
from services.critics import registry
from services.editing.auto_release import is_untouched
from services.rubrics import versions
from services.workspace import Batch, Workspace, batch_named

DEFAULT_ERROR = 0.1


class TriageInputs(NamedTuple):
    critic: CriticId
    runs: Sequence[RunFacts]
    """The runs that have stopped, with this critic's verdicts in place of their own."""
    labelled: Sequence[LabelledDraft]
    """The final drafts that were drawn at random and labelled blind, or passed over."""
    is_fitted: bool


def gather_evidence(
    workspace: Workspace, batch: Batch, name: str, version: str | None = None
) -> TriageInputs | None:
    """Return what is known of the critic's given version, or else of the one that judged the latest run."""
    critics = split_by_critic(collect_facts(workspace, batch.name), added=True)
    own = {key: each for key, each in critics.items() if (key.critic or registry.UNNAMED) == name}
    if version is not None:
        own = {key: each for key, each in own.items() if (key.rubric_version or "") == version}
    if not own:
        return None
    order = {run: at for at, run in enumerate(list(batch.runs))}
    critic = max(own, key=lambda key: order.get(own[key].runs[-1].id, 0))
    facts, added = own[critic], registry.added_critics(batch).get(name)
    is_fitted = (
        added.fitted if added and critic.added else versions.is_fitted(workspace, critic.rubric_version)
    )
    runs = [
        run
        for run in facts.runs
        if run.stop_reason and run.final and (run.final.verdict or run.final.score is not None)
    ]
    labelled = [
        each for each in _drawn_finals(facts) if not is_fitted or is_held_out(each.run.group or each.run.id)
    ]
    return TriageInputs(critic, runs, labelled, is_fitted)


def _drawn_finals(facts: Facts) -> list[LabelledDraft]:
    labelled = (
        each
        for each in labelled_drafts(facts, "random")
        if any((label.sample or "final") == "final" for label in each.labels)
    )
    missing = (
        each
        for each in passed_over_drafts(facts)
        if "final" in facts.unlabelled[each.run.batch, each.run.id, each.round.number]
    )
    return [
        each
        for each in (*labelled, *missing)
        if each.round is each.run.final and (each.round.verdict or each.round.score is not None)
    ]


def as_label(draft: LabelledDraft, by_score: bool) -> triage.ScoredLabel:
    # A tie or a missing label may be why a draft is hard, so it counts against skipping.
    return triage.ScoredLabel(
        triage.triage_score(draft.round, by_score), draft.human != "pass", group_of(draft.run)
    )


def reaches(run: RunFacts, threshold: float, by_score: bool) -> bool:
    score = triage.triage_score(run.final, by_score) if run.final else None
    return score is not None and score >= threshold


def list_skippers(batch: Batch, runs: Sequence[RunFacts], threshold: float, by_score: bool) -> list[RunFacts]:
    """Return the runs that reach the threshold, and that no person has judged, faulted or edited."""
    return [
        run
        for run in runs
        if run.final
        and reaches(run, threshold, by_score)
        and not any(each.verdict for each in batch.ledger.verdicts.get((run.id, run.final.number), ()))
        and is_untouched(batch, run)
    ]


def assess(
    workspace: Workspace, batch_name: str, name: str | None = None, max_error: float = DEFAULT_ERROR
) -> Triage:
    """Return the triage of the batch by one critic. It changes nothing."""
    if not 0 < max_error < 1:
        raise RedraftError("The error rate is a share between 0 and 1, such as 0.1 for 1 in 10.")
    batch = batch_named(workspace, batch_name)
    name = registry.require_critic(batch, name) if name or registry.list_names(batch) else registry.UNNAMED
    evidence = gather_evidence(workspace, batch, name) or TriageInputs(CriticId(name, None), (), (), False)
    finals = [run.final for run in evidence.runs if run.final]
    by_score = any(each.score is not None and each.verdict not in ("fail", "unknown") for each in finals)
    labels = [as_label(each, by_score) for each in evidence.labelled]
    steps = triage.list_steps([triage.triage_score(each, by_score) for each in finals], labels, max_error)
    chosen, count = triage.choose_step(steps, max_error), sum(bool(each.labels) for each in evidence.labelled)
    by_model = sum(each.model_labelled for each in evidence.labelled)
    barred = "Its labels are model-labelled, and only people's can release drafts." if by_model else None
    return Triage(
        critic=name,
        max_error=max_error,
        labels=count,
        threshold=chosen.threshold if chosen else None,
        by_score=by_score,
        share=chosen.share if chosen else 0,
        skip=[run.id for run in list_skippers(batch, evidence.runs, chosen.threshold, by_score)]
        if chosen
        else [],
        sentence=_state(count, chosen, max_error),
        outlook=_describe_outlook(count, steps, chosen, max_error),
        notes=_list_notes(batch, evidence, chosen, by_score, by_model),
        points=[
            Point(each.threshold, each.share, each.labels, int(each.fails), each.bound())
            for each in steps
            if each.labels
        ],
        barred=barred if chosen else "No draft can skip review.",
    )


def describe_error(max_error: float) -> str:
    ratio = Fraction(max_error).limit_denominator(1000)
    return f"1 in {ratio.denominator}" if ratio.numerator == 1 else f"{max_error * 100:.3g}%"


def _state(count: int, chosen: triage.ThresholdResult | None, max_error: float) -> str:
    if not count:
        return "No draft can skip review yet: that takes blind labels on final drafts drawn at random."
    given, most = (
        "With this label" if count == 1 else f"With these {count:,} labels",
        describe_error(max_error),
    )
    if chosen is None:
        return (
            f"{given}, no draft can skip review: they do not show that "
            f"at most {most} of the critic's best would fail."
        )
    return (
        f"{given}, {percent(chosen.share)} of drafts can skip review, "
        f"and with {triage.CONFIDENCE:.0%} confidence "
        f"at most {most} of those would have failed."
    )


def _describe_outlook(
    count: int,
    steps: Sequence[triage.ThresholdResult],
    chosen: triage.ThresholdResult | None,
    max_error: float,
) -> str:
    if not steps:
        return "This critic has passed no final draft."
    if steps[0].labels < triage.fewest_labels(max_error) and not steps[0].fails:
        return (
            f"It takes at least {triage.fewest_labels(max_error)} labels on drafts "
            f"that the critic passes, and there are {steps[0].labels}."
        )
    now, parts = chosen.share if chosen else 0, list[str]()
    for times in (2, 4, 8):
        if (share := triage.project(steps, max_error, times)) > now + 0.01 and len(parts) < 2:
            now = share
            parts.append(f"about {percent(share)} with {count * times:,} labels")
    if parts:
        return f"If further labels are like these, more could skip: {', and '.join(parts)}."
    if chosen:
        return "More labels would add little."
    best = steps[0]
    return (
        f"More labels are unlikely to help: {best.fails:,.0f} of its {best.labels:,} best "
        "labelled drafts failed. Improve the critic, or allow more errors."
    )


def _list_notes(
    batch: Batch, evidence: TriageInputs, chosen: triage.ThresholdResult | None, by_score: bool, by_model: int
) -> list[str]:
    notes = []
    if chosen:
        rule = f"scores it {chosen.threshold:g} or more, and does not fail it" if by_score else "passes it"
        notes.append(
            f"A draft skips if the critic {rule}. Of {chosen.labels:,} "
            f"such labelled drafts, {chosen.fails:,.0f} failed."
        )
        if chosen.independent < 0.9 * chosen.labels:
            notes.append(
                f"Since drafts of one group may fare alike, those count as {chosen.independent:.0f}."
            )
    if unsettled := sum(each.human is None for each in evidence.labelled):
        notes.append(
            f"Counted as failing: {format_count(unsettled, 'draft')} "
            "that the audit passed over, or that is tied."
        )
    if evidence.is_fitted:
        notes.append("This critic was fitted to labels, so only the held-out half of them count.")
    if unjudged := len(batch.runs) - len(evidence.runs):
        notes.append(
            f"Not counted: {format_count(unjudged, 'run')} with no "
            "final verdict from this version of the critic."
        )
    drawn = {each.run.id for each in evidence.labelled}
    others = sum(
        run.id not in drawn
        and bool(run.final and human_verdict(batch.ledger.verdicts.get((run.id, run.final.number), ())))
        for run in evidence.runs
    )
    if others and not evidence.is_fitted:
        notes.append(f"Not counted: {format_count(others, 'labelled draft')} that no audit drew at random.")
    if by_model:
        notes.append(f"{by_model:,} of the labels are model-labelled.")
    return notes

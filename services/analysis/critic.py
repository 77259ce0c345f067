"""Computes the Critic page's figures, for one critic at a time."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from heapq import nsmallest
from typing import get_args

from redraft.analysis.critic import bias, finding_accuracy
from redraft.analysis.critic.agreement import (
    agreement_over_time,
    measure_agreement,
    measure_reviewer_agreement,
    pairs_of,
)
from redraft.analysis.critic.corrected_rate import estimate_corrected_rate
from redraft.analysis.critic.critique_stats import Critique, critiques_of, measure_habits
from redraft.analysis.critic.labels import (
    CriticId,
    LabelKind,
    LabelledDraft,
    critic_of,
    labelled_drafts,
    split_by_critic,
)
from redraft.analysis.critic.page_data import AuditState, CriticDetail, CriticSummary
from redraft.analysis.critic.trust import Trust, measure_gap
from redraft.analysis.plan_steps import without_steps
from redraft.analysis.slices import divide
from redraft.analysis.statistics.intervals import group_of
from redraft.analysis.verdicts import count_votes, is_adjudicated, is_tied
from redraft.records import Decision, DraftKey, Facts, HumanVerdict, RunFacts
from redraft.records.assessment import Side
from redraft.records.labelling import Sample
from services.analysis.facts import collect_facts
from services.analysis.trust import rank_own_critics, trust_by_critic
from services.labelling.plan import hash_rank, plan_of, sampled_drafts
from services.workspace import Batch, Workspace, batch_named

MAX_RUNS = 1_000
"""How many runs are read for each of two purposes: to describe the critic, and to check it against marks."""
_MARKS = ("finding", "missed", "complete")


def rank_critics(workspace: Workspace, batch: str | None) -> list[Trust]:
    """Return the trust in each critic of one batch, or of all. Added critics come last."""
    known, own = trust_by_critic(workspace), facts_by_critic(workspace, batch, workspace.version)
    return rank_own_critics(workspace, batch) + [known[each] for each in own if each.added and each in known]


def critic_of_run(workspace: Workspace, batch: str | None, run: str | None) -> CriticId | None:
    """Return the critic that judged the run, or None if there is no such run."""
    stored = workspace.batch(batch) if batch and run else None
    return critic_of(stored.runs[run]) if stored and run in stored.runs else None


def summarise_critic(workspace: Workspace, batch: str | None, critic: Trust) -> CriticSummary:
    """Return the critic's agreement with people, its corrected pass rate and the state of its audits."""
    found = _build_summary(workspace, batch, critic.critic, workspace.version)
    # Drawing a sample changes no run and no decision, so this part is not cached.
    audits = [
        each for name in found.batches for each in _audit_states(batch_named(workspace, name), critic.critic)
    ]
    return found._replace(audits=audits)


def get_critic_detail(
    workspace: Workspace, batch: str | None, critic: CriticId, kind: LabelKind
) -> CriticDetail:
    """Return the critic's detailed figures, measured against one kind of label."""
    return _build_detail(workspace, batch, critic, kind, workspace.version)


def drafts_in_slice(
    workspace: Workspace, batch: str | None, critic: CriticId, field: str, value: str
) -> list[LabelledDraft]:
    """Return the drafts that the critic's agreement in one slice counts."""
    own = facts_by_critic(workspace, batch, workspace.version)[critic]
    runs = {(run.batch, run.id) for run in divide(own.runs, field).get(value, ())}
    return [each for each in labelled_drafts(own) if each.agrees is not None and _draft_key(each)[:2] in runs]


@lru_cache(maxsize=2)
def facts_by_critic(workspace: Workspace, batch: str | None, version: object) -> Mapping[CriticId, Facts]:
    """Return each critic's facts.

    `version` is here, and below, only as part of the cache's key.
    """
    return split_by_critic(without_steps(collect_facts(workspace, batch)), added=True)


@lru_cache(maxsize=4)
def _build_summary(
    workspace: Workspace, batch: str | None, critic: CriticId, version: object
) -> CriticSummary:
    own = facts_by_critic(workspace, batch, version)[critic]
    drafts = {kind: labelled_drafts(own, kind) for kind in get_args(LabelKind)}
    return CriticSummary(
        gap=measure_gap(trust_by_critic(workspace)[critic].name, drafts["all"]),
        corrected=estimate_corrected_rate(own),
        audits=(),
        drafts=drafts,
        kinds={kind: measure_agreement(pairs_of(each)) for kind, each in drafts.items()},
        batches=list(dict.fromkeys(run.batch for run in own.runs)),
        scripted=any(run.scripted for run in own.runs),
    )


def _audit_states(batch: Batch, critic: CriticId) -> Iterator[AuditState]:
    for sample in get_args(Sample):
        if drawn := [
            each
            for each in sampled_drafts(batch, sample)
            if critic.added or critic_of(batch.runs[each[0]]) == critic
        ]:
            ledger, wanted = batch.ledger, plan_of(batch).reviewers or 1
            given = [sum(count_votes(ledger.blind.get(each, ()))) for each in drawn]
            ties = sum(
                is_tied(ledger.blind.get(each, ())) and not is_adjudicated(ledger.verdicts[each])
                for each in drawn
            )
            short = sum(0 < each < wanted for each in given)
            yield AuditState(batch.name, sample, len(drawn), given.count(0), short, ties)


@lru_cache(maxsize=4)
def _build_detail(
    workspace: Workspace, batch: str | None, critic: CriticId, kind: LabelKind, version: object
) -> CriticDetail:
    own = facts_by_critic(workspace, batch, version)[critic]
    stored = {each.name: each for each in workspace.batches()}
    drafts = _build_summary(workspace, batch, critic, version).drafts[kind]
    humans = {_draft_key(each): each.human for each in drafts}
    touched = {(name, run) for name, each in stored.items() for run, _ in each.ledger.history.copy()}
    decided = [run for run in own.runs if (run.batch, run.id) in touched]
    described = [
        each for run in _sample_runs(own.runs) for each in _read_critiques(stored[run.batch], run).items()
    ]
    checked = _sample_runs(decided)
    reviewed = [each for run in checked for each in _reviewed_drafts(stored[run.batch], run, humans)]
    judged = [each for each in reviewed if each.human]
    criteria = finding_accuracy.agreement_by_criterion(reviewed)
    pairs = [
        bias.build_judged_pair(each, _preferred_side(stored[key[0]], key, each, humans))
        for key, each in described
        if each.picks
    ]
    timed = {(run.batch, run.id) for run in checked}
    return CriticDetail(
        criteria=criteria,
        tasks={} if criteria else finding_accuracy.agreement_by_task(judged),
        members=finding_accuracy.agreement_by_member(judged),
        finders=finding_accuracy.score_finders(reviewed),
        marks_by_model=any(mark.model_labelled for each in reviewed for mark in each.marks),
        periods=agreement_over_time(
            _sort_by_label_day(stored, [each for each in drafts if _draft_key(each)[:2] in timed])
        ),
        between=measure_reviewer_agreement(drafts),
        habits=measure_habits([each for _, each in described]),
        retest=bias.measure_retest([each for _, each in described]),
        judging=bias.measure_judge_bias(pairs),
        length=bias.measure_length_bias([(each, humans.get(key)) for key, each in described]),
        capped=_sampling_note(len(own.runs), len(decided)),
    )


def _draft_key(draft: LabelledDraft) -> DraftKey:
    return draft.run.batch, draft.run.id, draft.round.number


def _sample_runs(runs: Sequence[RunFacts]) -> list[RunFacts]:
    """Return a uniform sample of the runs that barely changes as runs are added.

    It is in stored order, so that each file is read once.
    """
    chosen = set(nsmallest(MAX_RUNS, range(len(runs)), key=lambda at: hash_rank(runs[at].batch, runs[at].id)))
    return [run for at, run in enumerate(runs) if at in chosen]


def _sampling_note(runs: int, decided: int) -> str | None:
    """Return a note that the figures come from a sample, or None if every run was read."""
    if runs <= MAX_RUNS:
        return None
    marked = f", and {MAX_RUNS:,} of the {decided:,} that have decisions" if decided > MAX_RUNS else ""
    return f"The figures below read a random {MAX_RUNS:,} of the {runs:,} runs{marked}."


@lru_cache(maxsize=4 * MAX_RUNS)
def _read_critiques(batch: Batch, facts: RunFacts) -> Mapping[DraftKey, Critique]:
    """Return the critique of each of the run's drafts. Cached, so a new decision reads no text again."""
    run = batch.run(facts.id)
    found = critiques_of(run, group_of(facts)) if run else ()
    return {(facts.batch, facts.id, number): critique for number, critique in found}


def _reviewed_drafts(
    batch: Batch, run: RunFacts, humans: Mapping[DraftKey, HumanVerdict | None]
) -> Iterator[finding_accuracy.ReviewedDraft]:
    """Yield the run's critiqued drafts that people have labelled or marked."""
    for round_ in run.rounds:
        key = run.batch, run.id, round_.number
        entries = batch.ledger.in_force(run.id, round_.number)
        own = [
            batch.decision(e) for e in entries if e.facts.question in _MARKS or e.facts.action == "override"
        ]
        if (own or key in humans) and (critique := _read_critiques(batch, run).get(key)):
            yield finding_accuracy.ReviewedDraft(round_, critique, humans.get(key), own)


def _preferred_side(
    batch: Batch, key: DraftKey, critique: Critique, humans: Mapping[DraftKey, HumanVerdict | None]
) -> Side | None:
    """Return which of a revision and its parent people preferred, or None.

    Blind comparisons of this pair decide. Failing that, a pass for one and a fail for the other does.
    """
    name, run, number = key
    entries = (each for each in batch.ledger.in_force(run, number) if each.facts.action == "prefer")
    picks: list[Decision] = [
        each for each in map(batch.decision, entries) if each.original == critique.parent
    ]
    lead = sum(1 if each.version == number else -1 for each in picks)
    if not lead and critique.parent is not None:
        verdicts = humans.get((name, run, critique.parent)), humans.get(key)
        lead = (verdicts == ("fail", "pass")) - (verdicts == ("pass", "fail"))
    return None if not lead else "new" if lead > 0 else "old"


def _sort_by_label_day(
    stored: Mapping[str, Batch], drafts: Sequence[LabelledDraft]
) -> list[tuple[LabelledDraft, str | None]]:
    """Return each draft with the day of its first label, oldest first.

    Within a day and a batch, the files give the order.
    """
    batches = {name: at for at, name in enumerate(stored)}
    firsts = []
    for draft in drafts:
        batch, ids = stored[draft.run.batch], {each.id for each in draft.labels}
        entry = next(each for each in batch.ledger.history[_draft_key(draft)[1:]] if each.facts.id in ids)
        firsts.append((batches[batch.name], entry.address, entry, draft))
    firsts.sort(key=lambda each: each[:2])
    days = [
        (draft, _parse_day(stored[draft.run.batch].decision(entry).time)) for _, _, entry, draft in firsts
    ]
    return sorted(days, key=lambda each: each[1] or "")


def _parse_day(time: str | None) -> str | None:
    try:
        return datetime.fromisoformat(time).date().isoformat() if time else None
    except ValueError:  # An imported time may be in any form.
        return None

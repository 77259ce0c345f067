"""Summarises the critic's assessments, whether or not anyone has checked them."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from redraft.analysis.statistics.intervals import Estimate, Rate, mean, rate
from redraft.critics.findings import is_doubt
from redraft.records import Assessment, Finding, Round, Run, Verdict
from redraft.records.assessment import Pick

_MEMBERS = re.compile(r", | and ")
_TASK_LENGTH = 300


class FindingSummary(NamedTuple):
    """A finding without its text."""

    finders: tuple[str, ...]
    criterion: str | None
    severity: int | None
    evidence: bool
    fix: bool
    doubt: bool = False
    """Whether it is a doubt, which claims no fault. It is kept, as marks name findings by position."""


class Critique(NamedTuple):
    """One assessed draft without its text, so that thousands can be held."""

    group: Hashable
    task: str
    verdict: Verdict | None
    words: int
    findings: tuple[FindingSummary, ...] = ()
    scores: tuple[float, ...] = ()
    votes: tuple[tuple[str, Verdict], ...] = ()
    picks: tuple[Pick, ...] = ()
    parent: int | None = None
    parent_words: int | None = None


class CriticHabits(NamedTuple):
    """How often the critic fails a draft, and how many findings it gives, of what kind."""

    objects: Rate
    """The share of drafts that it fails."""
    findings: Estimate
    evidence: Estimate
    fixes: Estimate
    """The mean number of fixes in a critique. `findings` and `evidence` are per critique too."""
    severities: Counter[int | None]
    doubts: int
    """The number of doubts, which are left out of all the above."""


def critiques_of(run: Run, group: Hashable) -> Iterator[tuple[int, Critique]]:
    """Yield the number and critique of each assessed round."""
    words = {each.number: len(each.draft.split()) for each in run.rounds}
    task = " ".join(run.task.prompt[:_TASK_LENGTH].split()) if run.task.prompt else ""
    for each in run.rounds:
        if each.assessment:
            yield each.number, _summarise_round(each, each.assessment, group, task, words)


def _summarise_round(
    round_: Round, assessment: Assessment, group: Hashable, task: str, words: dict[int, int]
) -> Critique:
    return Critique(
        group,
        task,
        assessment.verdict,
        words[round_.number],
        tuple(_summarise_finding(each, assessment) for each in assessment.findings),
        assessment.scores,
        votes=tuple((f"{each.critic} ({each.model})", each.verdict) for each in assessment.votes),
        picks=tuple(Pick(first=each.first, winner=each.winner) for each in round_.picks),
        parent=round_.parent,
        parent_words=None if round_.parent is None else words.get(round_.parent),
    )


def _summarise_finding(finding: Finding, assessment: Assessment) -> FindingSummary:
    doubt = is_doubt(finding)
    finders = (f"{finding.found_by}, doubts only",) if doubt else _name_finders(finding, assessment)
    return FindingSummary(
        finders, finding.criterion, finding.severity, bool(finding.evidence), bool(finding.fix), doubt
    )


def _name_finders(finding: Finding, assessment: Assessment) -> tuple[str, ...]:
    """Return who reported the finding: the check, the model, or each member of a panel."""
    credit = finding.found_by or "critic"
    if credit.endswith((" critic", " critics")):
        names = _MEMBERS.split(credit.rpartition(" ")[0])
        if members := [f"{each.critic} ({each.model})" for each in assessment.votes if each.critic in names]:
            return tuple(members)
    return (assessment.critic_model or credit,) if credit == "critic" else (credit,)


def measure_habits(critiques: Sequence[Critique]) -> CriticHabits:
    failed = {"fail": True, "pass": False}
    # A failed call has no findings because it has no critique, which is not a count of zero.
    given = [
        (each.group, [found for found in each.findings if not found.doubt])
        for each in critiques
        if each.verdict in failed or each.findings
    ]
    return CriticHabits(
        objects=rate((each.group, failed.get(each.verdict or "")) for each in critiques),
        findings=mean((group, len(own)) for group, own in given),
        evidence=mean((group, sum(found.evidence for found in own)) for group, own in given),
        fixes=mean((group, sum(found.fix for found in own)) for group, own in given),
        severities=Counter(found.severity for _, own in given for found in own),
        doubts=sum(found.doubt for each in critiques for found in each.findings),
    )

"""Puts the main figures and their caveats into words, for the Overview and the report."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from redraft.analysis.overview.diagnosis import HeadlineRates
from redraft.analysis.overview.outcomes import Outcomes
from redraft.analysis.statistics.intervals import Rate, percent
from redraft.records.wording import format_count

_MAX_NAMED = 3


class HeadlineFigure(NamedTuple):
    name: str
    value: str
    basis: Sequence[str]
    meaning: str | None = None
    alarming: bool = False


def build_headline(outcomes: Outcomes, rates: HeadlineRates) -> list[HeadlineFigure]:
    loop, gap = outcomes.loop, rates.gap
    left_out = "Unknown and unassessed drafts are left out, never counted as fails."
    both = "Over drafts that both the critic and the majority of their labels passed or failed."
    people = _format_rate("Reviewers pass", gap.people if gap else Rate(0, 0), both)
    if gap:
        beside = f"{gap.people.percent} vs {gap.critic.percent}"
        basis = [f"Reviewers: {people.basis[0]}", *people.basis[1:]]
        people = people._replace(
            name="Passes: reviewers vs critic", value=beside, basis=basis, alarming=gap.wide
        )
    sizes = [f"{format_count(loop.rounds, 'draft')} in all", f"{loop.rejected:,} rejected by the gate"]
    return [
        HeadlineFigure("Runs", f"{loop.runs:,}", sizes),
        _format_rate("Critic passes first drafts", rates.first, left_out),
        _format_rate("Critic passes final drafts", rates.final, left_out),
        people,
        _format_rate("Review agrees with critic", rates.agreement, both),
    ]


def _format_rate(name: str, rate: Rate, meaning: str) -> HeadlineFigure:
    if not rate.n:
        return HeadlineFigure(
            name, "–", [f"{rate.unknown:,} unknown" if rate.unknown else "Nothing reviewed yet"], meaning
        )
    basis = [
        f"{rate.count:,} of {rate.n:,} · {rate.unknown:,} unknown",
        f"95% interval {percent(rate.low)} to {percent(rate.high)}",
    ]
    return HeadlineFigure(name, rate.percent, basis, meaning)


def list_caveats(outcomes: Outcomes, quoted: Callable[[str], str] = str) -> Iterator[str]:
    """Yield warnings about what the figures pool, leave out or owe to a script or a model.

    `quoted` makes a critic's name safe for wherever it is shown.
    """
    source, pooled = outcomes.provenance, []
    if len(source.critics) > 1:
        pooled.append(f"{len(source.critics):,} critics ({_join_names(source.critics, quoted)})")
    if len(source.rubric_versions) > 1:
        pooled.append(f"{len(source.rubric_versions):,} rubric versions")
    if pooled:
        yield f"Pools {' and '.join(pooled)}."
    if source.scripted:
        yield f"Scripted model replies: {source.scripted:,} of {format_count(outcomes.loop.runs, 'run')}."
    if source.model_labelled:
        yield f"Model-labelled: {source.model_labelled:,} of {format_count(source.labels, 'label')}."
    if source.steps:
        yield f"Leaves out {format_count(source.steps, 'plan step')}."


def _join_names(names: Sequence[str | None], quoted: Callable[[str], str]) -> str:
    shown = [quoted(name[:40]) if name else "not recorded" for name in names[:_MAX_NAMED]]
    if len(names) > _MAX_NAMED:
        shown.append(f"{len(names) - _MAX_NAMED:,} more")
    return ", ".join(shown)

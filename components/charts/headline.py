"""The top of the Overview: the main figures, what they suggest, and what they are made of."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import streamlit as st

from components.charts.style import percent
from components.text import counted, plain
from redraft.analysis.agreement import share
from redraft.analysis.outcomes import Loop, Outcomes, Provenance, Review, Tally
from redraft.analysis.patterns import Pattern

_MAX_NAMED = 3


class Figure(NamedTuple):
    name: str
    value: str
    basis: str
    meaning: str | None = None


def headline_figures(outcomes: Outcomes) -> None:
    loop = outcomes.loop
    figures = (
        Figure("Runs", f"{loop.runs:,}", f"{counted(loop.rounds, 'draft')} in all"),
        _passes("Critic passes first drafts", loop.first),
        _passes("Critic passes final drafts", loop.final),
        _rejections(loop),
        _agreement(outcomes.review),
    )
    for column, (name, value, basis, meaning) in zip(st.columns(len(figures)), figures, strict=True):
        column.metric(name, value, delta_description=basis, help=meaning, border=True, height="stretch")


def pattern_notes(patterns: Sequence[Pattern]) -> None:
    text = "  \n".join(f"**{pattern.suggests}** {pattern.evidence}" for pattern in patterns)
    if any(pattern.warning for pattern in patterns):
        st.warning(text, icon=":material/troubleshoot:")
    else:
        st.info(text, icon=":material/insights:")


def provenance_note(outcomes: Outcomes) -> None:
    if sentences := list(_caveats(outcomes.provenance, outcomes.loop.runs)):
        st.caption(" ".join(sentences))


def _rate(rate: float | None) -> str:
    return "–" if rate is None else percent(rate)


def _passes(name: str, tally: Tally) -> Figure:
    parts = [f"{tally.passed:,} of {tally.decided:,}"] if tally.decided else []
    if tally.unknown:
        parts.append(f"{tally.unknown:,} unknown")
    if tally.unassessed:
        parts.append(f"{tally.unassessed:,} not assessed")
    meaning = "Unknown and unassessed drafts are left out, never counted as fails."
    return Figure(name, _rate(tally.pass_rate), " · ".join(parts) or "No drafts yet", meaning)


def _rejections(loop: Loop) -> Figure:
    revisions = loop.total_revisions
    basis = f"{loop.rejected:,} of {revisions:,}" if revisions else "No revisions"
    if loop.regressions:
        basis += f" · {counted(loop.regressions, 'regression')}"
    meaning = "The gate keeps the earlier draft when a revision is no better, or breaks something."
    return Figure("Revisions rejected", _rate(share(loop.rejected, revisions)), basis, meaning)


def _agreement(review: Review) -> Figure:
    table = review.drafts
    basis = f"{table.tp + table.tn:,} of {table.n:,}" if table.n else "Nothing to compare yet"
    if review.overrides:
        basis += f" · {review.overrides:,} overridden"
    meaning = "Over drafts that both the critic and the majority of their labels passed or failed."
    return Figure("Review agrees with critic", _rate(table.accuracy), basis, meaning)


def _caveats(source: Provenance, runs: int) -> Iterator[str]:
    pooled = []
    if len(source.critics) > 1:
        pooled.append(f"{len(source.critics):,} critics ({_names(source.critics)})")
    if len(source.rubric_versions) > 1:
        pooled.append(f"{len(source.rubric_versions):,} rubric versions")
    if pooled:
        yield f"Pools {' and '.join(pooled)}."
    if source.scripted:
        yield f"Scripted model replies: {source.scripted:,} of {counted(runs, 'run')}."
    if source.model_labelled:
        yield f"Model-labelled: {source.model_labelled:,} of {counted(source.labels, 'label')}."


def _names(names: Sequence[str | None]) -> str:
    shown = [plain(name[:40]) if name else "not recorded" for name in names[:_MAX_NAMED]]
    if len(names) > _MAX_NAMED:
        shown.append(f"{len(names) - _MAX_NAMED:,} more")
    return ", ".join(shown)

"""Puts the answer, the main figures and their caveats into words, for the Overview and the report."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from redraft.analysis.critic.trust import Status, TrustReport
from redraft.analysis.critic.trust_sentence import TrustAnswer
from redraft.analysis.overview.improvement import Improvement, describe_improvement
from redraft.analysis.overview.outcomes import Outcomes, Provenance
from redraft.analysis.overview.pass_rates import PassRates
from redraft.analysis.preference import preference_detail
from redraft.analysis.statistics.intervals import percent
from redraft.records.wording import format_count

_MAX_NAMED = 3
_AGREEMENT_NOTES: dict[Status, str] = {
    "trusted": "with the critic: trusted",
    "not_trusted": "with the critic: not trusted",
    "more_labels": "with the critic: {drafts}",
}


class HeadlineFigure(NamedTuple):
    name: str
    value: str
    note: str
    """A few words that say what it counts."""
    detail: str
    """Its counts, interval and unknowns."""


class Headline(NamedTuple):
    """What the top of the Overview and of the report say. It holds no users' text."""

    sentence: str
    size: str
    figures: Sequence[HeadlineFigure]
    warnings: Sequence[str]
    """The caveats that change the conclusion."""


def build_headline(
    outcomes: Outcomes,
    rates: PassRates,
    improvement: Improvement,
    trust: TrustReport,
    answer: TrustAnswer | None,
    batches: int,
) -> Headline:
    revised, runs = improvement.revised, format_count(outcomes.loop.runs, "run")
    critic, reviewers = _critic_figure(rates, bool(revised)), _reviewers_figure(rates, trust, batches)
    figures = (critic, reviewers, _preference_figure(improvement), _agreement_figure(answer, trust))
    return Headline(
        describe_improvement(improvement, rates.first, rates.final)
        if revised
        else _describe_unrevised(critic, reviewers),
        f"{runs}, {revised:,} revised" if revised else runs,
        list(filter(None, figures)),
        list(_list_warnings(improvement, trust, answer)),
    )


def _describe_unrevised(critic: HeadlineFigure | None, reviewers: HeadlineFigure | None) -> str:
    if critic:
        checked = f"reviewers {reviewers.value}" if reviewers else "no reviewer has checked yet"
        return f"Nothing was revised: the critic passes {critic.value} of the drafts, and {checked}."
    if reviewers:
        return f"Nothing was revised, and reviewers pass {reviewers.value} of the drafts."
    return "Nothing has been revised, passed or failed yet."


def _critic_figure(rates: PassRates, revised: bool) -> HeadlineFigure | None:
    first, final = rates.first, rates.final
    detail = f"Final drafts: {final.detail}. An unknown is left out, and never counts as a fail."
    if revised and first.n and final.n:
        value = f"{first.percent} → {final.percent}"
        return HeadlineFigure(
            "The critic passes", value, "first drafts, then final", f"First drafts: {first.detail}. {detail}"
        )
    return HeadlineFigure("The critic passes", final.percent, "of final drafts", detail) if final.n else None


def _reviewers_figure(rates: PassRates, trust: TrustReport, batches: int) -> HeadlineFigure | None:
    """Return reviewers' pass rate for final drafts: an audit's estimate if there is one, else as counted."""
    if audit := trust.corrected:
        value = (
            f"{percent(audit.low)} to {percent(audit.high)}" if audit.withheld else percent(audit.estimate)
        )
        note = "of final drafts, by " + ("an incomplete audit" if audit.withheld else "a blind audit")
        if len(audit.batches) < batches:
            note = f"of final drafts, in the {len(audit.batches):,} of {batches:,} batches audited"
        return HeadlineFigure("Reviewers pass", value, note, f"An estimate: {audit.detail}.")
    if not (reviewed := rates.reviewed).n:
        return None
    return HeadlineFigure(
        "Reviewers pass",
        reviewed.percent,
        f"of {format_count(reviewed.n, 'final draft')} checked",
        f"{reviewed.detail}. These were not drawn at random, so the others may differ.",
    )


def _preference_figure(improvement: Improvement) -> HeadlineFigure | None:
    if not (found := improvement.preferences).compared:
        return None
    value = f"{found.final:,} of {found.compared:,}"
    return HeadlineFigure("Final draft preferred", value, "blind comparisons", preference_detail(found))


def _agreement_figure(answer: TrustAnswer | None, trust: TrustReport) -> HeadlineFigure | None:
    if answer is None or not answer.agreement.n:
        return None
    others = len(trust.critics) - 1
    which = f" This is one of {others + 1:,} critics or rubric versions; the Critic page has each." * bool(
        others
    )
    detail = f"{answer.sentence} {answer.detail}{which}"
    note = _AGREEMENT_NOTES[answer.trust.status].format(drafts=format_count(answer.agreement.n, "draft"))
    return HeadlineFigure("Reviewers agree", answer.figure, note, detail)


def _list_warnings(improvement: Improvement, trust: TrustReport, answer: TrustAnswer | None) -> Iterator[str]:
    if gap := next((each for each in trust.gaps if each.wide), None):
        more = "more" if (gap.critic.value or 0) > (gap.people.value or 0) else "fewer"
        yield f"The critic passes far {more} drafts than reviewers do, so do not rely on its scores."
    elif answer and answer.trust.status == "not_trusted":
        yield "Reviewers disagree with the critic too often to rely on its scores."
    if improvement.conflicting:
        yield "Reviewers' labels and their blind comparisons point in opposite directions."


def describe_origin(source: Provenance) -> str:
    """Return a few words on what is scripted or model-labelled, or none if all of it is real."""
    labels = "Labels are" if source.model_labelled == source.labels else "Some labels are"
    return " ".join(
        ["Model replies are scripted."] * bool(source.scripted)
        + [f"{labels} model-labelled."] * bool(source.model_labelled)
    )


def list_caveats(outcomes: Outcomes, quoted: Callable[[str], str] = str) -> Iterator[str]:
    """Yield what the figures pool, leave out or owe to a script or a model.

    `quoted` makes a critic's name safe for wherever it is shown.
    """
    source, pooled = outcomes.provenance, []
    if len(source.critics) > 1:
        pooled.append(f"{len(source.critics):,} critics ({_join_names(source.critics, quoted)})")
    if len(source.rubric_versions) > 1:
        pooled.append(f"{len(source.rubric_versions):,} rubric versions")
    if pooled:
        yield f"These runs were judged by {' and '.join(pooled)}, whose scores may not be alike."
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

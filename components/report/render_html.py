"""Fills the report's template."""

from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from components.report.examples import example_card
from components.report.plots import layout_plot
from redraft.analysis.overview import diagnosis_text
from redraft.analysis.overview.headline import build_headline, list_caveats
from redraft.analysis.overview.outcomes import LoopOutcomes
from redraft.analysis.report.report_records import ReportData
from redraft.analysis.statistics.intervals import percent
from redraft.records.wording import format_count, stop_label

_MAX_BARS = 10
_MAX_PANELS = 12
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(percent=percent, counted=format_count, cells=diagnosis_text.yield_cells)


class ReportBar(NamedTuple):
    name: str
    runs: int
    passed: bool = False


def report_html(brief: ReportData) -> str:
    scores, found = brief.scores, brief.diagnosis
    title, *standfirst = _headline(brief)
    # A page of identical statements would bury those that say something.
    wide = {gap.name for gap in brief.trust.gaps if gap.wide}
    untested = [
        each
        for each in brief.trust.critics
        if each.status == "more_labels" and not each.agreement.n and each.name not in wide
    ]
    untested = untested if len(untested) > 1 else []
    return _TEMPLATES.get_template("report.html").render(
        brief=brief,
        subject=brief.batches[0] if len(brief.batches) == 1 else f"{len(brief.batches):,} batches",
        title=title,
        standfirst=standfirst,
        tested=[each for each in brief.trust.critics if each not in untested],
        untested=untested,
        caveats=list(list_caveats(brief.outcomes)),
        figures=build_headline(brief.outcomes, brief.rates)[1:],
        trajectories=layout_plot(scores.band, 680, 230, scores.lines) if scores.scored_runs else None,
        panels=[
            (name, layout_plot(band, 165, 105)) for name, band in list(brief.criteria.items())[:_MAX_PANELS]
        ],
        stops=_stop_bars(brief.outcomes.loop),
        revisions=_revision_bars(brief.outcomes.loop),
        sections=diagnosis_text.describe_diagnosis(found),
        costs=diagnosis_text.describe_costs(found.loop),
        diagnosis_text=diagnosis_text,
        examples=list(map(example_card, brief.examples)),
    )


def _headline(brief: ReportData) -> list[str]:
    """Return the report's opening sentences, with what people found before what the critic claims."""
    rates, trust, loop = brief.rates, brief.trust, brief.diagnosis.loop
    sentences = []
    if rates.gap and rates.gap.wide:
        critic, people = rates.gap.critic.percent, rates.gap.people.percent
        sentences.append(f"The critic passes {critic} of reviewed drafts. Reviewers pass {people}.")
    if trust.corrected:
        scope = "In the audited batches only: " if set(trust.corrected.batches) != set(brief.batches) else ""
        sentences.append(scope + trust.corrected.sentence)
    if brief.diagnosis.reviser.revisions and rates.first.n and rates.final.n:
        first, final = rates.first.percent, rates.final.percent
        sentences.append(f"The critic passes {first} of first drafts, and {final} after revision.")
    elif rates.final.n and not sentences:
        sentences.append(f"The critic passes {rates.final.percent} of final drafts.")
    sentences = sentences or [
        f"{format_count(brief.outcomes.loop.runs, 'run')}, with no pass or fail from a critic."
    ]
    if trust.critics:
        statuses = {each.status for each in trust.critics}
        which = "The critic" if len(trust.critics) == 1 else "At least one of the critics"
        if "not_trusted" in statuses:
            sentences.append(f"{which} cannot be trusted to judge alone.")
        elif "more_labels" in statuses:
            sentences.append(f"{which} has yet to earn trust, so read its verdicts as claims.")
        else:
            sentences.append("A blind audit bears these verdicts out.")
    return sentences + [each.sentence for each in diagnosis_text.describe_costs(loop).readings[:1]]


def _stop_bars(loop: LoopOutcomes) -> list[ReportBar]:
    passes = ("verified_success", "no_material_defect")
    return _limit_bars(
        [ReportBar(stop_label(why), runs, why in passes) for why, runs in loop.stops.most_common()], "Other"
    )


def _revision_bars(loop: LoopOutcomes) -> list[ReportBar]:
    return _limit_bars(
        [ReportBar(format_count(count, "revision"), runs) for count, runs in sorted(loop.revisions.items())],
        "More",
    )


def _limit_bars(bars: list[ReportBar], rest: str) -> list[ReportBar]:
    """Return at most `_MAX_BARS` bars, merging any excess into a last one named `rest`."""
    if len(bars) <= _MAX_BARS:
        return bars
    return [*bars[: _MAX_BARS - 1], ReportBar(rest, sum(bar.runs for bar in bars[_MAX_BARS - 1 :]))]

"""Charts counts of runs: by stop reason, by revisions, and by the verdict on the final draft."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import plotly.graph_objects as go

from components.charts.links import SEPARATOR, to_runs
from components.charts.style import Palette, escape_label, make_figure, percent
from redraft.analysis.overview.outcomes import VerdictCounts
from redraft.analysis.report.stats import UNFINISHED
from redraft.records.wording import VERDICTS, format_count, stop_label

MAX_STOP_BARS = 9
_MEANINGS = {
    "verified_success": "the draft passed, and a test or verifier confirmed it",
    "no_material_defect": "the critic found nothing more worth mending",
    "needs_evidence": "the sources could not settle a claim",
    "needs_human": "what is left is for an editor to decide",
    "repeated_draft": "the reviser wrote an earlier draft again",
    "repeated_defect": "the same defect kept coming back",
    "revision_not_better": "the last revisions were no better, and were not kept",
    "plateau": "the score had stopped rising",
    "max_revisions": "it had used all the revisions that it was allowed",
    "model_error": "a model failed to answer usably",
}
_ROW_HEIGHT = 21


class CountBar(NamedTuple):
    name: str
    runs: int
    colour: str
    link: str


def stops_figure(stops: Counter[str | None], palette: Palette, height: int) -> go.Figure:
    """Return a bar chart of runs by stop reason.

    An import may bring any number of its own reasons, so the rarest share one bar.
    """
    ranked = stops.most_common()
    rows = [
        CountBar(stop_label(reason), runs, _stop_colour(reason, palette), to_runs(stop=_stop_word(reason)))
        for reason, runs in ranked[:MAX_STOP_BARS]
    ]
    if rest := ranked[MAX_STOP_BARS:]:
        link = to_runs(other_than=SEPARATOR.join(_stop_word(each) for each, _ in ranked[:MAX_STOP_BARS]))
        rows.append(
            CountBar(format_count(len(rest), "other"), sum(n for _, n in rest), palette.neutral, link)
        )
    return _rows_figure(rows, height)


def explain_stops(stops: Counter[str | None]) -> str:
    """Return what these reasons mean, as Markdown."""
    listed = (f"- **{stop_label(each)}:** {meaning}." for each, meaning in _MEANINGS.items() if each in stops)
    return "\n".join(["Click a bar to list its runs.", *listed])


def verdicts_figure(finals: VerdictCounts, palette: Palette, height: int) -> go.Figure:
    counts = {"pass": finals.passed, "fail": finals.failed, "unknown": finals.unknown}
    rows = [CountBar(VERDICTS[v], runs, palette.verdict(v), to_runs(verdict=v)) for v, runs in counts.items()]
    if finals.unassessed:
        rows.append(CountBar("Not assessed", finals.unassessed, palette.neutral, to_runs(verdict="none")))
    return _rows_figure(rows, height)


def revisions_figure(revisions: Counter[int], palette: Palette, height: int) -> go.Figure:
    counts = sorted(revisions)
    runs = [revisions[count] for count in counts]
    bars = go.Bar(
        x=counts,
        y=runs,
        width=0.7,
        marker={"color": palette.primary},
        text=[f"{n:,}" for n in runs],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="text",
        hovertext=[
            f"<b>{format_count(count, 'revision')}</b><br>"
            f"{format_count(n, 'run')}, {percent(n / revisions.total())}"
            for count, n in zip(counts, runs, strict=True)
        ],
        customdata=[to_runs(revisions=count) for count in counts],
    )
    last = max(3, *counts)
    return make_figure(
        [bars],
        height,
        xaxis={"range": [-0.6, last + 0.6], "tick0": 0, "dtick": 1 + last // 15},
        yaxis={"visible": False, "range": [0, max(runs) * 1.25]},
        hovermode="x",
    )


def _stop_word(reason: str | None) -> str:
    return UNFINISHED if reason is None else reason


def _stop_colour(reason: str | None, palette: Palette) -> str:
    match reason:
        case "verified_success" | "no_material_defect":
            return palette.passed
        case "needs_evidence" | "needs_human":
            return palette.unknown
        case "revision_not_better" | "repeated_draft" | "repeated_defect" | "model_error":
            return palette.failed
        case "plateau" | "max_revisions" | "cost_budget" | "latency_budget":
            return palette.primary
    return palette.neutral


def _rows_figure(rows: Sequence[CountBar], height: int) -> go.Figure:
    total = sum(row.runs for row in rows)
    height = max(height, len(rows) * _ROW_HEIGHT)
    # Positions, not names, go on the axis: two long names may be cut to the same label.
    places = list(range(len(rows)))
    bars = go.Bar(
        orientation="h",
        y=places,
        x=[row.runs for row in rows],
        width=min(0.72, 30 * len(rows) / height),
        marker={"color": [row.colour for row in rows]},
        text=[f"{row.runs:,}" for row in rows],
        textposition="outside",
        cliponaxis=False,
        constraintext="none",
        hoverinfo="text",
        hovertext=[
            f"<b>{escape_label(row.name)}</b><br>{row.runs:,} of {format_count(total, 'run')}, "
            f"{percent(row.runs / total)}"
            for row in rows
        ],
        customdata=[row.link for row in rows],
    )
    return make_figure(
        [bars],
        height,
        xaxis={"visible": False, "range": [0, max(row.runs for row in rows) * 1.2]},
        yaxis={
            "tickvals": places,
            "ticktext": [escape_label(row.name, 24) for row in rows],
            "range": [len(rows) - 0.5, -0.5],
            "showgrid": False,
            "zeroline": False,
        },
        # The whole row takes the click, since a rare reason's bar is too thin to hit.
        hovermode="y",
    )

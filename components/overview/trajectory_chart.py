"""Charts each run's score by round, over the median band.

All runs share a few traces, which keeps the chart fast.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

from components.charts.links import Link, link_token, to_draft
from components.charts.style import Palette, make_figure, with_opacity
from components.overview.band_chart import SCORE_AXIS, band_trace, median_trace, round_axis
from redraft.analysis.overview.scores import ScoreChart, ScorePoint, Segment, line_segments
from redraft.records.wording import round_name


def trajectory_figure(scores: ScoreChart, palette: Palette, height: int) -> go.Figure:
    points = [point for line in scores.lines for point in line if point.score is not None]
    steps = [step for line in scores.lines for step in line_segments(line)]
    opacity = min(0.45, 1.3 / len(scores.lines) ** 0.5)
    traces = [
        band_trace(scores.band, palette),
        _line_trace([s for s in steps if s[1].round.kept], color=with_opacity(palette.neutral, opacity)),
        _line_trace(
            [s for s in steps if not s[1].round.kept], color=with_opacity(palette.failed, opacity), dash="dot"
        ),
        _marker_trace(
            "One run",
            [p for p in points if p.round.kept],
            color=with_opacity(palette.neutral, 0.6),
            size=5,
        ),
        _marker_trace(
            "Revision not kept",
            [p for p in points if not p.round.kept],
            symbol="x",
            color=palette.failed,
            size=7,
        ),
        _marker_trace(
            "Critic overruled",
            scores.overrides,
            symbol="diamond-open",
            color=palette.unknown,
            size=10,
            line={"width": 2},
        ),
        median_trace(scores.band, palette, scores.criterion),
    ]
    return make_figure(
        traces,
        height,
        showlegend=True,
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
        xaxis=round_axis(scores.band, most_ticks=9, most_named=7),
        yaxis=SCORE_AXIS | {"range": [scores.floor - 0.03, 1.03], "dtick": 0.25, "tickformat": ".2f"},
    )


def links_by_token(scores: ScoreChart) -> dict[str, Link]:
    """Return each point's link by its token. These links stay on the server."""
    points = (point for line in (*scores.lines, scores.overrides) for point in line)
    return {link_token(link): link for link in map(_link, points)}


def _link(point: ScorePoint) -> Link:
    return to_draft(point.run.batch, point.run.id, point.round.number)


def _x(point: ScorePoint) -> float:
    return round(point.round.number + point.aside, 4)


def _line_trace(steps: Iterable[Segment], **line: Any) -> go.Scatter:
    x: list[float | None] = []
    y: list[float | None] = []
    for start, end in steps:
        x += [_x(start), _x(end), None]
        y += [start.score, end.score, None]
    return go.Scatter(x=x, y=y, mode="lines", line=line | {"width": 1}, hoverinfo="skip", showlegend=False)


def _marker_trace(name: str, points: Sequence[ScorePoint], **marker: Any) -> go.Scatter:
    return go.Scatter(
        name=name,
        x=[_x(point) for point in points],
        y=[point.score for point in points],
        mode="markers",
        marker=marker,
        hoverinfo="text",
        hovertext=[_hover_text(point) for point in points],
        customdata=[link_token(_link(point)) for point in points],
    )


def _hover_text(point: ScorePoint) -> str:
    """Return a point's hover text.

    It never names the run, since the reader may still have to judge it blind.
    """
    lines = [f"<b>{round_name(point.round.number)}: {point.score:.2f}</b>"]
    if point.overridden:
        lines.append("Critic overruled")
    if not point.round.kept:
        lines.append("Not kept: it broke something that was right" if point.round.regression else "Not kept")
    return "<br>".join(lines)

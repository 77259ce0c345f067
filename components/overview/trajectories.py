"""Charts each run's score by round, over the median band.

All runs share a few traces, which keeps the chart fast.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

from components.charts.links import Link, to_draft, token
from components.charts.style import Palette, faded, figure
from components.overview.bands import SCORE_AXIS, median, round_axis, shading
from redraft.analysis.overview.scores import Point, Scores, Segment, segments


def trajectory_figure(scores: Scores, palette: Palette, height: int) -> go.Figure:
    points = [point for line in scores.lines for point in line if point.score is not None]
    steps = [step for line in scores.lines for step in segments(line)]
    opacity = max(0.12, min(0.5, 2.2 / len(scores.lines) ** 0.5))
    traces = [
        shading(scores.band, palette),
        _line_trace([s for s in steps if s[1].round.kept], color=faded(palette.neutral, opacity)),
        _line_trace(
            [s for s in steps if not s[1].round.kept], color=faded(palette.failed, opacity), dash="dot"
        ),
        _marker_trace(
            "Kept draft", [p for p in points if p.round.kept], color=faded(palette.neutral, 0.75), size=6
        ),
        _marker_trace(
            "Rejected revision",
            [p for p in points if not p.round.kept],
            symbol="x",
            color=palette.failed,
            size=9,
        ),
        _marker_trace(
            "Overridden on review",
            scores.overrides,
            symbol="diamond-open",
            color=palette.unknown,
            size=12,
            line={"width": 2},
        ),
        median(scores.band, palette),
    ]
    return figure(
        traces, height, showlegend=True, xaxis=round_axis(scores.band, most_ticks=9), yaxis=SCORE_AXIS
    )


def held_links(scores: Scores) -> dict[str, Link]:
    """Return each point's link by its token. These links stay on the server."""
    points = (point for line in (*scores.lines, scores.overrides) for point in line)
    return {token(link): link for link in map(_link, points)}


def _link(point: Point) -> Link:
    return to_draft(point.run.batch, point.run.id, point.round.number)


def _x(point: Point) -> float:
    return round(point.round.number + point.aside, 4)


def _line_trace(steps: Iterable[Segment], **line: Any) -> go.Scatter:
    x: list[float | None] = []
    y: list[float | None] = []
    for start, end in steps:
        x += [_x(start), _x(end), None]
        y += [start.score, end.score, None]
    return go.Scatter(x=x, y=y, mode="lines", line=line | {"width": 1}, hoverinfo="skip", showlegend=False)


def _marker_trace(name: str, points: Sequence[Point], **marker: Any) -> go.Scatter:
    return go.Scatter(
        name=name,
        x=[_x(point) for point in points],
        y=[point.score for point in points],
        mode="markers",
        marker=marker,
        hoverinfo="text",
        hovertext=[_hover_text(point) for point in points],
        customdata=[token(_link(point)) for point in points],
    )


def _hover_text(point: Point) -> str:
    """Return a point's hover text.

    It never names the run, since the reader may still have to judge it blind.
    """
    lines = [f"<b>Round {point.round.number}: {point.score:.2f}</b>"]
    if point.overridden:
        lines.append("Overridden on review")
    if not point.round.kept:
        lines.append("Rejected: it broke something that was right" if point.round.regression else "Rejected")
    return "<br>".join(lines)

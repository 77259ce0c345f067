"""Score by round for each run, over the median band. All runs share a few traces, which keeps it fast."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import plotly.graph_objects as go

from components.charts.bands import SCORE_AXIS, median, round_axis, shading
from components.charts.links import to_draft
from components.charts.style import Palette, faded, figure, label
from redraft.analysis.scores import Point, Scores
from redraft.records.wording import VERDICTS, stop_label

Segment = tuple[Point, Point]


def trajectory_figure(scores: Scores, palette: Palette, height: int) -> go.Figure:
    points = [point for line in scores.lines for point in line if point.score is not None]
    steps = [step for line in scores.lines for step in _steps(line)]
    opacity = max(0.12, min(0.5, 2.2 / len(scores.lines) ** 0.5))
    traces = [
        shading(scores.band, palette),
        _lines([s for s in steps if s[1].round.kept], color=faded(palette.neutral, opacity)),
        _lines([s for s in steps if not s[1].round.kept], color=faded(palette.failed, opacity), dash="dot"),
        _marks("Kept draft", [p for p in points if p.round.kept], color=faded(palette.neutral, 0.75), size=6),
        _marks(
            "Rejected revision",
            [p for p in points if not p.round.kept],
            symbol="x",
            color=palette.failed,
            size=9,
        ),
        _marks(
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


def _steps(line: Sequence[Point]) -> Iterator[Segment]:
    """Joins each draft to the kept one before it. A missing score leaves a gap, never a dip to zero."""
    kept: Point | None = None
    for point in line:
        if kept and kept.score is not None and point.score is not None:
            yield kept, point
        if point.round.kept:
            kept = point


def _x(point: Point) -> float:
    """Runs often share a score, so each is set a little to one side, clear of the median's mark."""
    side, distance = divmod(zlib.crc32(repr((point.run.batch, point.run.id)).encode()) % 2000, 1000)
    return round(point.round.number + (1 if side else -1) * (0.04 + 0.16 * distance / 1000), 4)


def _lines(steps: Iterable[Segment], **line: Any) -> go.Scatter:
    x: list[float | None] = []
    y: list[float | None] = []
    for start, end in steps:
        x += [_x(start), _x(end), None]
        y += [start.score, end.score, None]
    return go.Scatter(x=x, y=y, mode="lines", line=line | {"width": 1}, hoverinfo="skip", showlegend=False)


def _marks(name: str, points: Sequence[Point], **marker: Any) -> go.Scatter:
    return go.Scatter(
        name=name,
        x=[_x(point) for point in points],
        y=[point.score for point in points],
        mode="markers",
        marker=marker,
        hoverinfo="text",
        hovertext=[_hover(point) for point in points],
        customdata=[to_draft(point.run.batch, point.run.id, point.round.number) for point in points],
    )


def _hover(point: Point) -> str:
    run, round_ = point.run, point.round
    lines = [f"<b>{label(run.title)}</b>", f"Round {round_.number}: {point.score:.2f}"]
    if point.verdict:
        lines.append(f"Verdict: {VERDICTS[point.verdict]}")
    if point.overridden:
        lines.append("Overridden on review")
    if not round_.kept:
        lines.append("Rejected: it broke something that was right" if round_.regression else "Rejected")
    lines.append(f"{label(run.batch, 30)} · {label(stop_label(run.stop_reason), 30)}")
    return "<br>".join(lines)

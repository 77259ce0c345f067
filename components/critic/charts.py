"""Builds the Critic page's charts."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import plotly.graph_objects as go
import streamlit as st

from components.charts.style import Palette, make_figure
from redraft.analysis.critic.agreement_stats import Period
from redraft.analysis.statistics.intervals import percent


class RateBar(NamedTuple):
    """One bar of the pass-rate chart, with its interval."""

    name: str
    value: float
    low: float
    high: float
    colour: str


def show_chart(chart: go.Figure, key: str, alt: str) -> None:
    st.plotly_chart(chart, key=key, alt=alt, config={"displayModeBar": False})


def _error_bars(points: Sequence[tuple[float, float, float]], colour: str) -> dict[str, object]:
    return {
        "array": [high - value for value, _, high in points],
        "arrayminus": [value - low for value, low, _ in points],
        "color": colour,
        "thickness": 1.5,
        "width": 5,
    }


def pass_rates_figure(bars: Sequence[RateBar], palette: Palette) -> go.Figure:
    trace = go.Bar(
        orientation="h",
        y=[each.name for each in bars],
        x=[each.value for each in bars],
        marker={"color": [each.colour for each in bars]},
        width=0.7,
        error_x=_error_bars([each[1:4] for each in bars], palette.neutral),
        hoverinfo="skip",
    )
    values = [
        {
            "x": 1,
            "y": each.name,
            "xanchor": "left",
            "xshift": 8,
            "text": f"<b>{percent(each.value)}</b>",
            "font": {"size": 28, "color": each.colour},
            "showarrow": False,
        }
        for each in bars
    ]
    return make_figure(
        [trace],
        130,
        xaxis={"range": [0, 1.005], "tickformat": ".0%", "dtick": 0.25, "showgrid": True},
        yaxis={"autorange": "reversed", "tickfont": {"size": 15}},
        margin={"l": 0, "r": 90, "t": 0, "b": 0},
        annotations=values,
    )


def time_figure(periods: Sequence[Period], bar: float, palette: Palette) -> go.Figure:
    """Return the chart of agreement over time, with a line at the trust threshold `bar`."""
    shown = [each for each in periods if each.agreement.n]
    points = [(e.agreement.value or 0, e.agreement.low or 0, e.agreement.high or 0) for e in shown]
    trace = go.Scatter(
        x=[_period_name(each) for each in shown],
        y=[value for value, _, _ in points],
        mode="lines+markers",
        line={"color": palette.primary},
        error_y=_error_bars(points, palette.primary),
        hoverinfo="text",
        hovertext=[f"<b>{each.agreement.percent}</b><br>{each.agreement.detail}" for each in shown],
    )
    chart = make_figure(
        [trace],
        230,
        xaxis={"type": "category"},
        yaxis={"range": [0, 1.04], "tickformat": ".0%", "dtick": 0.25},
    )
    line = {"color": palette.passed, "dash": "dot"}
    return chart.add_hline(bar, line=line, annotation_text="The bar", annotation_position="top left")


def _period_name(period: Period) -> str:
    return f"{period.first:,}–{period.last:,}" + (f"<br>{period.days[1]}" if period.days else "")


def severity_figure(severities: Counter[int | None], palette: Palette) -> go.Figure:
    levels = [*range(1, 6), *([None] if severities[None] else [])]
    counts = [severities[level] for level in levels]
    trace = go.Bar(
        x=[str(level or "Not given") for level in levels],
        y=counts,
        text=[f"{count:,}" for count in counts],
        textposition="outside",
        cliponaxis=False,
        marker={"color": palette.primary},
        hoverinfo="skip",
    )
    xaxis = {"type": "category", "title": {"text": "Findings by severity, from minor to worst"}}
    return make_figure([trace], 190, xaxis=xaxis, yaxis={"visible": False, "range": [0, max(counts) * 1.2]})

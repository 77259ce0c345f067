"""Builds the Critic page's charts."""

from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from components.charts.style import Palette, escape_label, make_figure
from redraft.analysis.critic.agreement import Period
from redraft.analysis.slices import SMALL, Slice

_CLICKED = "critic_mark"


def clicked_mark(chart: go.Figure, key: str, alt: str) -> str | None:
    """Draw the chart, and return the `customdata` of the mark whose click caused this rerun."""
    # A new key clears the selection, or a second click on the same mark would only deselect it.
    clicks = st.session_state.get(f"{key}_clicks", 0)

    def store() -> None:
        for point in st.session_state[f"{key}_{clicks}"].selection.points:
            st.session_state.update(
                {f"{_CLICKED}_{key}": point.get("customdata"), f"{key}_clicks": clicks + 1}
            )

    st.plotly_chart(
        chart,
        key=f"{key}_{clicks}",
        alt=alt,
        on_select=store,
        selection_mode="points",
        config={"displayModeBar": False},
    )
    clicked: str | None = st.session_state.pop(f"{_CLICKED}_{key}", None)
    return clicked


def _error_bars(points: Sequence[tuple[float, float, float]], colour: str) -> dict[str, object]:
    return {
        "array": [high - value for value, _, high in points],
        "arrayminus": [value - low for value, low, _ in points],
        "color": colour,
        "thickness": 1.5,
        "width": 5,
    }


def slices_figure(slices: Sequence[Slice], palette: Palette) -> go.Figure:
    """Return a bar of agreement for each slice, whose `customdata` is the slice's value."""
    rates, places = [each.agreement for each in slices], list(range(len(slices)))
    trace = go.Bar(
        orientation="h",
        y=places,
        x=[each.value for each in rates],
        text=[each.percent for each in rates],
        textposition="outside",
        cliponaxis=False,
        marker={
            "color": [palette.primary if each.n >= SMALL else "rgba(0,0,0,0)" for each in rates],
            "line": {"color": palette.primary, "width": 1.5},
        },
        customdata=[each.value for each in slices],
        hovertext=[f"Agrees on {each.detail}" for each in rates],
        hoverinfo="text",
    )
    return make_figure(
        [trace],
        60 + 34 * len(slices),
        xaxis={"range": [0, 1.08], "tickformat": ".0%", "dtick": 0.25, "title": "Agrees with reviewers"},
        yaxis={
            "autorange": "reversed",
            "tickvals": places,
            "ticktext": [escape_label(each.value, 32) for each in slices],
        },
    )


def time_figure(periods: Sequence[Period], bar: float, palette: Palette) -> go.Figure:
    """Return the chart of agreement over time, with a line at the trust threshold `bar`.

    A point's `customdata` is its period's `first`.
    """
    shown = [each for each in periods if each.agreement.n]
    points = [(e.agreement.value or 0, e.agreement.low or 0, e.agreement.high or 0) for e in shown]
    trace = go.Scatter(
        x=[_period_name(each) for each in shown],
        y=[value for value, _, _ in points],
        mode="lines+markers",
        line={"color": palette.primary},
        error_y=_error_bars(points, palette.primary),
        marker={"size": 10},
        customdata=[str(each.first) for each in shown],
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
    return chart.add_hline(bar, line=line, annotation_text="Needed for trust", annotation_position="top left")


def _period_name(period: Period) -> str:
    return f"{period.first:,}–{period.last:,}" + (f"<br>{period.days[1]}" if period.days else "")

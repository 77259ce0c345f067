"""Charts the median score by round, with the middle half of runs shaded."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from components.charts.links import to_runs
from components.charts.style import Palette, escape_label, make_figure, with_opacity
from redraft.records.wording import format_count, round_name

SCORE_AXIS = {"range": [-0.05, 1.05], "dtick": 0.5, "tickformat": ".1f", "zeroline": False}
MAX_PANELS = 12
_PANELS_ACROSS = 4
_PANEL_HEIGHT = 210


def band_trace(band: pd.DataFrame, palette: Palette, **axes: str) -> go.Scatter:
    rounds, low, high = (band[column].tolist() for column in ("round", "low", "high"))
    if len(rounds) == 1:  # One round would have no width.
        rounds, low, high = [rounds[0] - 0.3, rounds[0] + 0.3], low * 2, high * 2
    return go.Scatter(
        name="Middle half",
        x=rounds + rounds[::-1],
        y=high + low[::-1],
        mode="none",
        fill="toself",
        fillcolor=with_opacity(palette.primary, 0.16),
        hoverinfo="skip",
        legendrank=2,
        **axes,
    )


def median_trace(band: pd.DataFrame, palette: Palette, criterion: str | None, **axes: str) -> go.Scatter:
    counted = to_runs(scored=band["round"].iloc[0], **({"criterion": criterion} if criterion else {}))
    return go.Scatter(
        name="Median",
        x=band["round"].tolist(),
        y=band["median"].tolist(),
        mode="lines+markers",
        line={"color": palette.primary, "width": 3},
        marker={"size": 11},
        hoverinfo="text",
        hovertext=[
            f"<b>{round_name(number)}: median {middle:.2f}</b><br>Middle half {low:.2f} to {high:.2f}"
            f"<br>{format_count(runs, 'run')}, of which {runs - active:,} had stopped"
            for number, runs, active, low, middle, high in band.itertuples(index=False)
        ],
        customdata=[counted] * len(band),
        legendrank=1,
        **axes,
    )


def round_axis(band: pd.DataFrame, most_ticks: int, most_named: int = 0) -> dict[str, Any]:
    ticks = band["round"].tolist()[:: math.ceil(len(band) / most_ticks)]
    return {
        "tickvals": ticks,
        "ticktext": [
            round_name(each) if len(ticks) <= most_named or not at else str(each)
            for at, each in enumerate(ticks)
        ],
        "tickangle": 0,
        "showgrid": False,
        "zeroline": False,
    }


def criteria_figure(bands: Mapping[str, pd.DataFrame], palette: Palette) -> go.Figure:
    """Return a small panel for each of the first `MAX_PANELS` criteria, all on one scale."""
    shown = list(bands.items())[:MAX_PANELS]
    rows = math.ceil(len(shown) / _PANELS_ACROSS)
    traces, titles, axes = [], [], {}
    for place, (name, band) in enumerate(shown, start=1):
        suffix = str(place) if place > 1 else ""
        on = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        traces += [band_trace(band, palette, **on), median_trace(band, palette, name, **on)]
        titles.append(_panel_title(name, suffix))
        axes[f"xaxis{suffix}"] = round_axis(band, most_ticks=4) | {"tickfont": {"size": 11}}
        axes[f"yaxis{suffix}"] = SCORE_AXIS
    grid = {"rows": rows, "columns": math.ceil(len(shown) / rows), "pattern": "independent", "ygap": 0.4}
    margin = {"l": 0, "r": 16, "t": 26, "b": 0}
    return make_figure(traces, rows * _PANEL_HEIGHT, grid=grid, annotations=titles, margin=margin, **axes)


def _panel_title(name: str, suffix: str) -> dict[str, Any]:
    return {
        "text": escape_label(name, 36),
        "font": {"size": 14},
        "xref": f"x{suffix} domain",
        "yref": f"y{suffix} domain",
        "x": 0,
        "y": 1,
        "xanchor": "left",
        "yanchor": "bottom",
        "showarrow": False,
    }

"""Charts each arm's gain in success over its baseline, with its interval."""

import plotly.graph_objects as go

from components.charts.style import Palette, escape_label, make_figure
from redraft.analysis.experiment.result_records import ExperimentResults
from redraft.analysis.experiment.wording import format_measure

_SUBSET_DROP = 0.28


def gains_figure(results: ExperimentResults, palette: Palette) -> go.Figure:
    colours = {"better": palette.passed, "worse": palette.failed}
    traces, reach = [], 10.0
    for row, comparison in enumerate(results.comparisons):
        for section, partial in ((comparison.full, False), (comparison.subset, True)):
            paired = section and section.measures.get(f"success_{results.success_source}")
            if not paired:
                continue
            gap, colour = paired.difference, colours.get(paired.outcome, palette.neutral)
            if gap.value is None or gap.low is None or gap.high is None:
                continue
            value, low, high = (format_measure(each, "rate", "+") for each in (gap.value, gap.low, gap.high))
            scope = escape_label(str(results.subset)) if partial else "All tasks"
            reach = max(reach, -100 * gap.low, 100 * gap.high)
            traces.append(
                go.Scatter(
                    x=[100 * gap.value],
                    y=[row + _SUBSET_DROP * partial],
                    mode="markers",
                    marker={"color": colour, "size": 10, "symbol": "diamond-open" if partial else "circle"},
                    error_x={
                        "array": [100 * (gap.high - gap.value)],
                        "arrayminus": [100 * (gap.value - gap.low)],
                        "color": colour,
                        "thickness": 1 if partial else 2.5,
                        "width": 0,
                    },
                    hovertemplate=f"{scope}: {value} ({low} to {high}), {gap.n:,} pairs<extra></extra>",
                )
            )
    names = [
        f"{results.title(each.arm)}<br><i>against {results.title(each.baseline)}</i>"
        for each in results.comparisons
    ]
    rows = len(names)
    chart = make_figure(
        traces,
        70 + 42 * max(rows, 2),
        xaxis={"range": [-1.08 * reach, 1.08 * reach], "title": "Percentage points", "showgrid": True},
        yaxis={
            "tickvals": list(range(rows)),
            "ticktext": names,
            "range": [rows - 0.5, -0.5],
            "showgrid": False,
            "zeroline": False,
        },
    )
    return chart.add_vline(0, line={"color": palette.neutral, "width": 1, "dash": "dot"})

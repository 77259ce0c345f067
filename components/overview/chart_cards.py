"""Draws each of the Overview's charts in a card, with notes on how to read it."""

from collections.abc import Callable, Mapping

import pandas as pd
import streamlit as st

from components.charts.clicks import clickable_chart
from components.charts.style import PALETTE
from components.overview.band_chart import MAX_PANELS, criteria_figure
from components.overview.bar_charts import explain_stops, revisions_figure, stops_figure, verdicts_figure
from components.overview.trajectory_chart import links_by_token, trajectory_figure
from redraft.analysis.overview.outcomes import LoopOutcomes, VerdictCounts
from redraft.analysis.overview.scores import ScoreChart, describe_chart

_HEIGHT = 250


def scores_card(scores: ScoreChart) -> None:
    how = " ".join(
        [*describe_chart(scores), "Click a point to open its draft, or the median to list its runs."]
    )
    with st.card("The critic's score, draft by draft", help=how):
        _draw_trajectories(scores, key="scores")


def unscored_card(finals: VerdictCounts) -> None:
    """Draw the final verdicts, in place of the scores when there are none."""
    with st.card("Final drafts", help="The reviewers' verdict where there is one, else the critic's."):
        if any(finals):
            clickable_chart(
                verdicts_figure(finals, PALETTE, _HEIGHT - 40), "verdicts", "Runs by final verdict"
            )
        st.caption("These runs have no scores to chart.")


def stops_card(loop: LoopOutcomes) -> None:
    with st.card("Why runs stopped", help=explain_stops(loop.stops)):
        clickable_chart(stops_figure(loop.stops, PALETTE, _HEIGHT), "stops", "Runs by stop reason")


def revisions_card(loop: LoopOutcomes) -> None:
    if loop.revisions:
        with st.card("Revisions per run", help="Rejected revisions count. Click a bar to list its runs."):
            chart = revisions_figure(loop.revisions, PALETTE, 115)
            clickable_chart(chart, "revisions", "Runs by their number of revisions")


def criteria_card(bands: Mapping[str, pd.DataFrame], scores_of: Callable[[str], ScoreChart]) -> None:
    if not bands:
        return
    with st.card("Score by criterion", caption="Median and middle half. Pick one to see each run.") as card:
        criterion = card.header_extras.selectbox(
            "Criterion",
            list(bands),
            index=None,
            placeholder="All criteria",
            key="criterion",
            label_visibility="collapsed",
            width=240,
        )
        if criterion is not None:
            _draw_trajectories(scores_of(criterion), key="criterion_scores")
            return
        clickable_chart(criteria_figure(bands, PALETTE), "criteria", "Median score by round and criterion")
        if len(bands) > MAX_PANELS:
            st.caption(f"The first {MAX_PANELS} of {len(bands):,} criteria.")


def _draw_trajectories(scores: ScoreChart, key: str) -> None:
    chart = trajectory_figure(scores, PALETTE, _HEIGHT)
    clickable_chart(chart, key, "Score by round for each run, with the median", links_by_token(scores))

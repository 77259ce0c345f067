"""Draws each of the Overview's charts in a card, with notes on how to read it."""

from collections.abc import Callable, Iterator, Mapping

import pandas as pd
import streamlit as st

from components.charts.clicks import clickable_chart
from components.charts.style import current_palette
from components.overview.bands import MAX_PANELS, criteria_figure
from components.overview.bars import revisions_figure, stops_figure, verdicts_figure
from components.overview.trajectories import links_by_token, trajectory_figure
from redraft.analysis.overview.outcomes import LoopOutcomes, VerdictCounts
from redraft.analysis.overview.scores import SEED, ScoreChart
from redraft.records.wording import format_count

_TRAJECTORY_HEIGHT = 355
_HOW_TO_READ = (
    "Each line is a run, and round 0 is its first draft. The median and its band cover every scored draft, "
    "rejected ones too. A diamond marks a draft whose assessment was corrected or reversed on review. "
    "Click a point to open its draft, or the median to list its runs."
)


def scores_card(scores: ScoreChart) -> None:
    with st.card("Score by round", help=_HOW_TO_READ):
        _draw_trajectories(scores, key="scores")


def unscored_card(finals: VerdictCounts) -> None:
    """Draw the final verdicts, in place of the scores when there are none."""
    with st.card("Final drafts", caption="The verdict on review, else the critic's"):
        if any(finals):
            clickable_chart(
                verdicts_figure(finals, current_palette(), 280), "verdicts", "Runs by final verdict"
            )
        st.caption(
            "These runs have no scores. Run the loop, or import a score for each round, to chart them."
        )


def stops_card(loop: LoopOutcomes) -> None:
    with st.card("Why runs stopped", help="Click a bar to list its runs."):
        clickable_chart(stops_figure(loop.stops, current_palette(), 190), "stops", "Runs by stop reason")


def revisions_card(loop: LoopOutcomes) -> None:
    if loop.revisions:
        with st.card("Revisions per run", help="Rejected revisions count. Click a bar to list its runs."):
            chart = revisions_figure(loop.revisions, current_palette(), 115)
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
        clickable_chart(
            criteria_figure(bands, current_palette()), "criteria", "Median score by round and criterion"
        )
        if len(bands) > MAX_PANELS:
            st.caption(f"The first {MAX_PANELS} of {len(bands):,} criteria.")


def _draw_trajectories(scores: ScoreChart, key: str) -> None:
    chart = trajectory_figure(scores, current_palette(), _TRAJECTORY_HEIGHT)
    clickable_chart(chart, key, "Score by round for each run, with the median", links_by_token(scores))
    st.caption(" ".join(_caveats(scores)))


def _caveats(scores: ScoreChart) -> Iterator[str]:
    if len(scores.band) > 1:
        yield "Later rounds hold only the runs that kept going."
    if len(scores.lines) < scores.scored_runs:
        yield (
            f"Showing a random {len(scores.lines)} of {scores.scored_runs:,} runs (seed {SEED}); "
            "the median and counts use all."
        )
    if len(scores.overrides) < scores.scored_overrides:
        yield f"Those runs hold {len(scores.overrides):,} of the {scores.scored_overrides:,} overrides."
    if scores.unscored_drafts:
        yield f"Not drawn: {format_count(scores.unscored_drafts, 'draft')} with no score."
    yield "Click any mark to open its runs."

"""Answers whether revising helps, why loops stop, and what is waiting for this person."""

from functools import partial

import streamlit as st

from components.charts.clicks import follow_clicked_link
from components.charts.slices import slices_card
from components.common.controls import arms_note
from components.critic.triage import breach_notices
from components.data.batches import report_download
from components.overview import chart_cards, details
from components.overview.headline import headline_figures, headline_sentence, scope_picker, warnings
from components.overview.waiting import waiting_list
from components.report.render_html import report_html
from services.analysis.facts import hidden_arm_batches, selectable_batches
from services.analysis.overview import Overview, choose_opening_batch, get_overview
from services.analysis.slices import get_fields, get_slices
from services.analysis.waiting import list_waiting_work
from services.critics.release import list_breaches
from services.demo.install import is_demo
from services.demo.names import STORY_BATCH
from services.exporting.report_content import gather_report_data
from services.workspace import current
from web import onboarding_views
from web.identity import reviewer

workspace, reader = current(), reviewer()


def show_details(view: Overview, batch: str | None) -> None:
    """Draw the sections that open on request. Each is worked out only then."""
    section = partial(st.expander, on_change="rerun")
    with (shown := section("Where the loop gains and loses", key="by_role")):
        if shown.open:
            details.pattern_notes(view.patterns)
            details.diagnosis_cards(view.diagnosis)
            chart_cards.revisions_card(view.outcomes.loop)
    with (shown := section("What it costs", key="costs")):
        if shown.open:
            details.cost_cards(view.diagnosis, scripted=bool(view.outcomes.provenance.scripted))
    with (shown := section("By criterion and by field", key="parts")):
        if shown.open:
            chart_cards.criteria_card(view.criteria, view.scores)
            slices_card(fields := get_fields(workspace, batch), partial(get_slices, workspace, batch))
            if not (view.criteria or fields):
                st.caption("These runs have no scores by criterion, and no imported field to divide them by.")
    with (shown := section("How these figures are counted", key="caveats")):
        if shown.open:
            details.method_notes(view.headline, view.improvement, view.outcomes, view.scores())
            arms_note(len(hidden_arm_batches(workspace, batch)))


if not (names := selectable_batches(workspace, st.query_params.get("batch"))):
    st.title("Overview", anchor=False)
    onboarding_views.show_ways_in(workspace, "Nothing here yet", "Choose how to begin.")
    st.stop()

tour, notices = st.container(), st.container()
heading, controls = st.columns([3.2, 1])
with controls, st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="bottom"):
    opening = STORY_BATCH if is_demo(workspace) and STORY_BATCH in names else choose_opening_batch(workspace)
    batch = scope_picker(names, opening, notices)
    report_download(batch, lambda: report_html(gather_report_data(workspace, batch, reader)))
follow_clicked_link(batch)

view = get_overview(workspace, batch)
with tour:
    is_introduced = onboarding_views.show_story(workspace, batch)
with heading:
    headline_sentence(view.headline, None if is_introduced else view.outcomes.provenance)
breach_notices(list_breaches(workspace))
warnings(view.headline.warnings, batch)
headline_figures(view.headline.figures)

wide, narrow = st.columns([5, 3.4])
with wide:
    if len(view.scores().band):
        chart_cards.scores_card(view.scores())
    else:
        chart_cards.unscored_card(view.outcomes.review.final)
with narrow:
    chart_cards.stops_card(view.outcomes.loop)

waiting_list(list_waiting_work(workspace, view.batches, reader))
show_details(view, batch)

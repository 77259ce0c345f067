"""Shows whether the loop works: trust, scores by round, why runs stopped, and a diagnosis by role."""

from functools import partial

import streamlit as st

from components.charts.clicks import clicked_link
from components.charts.slices import slices_card
from components.common.controls import arms_note, batch_picker, empty_state
from components.critic.triage import breach_notices
from components.critic.trust_note import trust_banner
from components.data.batches import report_download
from components.overview import cards
from components.overview.diagnosis import diagnosis_cards
from components.overview.headline import corrected_note, headline_figures, pattern_notes, provenance_note
from components.report.render_html import report_html
from services.analysis.facts import hidden_arm_batches, selectable_batches
from services.analysis.overview import get_overview
from services.analysis.slices import get_fields, get_slices
from services.analysis.trust import trust_of
from services.critics.release import list_breaches
from services.exporting.report_content import gather_report_data
from services.workspace import current
from web.identity import reviewer

workspace = current()

heading, picker, button = st.columns([8, 2, 1], vertical_alignment="bottom")
heading.title("Overview", anchor=False)
with picker:
    names = selectable_batches(workspace, st.query_params.get("batch"))
    batch = batch_picker(names) if names else None

if link := clicked_link():
    st.switch_page(f"pages/{link.page}.py", query_params=({"batch": batch} if batch else {}) | link.query)

view = get_overview(workspace, batch)
loop = view.outcomes.loop
if not loop.runs:
    empty_state(
        "No runs to chart yet",
        "Start a run or import your own, and this page shows whether revising helps and why runs stop. "
        "To look around a sample workspace first, use `redraft demo`.",
    )
    st.stop()

with heading, st.container(horizontal=True, gap="xxsmall"):
    provenance_note(view.outcomes)
    arms_note(len(hidden_arm_batches(workspace, batch)))
with button:
    reader = reviewer()
    report_download(batch, lambda: report_html(gather_report_data(workspace, batch, reader)))

trust = trust_of(workspace, batch)
breach_notices(list_breaches(workspace))
trust_banner(trust, batch)
corrected_note(trust.corrected, batch)
headline_figures(view.outcomes, view.rates)
pattern_notes(view.patterns)

wide, narrow = st.columns([5, 3])
with wide:
    if view.scores().scored_runs:
        cards.scores_card(view.scores())
    else:
        cards.unscored_card(view.outcomes.review.final)
with narrow:
    cards.stops_card(loop)
    cards.revisions_card(loop)

# Above the criteria, but worked out after them, since it takes longest.
by_role = st.container()
cards.criteria_card(view.criteria, view.scores)
slices_card(get_fields(workspace, batch), partial(get_slices, workspace, batch))
with by_role:
    diagnosis_cards(view.diagnosis, scripted=bool(view.outcomes.provenance.scripted))

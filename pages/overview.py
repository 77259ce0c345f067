"""Is the loop working? Scores by round, why runs stopped, and what that suggests."""

import streamlit as st

from components.charts import cards
from components.charts.clicks import clicked_link
from components.charts.headline import headline_figures, pattern_notes, provenance_note
from components.controls import batch_picker, empty_state
from services.overview import overview
from services.workspace import current

workspace = current()

heading, picker = st.columns([4.26, 1])
heading.title("Overview", anchor=False)
with picker:
    names = workspace.batch_names()
    batch = batch_picker(names) if names else None

if link := clicked_link():
    st.switch_page(f"pages/{link.page}.py", query_params=({"batch": batch} if batch else {}) | link.query)

view = overview(workspace, batch)
loop = view.outcomes.loop
if not loop.runs:
    empty_state(
        "No runs to chart yet",
        "Start a run or import your own, and this page shows whether revising helps and why runs stop. "
        "To look around a sample workspace first, use `redraft demo`.",
    )
    st.stop()

with heading:
    provenance_note(view.outcomes)
headline_figures(view.outcomes)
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

cards.criteria_card(view.criteria, view.scores)

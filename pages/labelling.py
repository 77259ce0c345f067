"""Organises a batch's labelling: audits, comparisons, disputes and who does what."""

from functools import partial
from typing import get_args

import streamlit as st

from components.common.controls import empty_state, one_batch
from components.labelling import sections
from components.settings.team import locked
from redraft.records.labelling import Sample
from services.access.acting import refusal
from services.labelling.plan import draw, share_out
from services.labelling.progress import progress
from services.labelling.reservations import free
from services.workspace import current

workspace = current()

heading, picker = st.columns([4.26, 1])
heading.title("Labelling", anchor=False)
if not (names := workspace.batch_names()):
    empty_state("Nothing to label yet", "Start a run or import your own, then draw a blind audit of it here.")
    st.stop()
with picker:
    batch = one_batch(names)

if barred := refusal("admin"):
    locked("Drawing samples and sharing out work", barred)

now = progress(workspace, batch)
for column, sample in zip(st.columns(2), get_args(Sample), strict=True):
    with column:
        sections.audit_card(
            batch,
            sample,
            now.audits.get(sample),
            now.population,
            None if barred else partial(draw, workspace, batch, sample),
        )
left, right = st.columns(2)
with left:
    sections.comparison_card(batch, now.preferences)
with right:
    sections.disputes_card(batch, now)
left, right = st.columns([2.4, 1])
with left, st.card("Progress", height="stretch"):
    sections.people(now, None if barred else partial(free, workspace, batch))
with right, st.card("Share out the work", height="stretch"):
    sections.sharing_form(batch, now.plan, partial(share_out, workspace, batch), barred)

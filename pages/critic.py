"""Shows whether the critic can be trusted, by measuring its verdicts and findings against people's."""

from collections.abc import Sequence

import streamlit as st

from components.common.controls import arms_note, batch_picker, empty_state
from components.critic import details, verdicts
from components.critic.summary import pass_rates, trust_statement
from components.critic.trust_note import critic_picker, release_note
from components.labelling.blind_guard import withheld
from redraft.analysis.critic.labels import Labelled
from services.access.acting import refusal
from services.analysis import critic as service
from services.analysis.facts import listed_batches, set_aside
from services.editing.auto_release import release, release_state
from services.labelling.audits import awaited_runs
from services.labelling.seen import note_seen
from services.workspace import batch_named, current
from web.identity import reviewer

workspace = current()


def filter_showable(drafts: Sequence[Labelled]) -> list[Labelled]:
    """Return the drafts that would spoil no blind label, or that the reader has agreed to see."""
    runs = {(each.run.batch, each.run.id) for each in drafts}
    hidden = withheld(runs & awaited_runs(workspace, reviewer(), batch), "They are left out of this list.")
    return [each for each in drafts if (each.run.batch, each.run.id) not in hidden]


def record_seen(drafts: Sequence[Labelled]) -> None:
    note_seen(workspace, reviewer(), [(each.run.batch, each.run.id) for each in drafts])


heading, critic_column, picker = st.columns([2.3, 2, 1])
heading.title("Critic", anchor=False)
with picker:
    names = listed_batches(workspace, st.query_params.get("batch"))
    batch = batch_picker(names) if names else None

if not (critics := service.critics(workspace, batch)):
    empty_state(
        "No critic to measure yet",
        "Start a run, or import runs with their verdicts. Then label some drafts blind, and this page shows "
        "whether the critic can be trusted. To see it filled in first, use `redraft demo`.",
    )
    st.stop()
with critic_column:
    trust = critic_picker(critics, service.critic_behind(workspace, batch, st.query_params.pop("run", None)))

summary = service.standing(workspace, batch, trust)
trust_statement(trust, summary)
arms_note(len(set_aside(workspace, batch)))
for name in summary.batches:
    if (state := release_state(workspace, name)) and release_note(name, state, refusal("reviewer")):
        release(workspace, batch_named(workspace, name))
        st.rerun()
pass_rates(summary, trust.rubric)

kind = verdicts.kind_choice(summary) if summary.gap else "all"
if summary.gap:
    verdicts.verdicts(summary.kinds[kind], summary.drafts[kind], filter_showable, record_seen)
    verdicts.blind_and_sighted(summary.kinds)

with st.spinner("Reading the critiques"):
    detail = service.detail(workspace, batch, trust.critic, kind)
if detail.capped:
    st.caption(detail.capped)
if summary.gap or detail.finders:
    details.against_labels(detail, trust.bar)
details.on_its_own(detail)

"""Shows whether the critic can be trusted, by measuring its verdicts and findings against people's."""

from collections.abc import Sequence

import streamlit as st

from components.common.controls import arms_note, batch_picker, empty_state
from components.critic import confusion_matrix, details
from components.critic.summary import pass_rate_cards, trust_statement
from components.critic.trust_note import critic_picker, release_note
from components.labelling.blind_guard import withhold_runs
from redraft.analysis.critic.labels import LabelledDraft
from services.access.acting import denial_reason
from services.analysis import critic as service
from services.analysis.facts import hidden_arm_batches, selectable_batches
from services.editing.auto_release import release_passed_runs, release_state
from services.labelling.audits import find_runs_to_hide
from services.labelling.seen import note_seen
from services.workspace import batch_named, current
from web.identity import reviewer

workspace = current()


def filter_showable(drafts: Sequence[LabelledDraft]) -> list[LabelledDraft]:
    """Return the drafts that would spoil no blind label, or that the reader has agreed to see."""
    runs = {(each.run.batch, each.run.id) for each in drafts}
    hidden = withhold_runs(
        runs & find_runs_to_hide(workspace, reviewer(), batch), "They are left out of this list."
    )
    return [each for each in drafts if (each.run.batch, each.run.id) not in hidden]


def record_seen(drafts: Sequence[LabelledDraft]) -> None:
    note_seen(workspace, reviewer(), [(each.run.batch, each.run.id) for each in drafts])


heading, critic_column, picker = st.columns([2.3, 2, 1])
heading.title("Critic", anchor=False)
with picker:
    names = selectable_batches(workspace, st.query_params.get("batch"))
    batch = batch_picker(names) if names else None

if not (critics := service.rank_critics(workspace, batch)):
    empty_state(
        "No critic to measure yet",
        "Start a run, or import runs with their verdicts. Then label some drafts blind, and this page shows "
        "whether the critic can be trusted. To see it filled in first, use `redraft demo`.",
    )
    st.stop()
with critic_column:
    trust = critic_picker(critics, service.critic_of_run(workspace, batch, st.query_params.pop("run", None)))

summary = service.summarise_critic(workspace, batch, trust)
trust_statement(trust, summary)
arms_note(len(hidden_arm_batches(workspace, batch)))
for name in summary.batches:
    if (state := release_state(workspace, name)) and release_note(name, state, denial_reason("reviewer")):
        release_passed_runs(workspace, batch_named(workspace, name))
        st.rerun()
pass_rate_cards(summary, trust.rubric)

kind = confusion_matrix.label_kind_choice(summary) if summary.gap else "all"
if summary.gap:
    confusion_matrix.confusion_section(
        summary.kinds[kind], summary.drafts[kind], filter_showable, record_seen
    )
    confusion_matrix.blind_and_sighted_card(summary.kinds)

with st.spinner("Reading the critiques"):
    detail = service.get_critic_detail(workspace, batch, trust.critic, kind)
if detail.capped:
    st.caption(detail.capped)
if summary.gap or detail.finders:
    details.accuracy_sections(detail, trust.bar)
details.behaviour_sections(detail)

"""Shows whether the critic can be trusted, by measuring its verdicts and findings against people's."""

from collections.abc import Sequence

import streamlit as st

from components.charts.clicks import clicked_link
from components.charts.slices import slices_card
from components.common.controls import arms_note, batch_picker, empty_state, view_choice
from components.common.escaping import catch_errors, escape_markdown
from components.critic import confusion_matrix, details
from components.critic.summary import pass_rate_cards, trust_statement
from components.critic.triage import breach_notices
from components.critic.trust_note import critic_picker, release_note
from components.labelling.blind_guard import withhold_runs
from redraft.analysis.critic.labels import LabelledDraft
from redraft.analysis.critic.trust import Trust
from services.access.acting import denial_reason
from services.analysis import critic as service
from services.analysis.facts import hidden_arm_batches, selectable_batches
from services.analysis.slices import get_fields, get_slices
from services.critics.registry import UNNAMED
from services.critics.release import list_breaches
from services.editing.auto_release import release_passed_runs, release_state
from services.labelling.audits import find_runs_to_hide
from services.labelling.seen import note_seen
from services.workspace import batch_named, current
from web import critic_views
from web.identity import reviewer

VIEWS = {
    "Trust": None,
    "Where it goes wrong": critic_views.show_mistakes,
    "Slices": None,
    "Compare": critic_views.show_comparison,
    "Improve": critic_views.show_improvement,
    "Triage": critic_views.show_triage,
}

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


def show_trust(trust: Trust) -> None:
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

    if trust.critic.added:
        return
    with st.spinner("Reading the critiques"):
        detail = service.get_critic_detail(workspace, batch, trust.critic, kind)
    if detail.capped:
        st.caption(detail.capped)
    if summary.gap or detail.finders:
        details.accuracy_sections(detail, trust.bar)
    details.behaviour_sections(detail)


heading, critic_column, picker = st.columns([2.3, 2, 1])
heading.title("Critic", anchor=False)
with picker:
    names = selectable_batches(workspace, st.query_params.get("batch"))
    batch = batch_picker(names) if names else None

if link := clicked_link():
    st.switch_page(f"pages/{link.page}.py", query_params=({"batch": batch} if batch else {}) | link.query)

if not (critics := service.rank_critics(workspace, batch)):
    empty_state(
        "No critic to measure yet",
        "Start a run, or import runs with their verdicts. Then label some drafts blind, and this page shows "
        "whether the critic can be trusted. To see it filled in first, use `redraft demo`.",
    )
    if batch:
        with st.expander("Add a critic to this batch"), catch_errors():
            critic_views.show_first_critic(workspace, batch)
    st.stop()
with critic_column:
    trust = critic_picker(critics, service.critic_of_run(workspace, batch, st.query_params.pop("run", None)))

view = view_choice(list(VIEWS))
breach_notices(list_breaches(workspace))
if added := st.session_state.pop("critic_added", None):
    st.success(escape_markdown(added))
if (show := VIEWS[view]) is not None:
    own = [each for each in trust.batches if batch in (None, each)]
    chosen = st.selectbox("Its batch", own, width=320) if len(own) > 1 else own[0]
    with catch_errors():
        show(workspace, chosen, trust.critic.critic or UNNAMED)
elif view == "Trust":
    show_trust(trust)
elif fields := get_fields(workspace, batch):
    slices_card(fields, lambda field: get_slices(workspace, batch, field, trust.critic))
else:
    st.subheader("These runs have no imported field or time to divide them by.", anchor=False)

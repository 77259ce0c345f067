"""Shows the sample's story and tour, and the ways into an empty workspace."""

import streamlit as st

from components.charts.links import Link
from components.common.escaping import catch_errors
from components.data.batches import report_download
from components.demo.tour import TourStep, step_link, story_cards
from components.report.render_html import report_html
from services.access.acting import denial_reason
from services.demo import install, story
from services.demo.names import AUDITED_BATCH, BETTER_CRITIC, STORY_BATCH, SUPPORT_BATCH
from services.desk.session import browser_scope
from services.exporting.report_content import gather_report_data
from services.labelling.seen import note_seen
from services.workspace import Workspace
from web.identity import reviewer
from web.page_cookies import read_cookie, set_cookie

_HIDDEN = "redraft_tour_hidden"
_SAMPLE = ":orange-badge[Sample] Scripted, with model-labelled stand-in reviewers"
_STEPS = (
    TourStep(
        "A critic is caught out",
        "This critic passes any polite reply. Reviewers found that many were false, and said why.",
        Link("critic", {"batch": SUPPORT_BATCH, "view": "where", "tour": "1"}),
    ),
    TourStep(
        "The critic is improved",
        "A better prompt was written from their notes. Here are both critics, on the same labelled replies.",
        Link("critic", {"batch": SUPPORT_BATCH, "view": "compare", "tour": "2"}),
    ),
    TourStep(
        "Some drafts can skip review",
        "With the better critic, the safest replies need no reviewer. Last, send the report.",
        Link(
            "critic",
            {"batch": SUPPORT_BATCH, "view": "triage", "critic": BETTER_CRITIC, "tour": "3"},
        ),
    ),
)


def show_story(workspace: Workspace, batch: str | None) -> bool:
    """Draw the sample's introduction, where it belongs. Return whether it has said that this is a sample."""
    is_demo = install.is_demo(workspace)
    told = story.read_story(workspace) if batch == STORY_BATCH else None
    if not (told or is_demo):
        return False
    scope = browser_scope(workspace)
    is_hidden = read_cookie(_HIDDEN) == scope
    with st.container(border=bool(told) and not is_hidden, key="tour", gap="xsmall"):
        if told and not is_hidden:
            note_seen(workspace, reviewer(), [(STORY_BATCH, story.RUN)])
            st.markdown(
                "#### Redraft lets people check what a model wrote, and the critic that judged it",
                anchors=False,
            )
            st.space("xxsmall")
            story_cards(told)
        with st.container(horizontal=True, vertical_alignment="center"):
            if told and not is_hidden:
                step_link("Review one yourself", Link("review", {"batch": STORY_BATCH}), "rate_review")
                if is_demo:
                    step_link("Tour: a critic is caught out", _STEPS[0].link)
            st.caption(_SAMPLE if told else "The demo's workspace", text_alignment="right")
            if told:
                label, value = ("Show tour", "no") if is_hidden else ("Hide tour", scope)
                st.button(label, type="tertiary", on_click=_remember, args=(value,))
            _draw_reset(workspace, is_demo)
    return bool(told)


def _remember(hidden_in: str) -> None:
    set_cookie(_HIDDEN, hidden_in)


def _end_tour() -> None:
    st.query_params.pop("tour", None)


def _draw_reset(workspace: Workspace, is_demo: bool) -> None:
    if not is_demo:
        step_link("Remove the sample", Link("data", {"delete": STORY_BATCH}), "delete")
    elif st.button(
        "Reset demo", type="tertiary", help="Starts again from the samples, with no decision of yours."
    ):
        install.reset(workspace)
        st.session_state["demo_reset"] = True
        st.rerun()
    elif st.session_state.pop("demo_reset", False):
        st.toast("The demo is as new.")


def show_tour_step(workspace: Workspace) -> None:
    """Draw the step of the tour that the address names, if any."""
    wanted = st.query_params.get("tour")
    at = next((at for at, each in enumerate(_STEPS) if each.link.query["tour"] == wanted), None)
    if at is None or not install.is_demo(workspace):
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center", key="tour"):
        st.markdown(
            f":blue-badge[{at + 1} of {len(_STEPS)}] **{_STEPS[at].title}.** {_STEPS[at].text}",
            width="stretch",
        )
        if following := _STEPS[at + 1 :]:
            step_link(f"Next: {following[0].title.lower()}", following[0].link)
        else:
            reader = reviewer()
            report_download(
                STORY_BATCH, lambda: report_html(gather_report_data(workspace, STORY_BATCH, reader))
            )
            step_link("Label blind", Link("review", {"batch": SUPPORT_BATCH, "mode": "audit"}), "fact_check")
            step_link("Compare blind", Link("review", {"batch": AUDITED_BATCH, "mode": "compare"}), "compare")
        st.button("End tour", type="tertiary", on_click=_end_tour)


def show_ways_in(workspace: Workspace, title: str, advice: str) -> None:
    """Draw the three ways to fill an empty workspace."""
    st.header(title, anchor=False)
    st.markdown(advice)
    with st.grid(3, min_column_width=230):
        with st.card("Check a document", icon=":material/description:"):
            st.markdown("Give a draft and its sources. See what is wrong with it, and get it back mended.")
            if st.button("Check a document", type="primary"):
                st.switch_page("pages/new_run.py")
        with st.card("Import a log", icon=":material/upload:"):
            st.markdown(
                "Bring drafts and verdicts from a spreadsheet or another tool, and test their critic."
            )
            if st.button("Import a log"):
                st.switch_page("pages/data.py")
        with st.card("Try the sample", icon=":material/explore:"), catch_errors():
            st.markdown(
                "Add a small batch of scripted news drafts to look around in. You can remove it later."
            )
            barred = denial_reason("reviewer")
            if st.button("Try the sample", disabled=bool(barred), help=barred):
                with st.spinner("Writing the sample"):
                    install.add_sample(workspace)
                st.switch_page("pages/overview.py")

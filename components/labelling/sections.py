"""Draws the Labelling page's sections."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from components.common.escaping import catch_errors, escape_markdown
from redraft.analysis.statistics.intervals import wilson
from redraft.records.labelling import (
    MAX_INSTRUCTIONS,
    AuditProgress,
    Labelling,
    LabellingProgress,
    Preferences,
    Sample,
)
from redraft.records.wording import format_count

_PURPOSE: dict[Sample, tuple[str, str]] = {
    "final": ("Audit of final drafts", "Tells you how many of the finished drafts people would pass."),
    "first": ("Audit of first drafts", "Holds more fails, so it shows sooner whether the critic finds them."),
}
_PEOPLE = (
    "Reviewer",
    "Labels",
    "Blind",
    "Can't judge",
    "Adjudicated",
    "Comparisons",
    "Copy decided",
    "Reserved",
)


def _desk_link(label: str, batch: str, **query: str) -> None:
    st.page_link(
        "pages/review.py",
        label=label,
        icon=":material/arrow_forward:",
        query_params={"batch": batch, **query},
    )


def audit_card(
    batch: str,
    sample: Sample,
    audit: AuditProgress | None,
    population: int,
    draw: Callable[[int, int | None], None] | None,
) -> None:
    title, purpose = _PURPOSE[sample]
    with st.card(title, caption=purpose, height="stretch"):
        if audit:
            left = audit.drawn - audit.answered
            text = f"{audit.answered:,} of {audit.drawn:,} have a blind label; {left:,} unanswered"
            st.progress(audit.given / max(audit.wanted, 1), text)
            short = audit.answered - audit.complete
            st.caption(
                f"Drawn from {format_count(audit.population, 'run')} with seed {audit.seed}."
                + (f" Labelled, but waiting for another reviewer: {short:,}." if short else "")
            )
            with st.container(horizontal=True):
                _desk_link(
                    "Label them blind", batch, mode="audit", order="first" if sample == "first" else ""
                )
                if audit.answered:
                    st.page_link(
                        "pages/critic.py",
                        label="See the result",
                        icon=":material/balance:",
                        query_params={"batch": batch},
                    )
        if not population:
            st.markdown("No run has stopped yet, so there is nothing to draw from.")
        elif draw and (not audit or audit.drawn < population):
            _draw_form(sample, audit, population, draw)
        elif not audit:
            st.markdown("No sample has been drawn yet.")


def _draw_form(
    sample: Sample, audit: AuditProgress | None, population: int, draw: Callable[[int, int | None], None]
) -> None:
    drawn = audit.drawn if audit else 0
    with (
        st.form(f"draw_{sample}_{drawn}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        size = st.number_input("Drafts in all", drawn + 1, population, min(drawn + 100, population))
        seed = None if audit else st.number_input("Seed", 0, 10**9, None, placeholder="Random")
        if st.form_submit_button("Draw more" if audit else "Draw the sample"):
            draw(size, seed)
            st.rerun()


def comparison_card(batch: str, preferences: Preferences) -> None:
    final, first, neither, comparable = preferences
    how = "People choose between the two without knowing which is which."
    with st.card("First draft or final?", caption=how, height="stretch"):
        if final + first:
            low, high = wilson(final, final + first)
            lead = "the final draft" if low > 0.5 else "the first draft" if high < 0.5 else None
            st.markdown(f"**People prefer {lead}.**" if lead else "**No measurable preference yet.**")
            st.caption(
                f"The final draft won {final:,} of {format_count(final + first, 'run')}: "
                f"{final / (final + first):.0%} (95% interval {low:.0%} to {high:.0%})."
                + (f" No preference in {neither:,} more." if neither else "")
            )
        if comparable:
            done = final + first + neither
            st.progress(done / comparable, f"{done:,} of {format_count(comparable, 'revised run')} compared")
            _desk_link("Compare them blind", batch, mode="compare")
        else:
            st.markdown("No run of this batch has a kept revision to compare.")


def disputes_card(batch: str, progress: LabellingProgress) -> None:
    how = "An adjudicator's ruling settles a draft, and leaves each person's label as it was."
    with st.card("Where people disagree", caption=how, height="stretch"):
        if progress.disputed:
            text = f"{progress.adjudicated:,} of {format_count(progress.disputed, 'draft')} adjudicated"
            st.progress(progress.adjudicated / progress.disputed, text)
            _desk_link("Adjudicate", batch, mode="label", order="disputed")
        else:
            st.markdown("No draft has been passed by one person and failed by another.")


def reviewer_progress(progress: LabellingProgress, free: Callable[[str], None] | None) -> None:
    """Draw everyone's progress. With `free`, each person's reservations can be ended."""
    enough = format_count(progress.plan.reviewers or 1, "label")
    text = f"{progress.complete:,} of {format_count(progress.drafts, 'draft')} have at least {enough}"
    st.progress(progress.complete / max(progress.drafts, 1), text)
    if progress.people:
        rows = [(name + " (model-labelled)" * model, *counts) for name, *counts, model in progress.people]
        st.dataframe(pd.DataFrame(rows, columns=list(_PEOPLE)), hide_index=True)
    if free and (holders := [each for each in progress.people if each.reserved]):
        with st.container(horizontal=True):
            for each in holders:
                label = (
                    f"Free {format_count(each.reserved, 'draft')} reserved for {escape_markdown(each.name)}"
                )
                st.button(label, key=f"free {each.name}", on_click=catch_errors()(free), args=(each.name,))


def sharing_form(
    batch: str, plan: Labelling, save: Callable[[int | None, float], None], barred: str | None
) -> None:
    with st.form(f"sharing_{batch}", border=False):
        reviewers = st.selectbox(
            "Reviewers for each draft",
            range(101),
            plan.reviewers or 0,
            lambda number: str(number or "Everyone"),
            disabled=bool(barred),
        )
        minutes = st.number_input(
            "Minutes until a reservation expires",
            1,
            1_440,
            max(round(plan.minutes), 1),
            disabled=bool(barred),
        )
        st.caption(
            "With a number, each person is given drafts that still need a label, and holds them for a while."
        )
        if st.form_submit_button("Save", disabled=bool(barred), help=barred):
            save(reviewers or None, minutes)
            st.rerun()


def instructions_form(batch: str, text: str | None, save: Callable[[str], None], barred: str | None) -> None:
    with st.form(f"instructions_{batch}", border=False):
        typed = st.text_area(
            "What counts as good here", text or "", max_chars=MAX_INSTRUCTIONS, disabled=bool(barred)
        )
        if st.form_submit_button("Show them on the desk", disabled=bool(barred), help=barred):
            save(typed)
            st.caption("Saved. Reviewers see them on the desk.")

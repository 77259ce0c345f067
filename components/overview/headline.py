"""Draws the top of the Overview: the main figures, what they suggest, and where they come from."""

from collections.abc import Sequence

import streamlit as st

from components.common.escaping import escape_markdown
from redraft.analysis.critic.corrected_rate import CorrectedEstimate
from redraft.analysis.overview.diagnosis import HeadlineRates
from redraft.analysis.overview.headline import build_headline, list_caveats
from redraft.analysis.overview.outcomes import Outcomes
from redraft.analysis.overview.stop_patterns import Pattern


def headline_figures(outcomes: Outcomes, rates: HeadlineRates) -> None:
    shown = build_headline(outcomes, rates)
    for column, figure in zip(st.columns(len(shown), border=True, gap="small"), shown, strict=True):
        with column.container(gap=None):
            value = f":red[{figure.value}]" if figure.alarming else figure.value
            st.metric(figure.name, value, help=figure.meaning)
            st.caption("  \n".join(figure.basis))


def corrected_note(corrected: CorrectedEstimate | None, batch: str | None) -> None:
    if corrected:
        scope = "" if batch else "In the audited batches only: "
        st.markdown(f"{scope}**{corrected.sentence}**  \n:small[:gray[{corrected.detail}]]")


def pattern_notes(patterns: Sequence[Pattern]) -> None:
    text = "  \n".join(f"**{pattern.suggests}** {pattern.evidence}" for pattern in patterns)
    if any(pattern.warning for pattern in patterns):
        st.warning(text, icon=":material/troubleshoot:")
    else:
        st.info(text, icon=":material/insights:")


def provenance_note(outcomes: Outcomes) -> None:
    if sentences := list(list_caveats(outcomes, escape_markdown)):
        st.caption(" ".join(sentences))

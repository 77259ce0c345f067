"""Draws the top of the Overview: the main figures, what they suggest, and where they come from."""

from collections.abc import Sequence

import streamlit as st

from components.common.escaping import plain
from redraft.analysis.critic.corrected_rate import Corrected
from redraft.analysis.overview.diagnosis import Rates
from redraft.analysis.overview.headline import caveats, figures
from redraft.analysis.overview.outcomes import Outcomes
from redraft.analysis.overview.patterns import Pattern


def headline_figures(outcomes: Outcomes, rates: Rates) -> None:
    shown = figures(outcomes, rates)
    for column, figure in zip(st.columns(len(shown), border=True, gap="small"), shown, strict=True):
        with column.container(gap=None):
            value = f":red[{figure.value}]" if figure.alarming else figure.value
            st.metric(figure.name, value, help=figure.meaning)
            st.caption("  \n".join(figure.basis))


def corrected_note(corrected: Corrected | None, batch: str | None) -> None:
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
    if sentences := list(caveats(outcomes, plain)):
        st.caption(" ".join(sentences))

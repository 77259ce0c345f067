"""Draws the diagnosis by role: a plain sentence first, and the statistic beneath."""

from collections.abc import Sequence

import streamlit as st

from redraft.analysis.overview import diagnosis_text
from redraft.analysis.overview.diagnosis import Diagnosis
from redraft.analysis.overview.diagnosis_text import Observation
from redraft.analysis.overview.revisions import RevisionYield


def diagnosis_cards(found: Diagnosis, *, scripted: bool) -> None:
    st.subheader("Diagnosis by role", anchor=False)
    st.caption("Better, worse and mended are the critic's word, and only as good as the critic.")
    sections = diagnosis_text.describe_diagnosis(found)
    for column, section in zip(st.columns(len(sections)), sections, strict=True):
        with column, st.card(section.title, height="stretch"):
            _draw_sentences(section.readings)
    costs = diagnosis_text.describe_costs(found.loop)
    narrow, wide = st.columns([1, 2.03])
    if costs.readings:
        with narrow, st.card(costs.title, height="stretch"):
            if scripted:
                st.caption(":violet-badge[Scripted] Includes costs and times from a script.")
            _draw_sentences(costs.readings)
            st.caption(diagnosis_text.success_note(found.loop))
    if found.purchases:
        with wide, st.card("What each further round bought", height="stretch"):
            _draw_round_gains(found.purchases)


def _to_markdown(reading: Observation) -> str:
    sentence = reading.sentence if reading.known else f":gray[{reading.sentence}]"
    return f"{sentence}  \n:small[:gray[{reading.detail}]]" if reading.detail else sentence


def _draw_sentences(listed: Sequence[Observation]) -> None:
    st.markdown("\n\n".join(map(_to_markdown, listed)))


def _draw_round_gains(rows: Sequence[RevisionYield]) -> None:
    st.markdown(diagnosis_text.describe_yields(rows))
    cells = [list(map(_to_markdown, diagnosis_text.yield_cells(row))) for row in rows]
    table = {name: [row[at] for row in cells] for at, name in enumerate(diagnosis_text.YIELD_COLUMNS)}
    st.table(table, border="horizontal", hide_index=True)
    st.caption(diagnosis_text.YIELD_NOTE)

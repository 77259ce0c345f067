"""Draws a rubric's style guide, and the checks that a model proposes from it."""

import io
from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st

from components.common.escaping import escape_markdown, show_error
from components.importing.encoding import choose_encoding
from redraft.errors import RedraftError
from redraft.exchange.documents.read import read_style_guide
from redraft.records import Rubric, content_id
from redraft.records.rubric import StyleGuide
from redraft.records.wording import format_count
from redraft.text.words import count_words
from redraft.tuning.style_rules import ProposedRule, add_rules

Proposer = Callable[[Rubric, StyleGuide], Sequence[ProposedRule]]


class StyleChoice(NamedTuple):
    guide: StyleGuide | None
    confirmed: Sequence[ProposedRule] = ()
    problem: str | None = None
    """Why the file that was given could not be read."""

    def apply(self, rubric: Rubric) -> Rubric:
        """Return the rubric with the guide and the confirmed rules, or raise if the guide is unreadable."""
        if self.problem:
            raise RedraftError(self.problem)
        if self.guide != rubric.style_guide:
            rubric = rubric.with_style_guide(self.guide) if self.guide else rubric.changed(style_guide=None)
        return rubric.with_constraints(add_rules(rubric.constraints, self.confirmed))


def style_guide_form(rubric: Rubric, key: str, propose: Proposer | None) -> StyleChoice:
    """Draw the form. `propose` is None where no model is connected."""
    guide = rubric.style_guide
    with st.expander("Style guide" + (f": {escape_markdown(guide.name)}" if guide else "")):
        if file := st.file_uploader("A style guide, as Markdown, Word or PDF", key=f"guide_{key}"):
            try:
                guide, note = _read(file.getvalue(), file.name, choose_encoding(f"guide_encoding_{key}"))
            except RedraftError as error:
                return StyleChoice(None, problem=str(error))
            if note:
                st.warning(escape_markdown(note), icon=":material/warning:")
        elif guide and not st.toggle("Use this guide", True, key=f"keep_guide_{rubric.version}"):
            guide = None
        if guide is None:
            st.caption("A model critic and the reviser both read it, and a finding cites its rule.")
            return StyleChoice(None)
        with st.popover(f"Read its {format_count(count_words(guide.text), 'word')}", type="tertiary"):
            st.text(guide.text)
        return StyleChoice(guide, _confirm_rules(rubric, guide, propose))


@st.cache_data(max_entries=4, show_spinner=False)
def _read(data: bytes, name: str, encoding: str | None) -> tuple[StyleGuide, str | None]:
    return read_style_guide(io.BytesIO(data), name, encoding)


def _confirm_rules(rubric: Rubric, guide: StyleGuide, propose: Proposer | None) -> list[ProposedRule]:
    key = f"proposed_{content_id(guide.text)}"
    if propose is None:
        st.caption("Only a model can read it. Connect one in Settings, or enter its terms as constraints.")
        return []
    hint = "One model call. Code then checks the terms and limits that you tick, in every draft."
    if key not in st.session_state and st.button("Propose checks from it", help=hint):
        try:
            with st.spinner("Reading the guide"):
                st.session_state[key] = propose(rubric, guide)
        except RedraftError as error:
            show_error(error)
    if (rules := st.session_state.get(key)) is None:
        return []
    if not rules:
        st.caption("The model found no rule in it that code could check.")
        return []
    boxes = [f"{key}_{at}" for at in range(len(rules))]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Tick those that are right. Code then checks them.")
        st.button("Tick all", on_click=st.session_state.update, args=(dict.fromkeys(boxes, True),))
    return [
        rule
        for rule, box in zip(rules, boxes, strict=True)
        if st.checkbox(escape_markdown(rule.label), key=box, help=escape_markdown(rule.quote))
    ]

"""Draws the sample's story, and the steps of its tour."""

from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from components.charts.links import Link
from components.common.escaping import escape_markdown
from redraft.analysis.overview.view_data import Story
from redraft.analysis.report.examples import DiffPiece

_DECISIONS = {
    "approved": ":green[:material/check_circle: **Approved**]",
    "sent_back": ":orange[:material/undo: **Sent back**]",
    "discarded": ":red[:material/delete: **Discarded**]",
    "undecided": "**Not decided yet**",
}


class TourStep(NamedTuple):
    title: str
    text: str
    link: Link


def story_cards(story: Story) -> None:
    finding, note = story.finding, story.decision.note if story.decision else None
    parts = {
        "A model drafts": _mark_changes(story.before, "red"),
        "A critic finds a fault": escape_markdown(finding.problem or ""),
        "The model revises": _mark_changes(story.after, "green"),
        "A reviewer decides": f"{_DECISIONS[story.state]}  \n{escape_markdown((note or '')[:120])}",
    }
    with st.grid(4, min_column_width=160):
        for number, (title, text) in enumerate(parts.items(), 1):
            st.markdown(f":blue-badge[{number}] **{title}**  \n{text}")


def _mark_changes(pieces: Sequence[DiffPiece], colour: str) -> str:
    def mark(piece: DiffPiece) -> str:
        words = escape_markdown(piece.text)
        shown = f":{colour}-background[{words}]" if piece.changed and words else words
        return " " * piece.text[:1].isspace() + shown + " " * piece.text[-1:].isspace()

    return "".join(map(mark, pieces))


def step_link(label: str, link: Link, icon: str = "arrow_forward") -> None:
    st.page_link(
        f"pages/{link.page}.py",
        label=f":blue[{label}]",
        icon=f":material/{icon}:",
        query_params=link.query,
    )

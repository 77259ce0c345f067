"""Draws a table whose rows link to another page. Its script sets every cell as text, never as markup."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import streamlit as st

from components.charts.links import Link

Tone = Literal["plain", "quiet", "pass", "fail", "unknown", "struck"]

_SCRIPT = Path(__file__).with_name("table.js").read_text(encoding="utf-8")
_STYLE = Path(__file__).with_name("table.css").read_text(encoding="utf-8")


class Column(NamedTuple):
    name: str
    percent: int
    """Its share of the table's width."""


class StyledText(NamedTuple):
    """A piece of a cell's text, with its colour or style."""

    text: str
    tone: Tone = "plain"


class ListCell(NamedTuple):
    words: Sequence[StyledText]
    detail: str = ""
    """A second, quieter line."""
    link: Link | None = None
    """Where the second line leads, if not where its row does."""


class LinkRow(NamedTuple):
    link: Link
    cells: Sequence[ListCell]


def text_cell(text: str, detail: str = "", tone: Tone = "plain") -> ListCell:
    return ListCell([StyledText(text, tone)], detail)


def link_table(label: str, columns: Sequence[Column], rows: Sequence[LinkRow], key: str) -> None:
    data = {
        "label": label,
        "columns": [column._asdict() for column in columns],
        "rows": [_row_data(row) for row in rows],
    }
    st.components.v2.component("link_table", css=_STYLE, js=_SCRIPT)(key=key, data=data)


def _row_data(row: LinkRow) -> dict[str, object]:
    cells = [
        {"words": [word._asdict() for word in words], "detail": more, **(_target(link) if link else {})}
        for words, more, link in row.cells
    ]
    return {"cells": cells, **_target(row.link)}


def _target(link: Link) -> dict[str, object]:
    return {"href": link.address}

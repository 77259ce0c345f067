"""Draws the Experiments page's tables, and its note on skipped arms."""

from collections.abc import Iterable, Mapping, Sequence

import streamlit as st

from components.common.escaping import escape_markdown
from redraft.records.experiment import DESIGNS, ArmKind


def markdown_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Draw a table of Markdown cells. A user's text must go through `escape_markdown` first."""
    cells = list(rows)
    by_column = {name: [row[at] for row in cells] for at, name in enumerate(columns)}
    st.table(by_column, border="horizontal", hide_index=True)


def skipped_note(skipped: Mapping[ArmKind, str]) -> None:
    by_reason: dict[str, list[str]] = {}
    for kind, reason in skipped.items():
        by_reason.setdefault(reason, []).append(DESIGNS[kind].title)
    if by_reason:
        lines = (
            f"**Left out: {' · '.join(arms)}.** {escape_markdown(reason)}"
            for reason, arms in by_reason.items()
        )
        st.info("  \n".join(lines), icon=":material/block:")

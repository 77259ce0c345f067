"""The Data page's parts: a file in, files out, and the batches that are stored."""

from collections.abc import Callable, Sequence
from typing import BinaryIO, NamedTuple

import streamlit as st

from components.charts.links import Link
from components.downloads import file_name
from components.table import Column, Row, cell, link_table
from components.text import counted
from redraft.analysis.listing import BatchSummary

_EXAMPLE = (
    '{"id": "brief-7", "task": "Write a headline.", "rounds": ['
    '{"draft": "Library gets 20 desks", "verdict": "fail", "score": 0.4, "critique": "The source says 12."}, '
    '{"draft": "Library gets 12 desks", "verdict": "pass", "score": 0.9}]}'
)
_COLUMNS = (Column("Batch", 46), Column("Runs", 18), Column("Drafts", 18), Column("Drafts reviewed", 18))


class Upload(NamedTuple):
    file: BinaryIO
    name: str
    batch: str | None


def upload_form() -> Upload | None:
    """The file, once Import is pressed."""
    file = st.file_uploader("File of runs", type=["jsonl", "ndjson", "json", "csv"])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        batch = st.text_input("Batch name", placeholder="The file's name, unless its rows name a batch")
        pressed = st.button("Import", type="primary", icon=":material/upload:", disabled=file is None)
    with st.expander("What a file looks like"):
        st.caption("One run a line. Only the drafts are required, and importing twice adds nothing.")
        st.code(_EXAMPLE, language="json", wrap_lines=True)
    if file is None or not pressed:
        return None
    file.seek(0)
    return Upload(file, file.name, batch.strip() or None)


def imported_note(summary: object, batches: Sequence[str]) -> None:
    query = {"batch": batches[0]} if len(batches) == 1 else {}
    with st.container(border=True, gap="xsmall"):
        st.markdown(":green[:material/check_circle: **Stored**]")
        st.text(str(summary))
        with st.container(horizontal=True):
            st.page_link("pages/review.py", label="Review", icon=":material/rate_review:", query_params=query)
            st.page_link("pages/overview.py", label="Chart", icon=":material/monitoring:", query_params=query)


def report_download(batch: str | None, page: Callable[[], str]) -> None:
    st.download_button(
        "Report",
        data=page,
        file_name=file_name(batch, "report.html"),
        mime="text/html",
        icon=":material/download:",
        help="One HTML file to print or send. You can no longer audit its three examples blind.",
        on_click="ignore",
        width="stretch",
    )


def batch_list(batches: Sequence[BatchSummary]) -> None:
    st.subheader("Batches", anchor=False)
    if batches:
        link_table("Batches", _COLUMNS, [_row(batch) for batch in batches], key="batches")
    else:
        st.caption("None yet. Import a file above, or write drafts on the New run page.")


def _row(batch: BatchSummary) -> Row:
    cells = [
        cell(batch.name, "Scripted replies" if batch.scripted else ""),
        cell(
            f"{batch.runs:,}", f"{counted(batch.unfinished, 'run')} not finished" if batch.unfinished else ""
        ),
        cell(f"{batch.drafts:,}"),
        cell(f"{batch.reviewed:,} of {batch.drafts:,}", tone="plain" if batch.reviewed else "quiet"),
    ]
    return Row(Link("runs", {"batch": batch.name}), cells)

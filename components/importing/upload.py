"""Draws the form for choosing a file to import, and the import's result."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from components.common.escaping import show_error
from redraft.errors import RedraftError
from redraft.exchange.importing.reader import Options
from redraft.exchange.importing.rejects import Rejects
from redraft.records.wording import format_count

_FILE = "import_file"
_EXAMPLE = """\
id,round,draft,critique,verdict,score
a,0,Library gets 20 desks,The source says 12.,fail,4/10
a,1,Library gets 12 desks,,pass,9/10"""


class ChosenFile(NamedTuple):
    file: UploadedFile
    batch: str | None
    pressed: bool
    beside_button: DeltaGenerator


class ImportOutcome(Protocol):
    """The result of an import, as far as this module needs it."""

    @property
    def batches(self) -> Sequence[str]: ...


def has_upload() -> bool:
    return st.session_state.get(_FILE) is not None


def upload_form() -> ChosenFile | None:
    with st.container(horizontal=has_upload(), vertical_alignment="bottom"):
        # No filter on the type, so that an old .xls is told how to become an .xlsx.
        file = st.file_uploader("JSON Lines, JSON, CSV, TSV, Excel or Parquet", key=_FILE)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            batch = st.text_input("Batch name", key="import_batch", placeholder="The file's name")
            beside_button = st.container(width="content")
            pressed = st.button("Import", type="primary", icon=":material/upload:", disabled=file is None)
    if file is None:
        with st.expander("Which files can it read?"):
            st.markdown(
                "A row for each round, a row for each draft with its critique and revision, numbered columns "
                "such as “Draft 1”, chat transcripts, or a tracing or evaluation tool's log. For example:"
            )
            st.code(_EXAMPLE, language=None, wrap_lines=True)
        st.caption("You match the columns and see the first run before anything is stored.")
        return None
    return ChosenFile(file, batch.strip() or None, pressed, beside_button)


def skip_choice() -> bool:
    return st.checkbox("Skip bad rows", help="Stores the good runs, and gives you the other rows as a file.")


def overrule_choice() -> bool:
    return st.checkbox(
        "Overrule desk decisions",
        help="Lets the file's labels supersede what people decided at the desk. Otherwise that stays.",
    )


def show_import(store: Callable[[Options], ImportOutcome], options: Options, skip_bad: bool) -> Sequence[str]:
    """Run the import with a progress bar, draw its result, and return the batches stored into."""
    rejects: list[Rejects] = []
    bar = st.progress(0.0, "Checking")

    def advance(done: float, doing: str) -> None:
        bar.progress(done, doing)

    try:
        stored = store(replace(options, on_progress=advance, on_rejects=rejects.append if skip_bad else None))
    except RedraftError as error:
        show_error(error)
        return ()
    finally:
        bar.empty()
    _draw_result(stored, rejects)
    return stored.batches


def _draw_result(stored: ImportOutcome, rejects: Sequence[Rejects]) -> None:
    query = {"batch": stored.batches[0]} if len(stored.batches) == 1 else {}
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(":green[:material/check_circle: **Stored**]", width="content")
        st.text("".join([str(stored), *(f" Left out {format_count(each.rows, 'row')}." for each in rejects)]))
        st.space("stretch")
        for each in rejects:
            st.download_button(
                "Rows left out", each.content, each.name, icon=":material/download:", on_click="ignore"
            )
        st.page_link("pages/review.py", label="Review", icon=":material/rate_review:", query_params=query)
        st.page_link("pages/overview.py", label="Chart", icon=":material/monitoring:", query_params=query)

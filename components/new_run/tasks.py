"""Draws the inputs for what to run: one pasted task, a file of tasks, or documents."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from components.common.escaping import escape_markdown, show_error
from components.importing.encoding import choose_encoding
from components.importing.mapping import mapping_form
from components.new_run.constraints import constraint_fields, read_constraints
from redraft.analysis.experiment.wording import FORECAST_BASIS
from redraft.errors import RedraftError
from redraft.exchange.documents.read import (
    DRAFT_KINDS,
    SOURCE_KINDS,
    Document,
    DocumentRole,
    is_code,
    is_document,
    read_document,
)
from redraft.exchange.importing.file_types.files import SUFFIXES
from redraft.exchange.importing.preview import Preview, SavedMappings
from redraft.exchange.importing.reader import Options
from redraft.records import Constraints, Source
from redraft.records.wording import format_count

_TASK_FILES = tuple(f".{suffix}" for suffix in SUFFIXES)
_HIGH_STAKES = "Matters only under a rubric that saves its model critic for high-stakes tasks."
_BOX = 220
_EXAMPLE = """\
id,task,source,draft
b1,Summarise the notice.,The pool reopens on 4 May.,The pool reopens on 14 May."""


class PastedTask(NamedTuple):
    prompt: str
    sources: list[str | Source]
    draft: str | Document
    constraints: Constraints
    high_stakes: bool


class TaskFileUpload(NamedTuple):
    file: UploadedFile
    batch: str
    options: Options
    budget: float | None


class DocumentUpload(NamedTuple):
    drafts: list[tuple[UploadedFile, str]]
    sources: list[tuple[UploadedFile, str]]
    prompt: str
    batch: str
    encoding: str | None
    budget: float | None


Tasks = PastedTask | TaskFileUpload | DocumentUpload
Estimator = Callable[[Tasks], str | None]


def task_form(has_model: bool, estimate: Estimator) -> PastedTask | None:
    """Draw the form for one task, and return the task when its button is pressed."""
    left, right = st.columns(2, gap="medium")
    with left:
        hint = (
            "The text to check and mend."
            + " Or leave it empty, give a task, and the model writes one." * has_model
        )
        draft = st.text_area("Draft", key="draft", height=_BOX, placeholder=hint)
        document = _fill_from_file("draft", "draft")
    with right:
        sources = _draw_sources()
    prompt = st.text_area(
        "Task" if has_model else "Task (optional)",
        height=68,
        placeholder="Write a 100-word brief from the minutes.",
        key="task",
    )
    with st.expander("Length, terms, sections and format"):
        st.caption("These add to the rubric's own constraints.")
        wanted = constraint_fields(Constraints())
        high_stakes = st.checkbox("High stakes", help=_HIGH_STAKES)
    task = PastedTask(prompt, sources, document or draft, Constraints(), high_stakes)
    with suppress(RedraftError):  # Pressing the button reports it.
        task = task._replace(constraints=read_constraints(Constraints(), wanted))
    if not _start_button("Start the run", estimate(task) if prompt.strip() or draft.strip() else None):
        return None
    try:
        return task._replace(constraints=read_constraints(Constraints(), wanted))
    except RedraftError as error:
        show_error(error)
        return None


def _start_button(label: str, estimate: str | None, disabled: bool = False) -> bool:
    """Draw the button, with the estimate after it so that a new one never moves it."""
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(label, type="primary", icon=":material/play_arrow:", disabled=disabled)
        if estimate:
            st.caption(escape_markdown(estimate), help=FORECAST_BASIS, width="stretch")
    return pressed


def _draw_sources() -> list[str | Source]:
    slots: list[int] = st.session_state.setdefault("source_slots", [0])
    texts: list[str | Source] = []
    for number, slot in enumerate(slots, 1):
        hint = f"What the draft may rely on. It cites this as [{number}]."
        with st.container(horizontal=True, vertical_alignment="center"):
            texts.append(
                st.text_area(f"Source {number}", key=f"source_{slot}", height=_BOX, placeholder=hint)
            )
            if len(slots) > 1:
                st.button(
                    "Remove", key=f"remove_{slot}", type="tertiary", on_click=slots.remove, args=(slot,)
                )
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            if document := _fill_from_file(f"source_{slot}", "source"):
                texts[-1] = document.as_source()
            if number == len(slots):
                st.button(
                    "Add a source",
                    type="tertiary",
                    icon=":material/add:",
                    on_click=slots.append,
                    args=(max(slots) + 1,),
                )
    return texts


def _fill_from_file(field: str, role: DocumentRole) -> Document | None:
    """Draw an uploader that fills the field from a document. Return the document, unless it was edited."""
    key = f"{field}_file"

    def read() -> None:
        st.session_state[f"{key}_said"] = None, None
        if file := st.session_state[key]:
            try:
                document = read_document(file, file.name, role, st.session_state.get(f"{key}_encoding"))
            except RedraftError as error:
                st.session_state[f"{key}_said"] = str(error), None
            else:
                st.session_state[field] = document.text
                st.session_state[f"{key}_said"] = None, document

    with st.popover(
        f"Read the {role} from a file", type="tertiary", icon=":material/upload_file:", key=f"{key}_menu"
    ):
        st.file_uploader(
            f"A {DRAFT_KINDS if role == 'draft' else SOURCE_KINDS}. Its text replaces what is in the box.",
            key=key,
            on_change=read,
            width=440,
        )
        if st.session_state.get(key):
            choose_encoding(f"{key}_encoding", on_change=read)
        said: tuple[str | None, Document | None] = st.session_state.get(f"{key}_said", (None, None))
        error, document = said
        if error:
            show_error(error)
        if document and document.note:
            st.warning(escape_markdown(document.note), icon=":material/warning:")
    # A browser's text box has one kind of line end.
    is_whole = document and document.text.splitlines() == st.session_state[field].splitlines()
    if document and document.original and not is_whole and st.session_state[field]:
        st.warning("Edited here, the draft will not go back into its Word file. Edit it on the desk instead.")
    return document if is_whole else None


def task_upload_form(
    look: Callable[[UploadedFile, Options], Preview],
    shelf: SavedMappings,
    estimate: Estimator,
    currency: str | None,
) -> TaskFileUpload | DocumentUpload | None:
    """Draw the form for uploads, and return what was uploaded when its button is pressed.

    `currency` is that of the prices, or None where no model is connected.
    """
    # No filter on the type, so that an old .doc is told how to become a .docx.
    files = st.file_uploader("Drafts as documents, or one file of tasks", accept_multiple_files=True)
    documents = bool(files) and all(is_document(file.name) for file in files)
    tasks = len(files) == 1 and files[0].name.lower().endswith(_TASK_FILES)
    sources, prompt, encoding, options = [], "", None, Options()
    if documents:
        sources = st.file_uploader(
            "Sources that every draft may rely on (optional)",
            accept_multiple_files=True,
            help=f"Each a {SOURCE_KINDS}.",
        )
        st.caption(
            f"Every draft gets {format_count(len(sources), 'source')}."
            if sources
            else "With no source, figures cannot be checked."
        )
        if any(is_code(each.name) for each in files):
            st.caption("Code is not checked against sources. The rubric `code` suits it.")
        prompt = st.text_input("What the drafts were meant to do (optional)")
        encoding = choose_encoding("upload_encoding")
    elif tasks:
        options = mapping_form(files[0].file_id, lambda told: look(files[0], told), shelf, tasks=True)
    else:
        if files:
            show_error(f"Choose documents, each a {DRAFT_KINDS}, or else one JSON, CSV, TSV or Excel file.")
        with st.expander("What a file may hold"):
            st.caption(f"Each {DRAFT_KINDS} becomes one draft, and you can then add sources.")
            st.caption(
                "Tasks come as JSON Lines, JSON, CSV, TSV or Excel. Each row needs a `task` or a `draft`. "
                "JSON rows may give several `sources`. For example:"
            )
            st.code(_EXAMPLE, language=None, wrap_lines=True)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        batch = st.text_input(
            "Batch",
            key="upload_batch",
            placeholder="Documents" if len(files) > 1 else "The file's name",
            help="Running a batch again resumes it.",
            width=320,
        )
        budget = None if currency is None else _choose_budget(currency)
    given: TaskFileUpload | DocumentUpload | None = None
    if documents:
        drafts, cited = ([(each, each.name) for each in chosen] for chosen in (files, sources))
        given = DocumentUpload(drafts, cited, prompt, batch, encoding, budget)
    elif tasks:
        given = TaskFileUpload(files[0], batch, options, budget)
    return given if _start_button("Start the batch", given and estimate(given), disabled=not given) else None


def _choose_budget(currency: str) -> float | None:
    return st.number_input(
        "Budget for the whole batch" + (f", in {currency}" if currency else ""),
        0.0,
        value=None,
        step=0.01,
        format="%g",
        key="batch_budget",
        placeholder="No limit",
        width=260,
        help="The batch halts at this cost, and can be resumed with more. It needs prices, in Settings.",
    )

"""What to run: one pasted task, or a file of them."""

from typing import NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from redraft.records import Constraints

_EXAMPLE = """\
id,task,source,draft
b1,Summarise the notice.,The pool reopens on 4 May.,The pool reopens on 14 May."""


class Pasted(NamedTuple):
    prompt: str
    sources: list[str]
    draft: str
    constraints: Constraints


class Upload(NamedTuple):
    file: UploadedFile
    batch: str


def pasted_task(has_model: bool) -> Pasted | None:
    """The task, at the moment that its button is pressed."""
    prompt = st.text_area("Task", height=68, placeholder="Write a 100-word brief from the minutes.")
    sources = _sources()
    draft = st.text_area(
        "Draft (optional)" if has_model else "Draft",
        key="draft",
        height=130,
        placeholder="Leave this empty and the model writes one."
        if has_model
        else "The text to check and mend.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        least = st.number_input("Fewest words", 1, value=None, placeholder="No limit", width=150)
        most = st.number_input("Most words", 1, value=None, placeholder="No limit", width=150)
        st.space("stretch")
        pressed = st.button("Start the run", type="primary", icon=":material/play_arrow:")
    return Pasted(prompt, sources, draft, Constraints(min_words=least, max_words=most)) if pressed else None


def _sources() -> list[str]:
    slots: list[int] = st.session_state.setdefault("source_slots", [0])
    texts = []
    for number, slot in enumerate(slots, 1):
        hint = f"What the draft may rely on. It cites this as [{number}]."
        with st.container(horizontal=True, vertical_alignment="center"):
            texts.append(st.text_area(f"Source {number}", key=f"source_{slot}", height=130, placeholder=hint))
            if len(slots) > 1:
                st.button(
                    "Remove", key=f"remove_{slot}", type="tertiary", on_click=slots.remove, args=(slot,)
                )
    st.button(
        "Add a source", type="tertiary", icon=":material/add:", on_click=slots.append, args=(max(slots) + 1,)
    )
    return texts


def uploaded_tasks() -> Upload | None:
    file = st.file_uploader("Tasks, as JSON Lines, JSON or CSV", type=["jsonl", "ndjson", "json", "csv"])
    st.caption("Each row needs a `task` or a `draft`. JSON rows may give several `sources`. For example:")
    st.code(_EXAMPLE, language=None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        batch = st.text_input(
            "Batch", placeholder="The file's name", help="Running a batch again resumes it.", width=320
        )
        st.space("stretch")
        pressed = st.button(
            "Start the batch", type="primary", icon=":material/play_arrow:", disabled=not file
        )
    return Upload(file, batch) if file and pressed else None

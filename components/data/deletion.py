"""Draws the Data page's section for deleting a batch, or one of its runs."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import streamlit as st

from components.common.escaping import show_error
from redraft.errors import RedraftError
from redraft.records.deletion import Deletion

Deleter = Callable[[str, str | None], Deletion]
"""A function that takes a batch's name and a run's id, or None for the whole batch."""


@dataclass
class _Deletions:
    """A session's deletions. A second click can end the page's run at any call to Streamlit, but not here."""

    done: list[Deletion] = field(default_factory=list)
    lock: threading.Lock = field(default_factory=threading.Lock)
    is_news: bool = False
    """Whether the last one is still to be shown. It stays until something else is chosen."""
    is_linked: bool = False
    """Whether the address may still name what was deleted."""


def delete_section(names: Sequence[str], preview: Deleter, delete: Deleter) -> None:
    """Draw the controls for deleting a batch or a run, and delete it once confirmed.

    The page's address may name the batch and the run, as `delete` and `run`.
    """
    own: _Deletions = st.session_state.setdefault("deletions", _Deletions())
    with own.lock:  # Waits for a deletion that the first half of a double click began.
        deletions = len(own.done)
    if own.is_linked:
        st.query_params.clear()
        own.is_linked = False
    # New keys after each deletion, so that no choice or typed name carries over to another batch.
    if st.session_state.get(f"doomed-{deletions}"):
        own.is_news = False
    if own.is_news:
        with st.container(border=True, gap="xsmall"):
            st.markdown(":green[:material/check_circle: **Deleted**]")
            st.text("\n".join(own.done[-1].goes))
    if not names:
        return
    linked = names.index(named) if (named := st.query_params.get("delete")) in names else None
    with st.expander("Delete a batch or a run", icon=":material/delete:", expanded=linked is not None):
        with st.container(horizontal=True):
            name = st.selectbox("Batch to delete", names, index=linked, key=f"doomed-{deletions}", width=520)
            run = st.text_input(
                "Only the run with this id",
                "" if linked is None else st.query_params.get("run", ""),
                key=f"doomed-run-{deletions}",
                placeholder="The whole batch",
                width=320,
            )
        try:
            if name and _ask_to_confirm(preview(name, run or None), run, f"confirm-{deletions}-{name}-{run}"):
                with st.spinner("Deleting"), own.lock:
                    if len(own.done) == deletions:
                        own.done.append(delete(name, run or None))
                        own.is_news = own.is_linked = True
                st.rerun()
        except RedraftError as error:
            show_error(error)


def _ask_to_confirm(planned: Deletion, run: str, key: str) -> bool:
    """Draw what would be deleted, and return whether the user confirmed by typing its name."""
    headings = (("This removes, for good", planned.goes), ("This stays", planned.stays))
    for column, (heading, lines) in zip(st.columns(2), headings, strict=True):
        column.markdown(f"**{heading}**")
        column.text("\n".join(lines))
    what = "run's id" if run else "batch's name"
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input(f"Type the {what} to confirm", width=520)
        label = "Stop its job and delete" if planned.running else "Delete for good"
        pressed = st.form_submit_button(label, type="primary", icon=":material/delete_forever:")
    if pressed and typed.strip() != (run or planned.batch).strip():
        raise RedraftError(f"Nothing was deleted: that is not the {what}.")
    return pressed

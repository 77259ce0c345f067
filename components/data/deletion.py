"""Draws the Data page's section for deleting a batch, or one of its runs."""

from collections.abc import Callable, Sequence

import streamlit as st

from components.common.escaping import show_error
from redraft.errors import RedraftError
from redraft.records.deletion import Deletion

_DONE, _DELETION_COUNT = "deleted", "deletions"
Deleter = Callable[[str, str | None], Deletion]
"""A function that takes a batch's name and a run's id, or None for the whole batch."""


def delete_section(names: Sequence[str], preview: Deleter, delete: Deleter) -> None:
    """Draw the controls for deleting a batch or a run, and delete it once confirmed.

    The page's address may name the batch and the run, as `delete` and `run`.
    """
    if done := st.session_state.pop(_DONE, None):
        with st.container(border=True, gap="xsmall"):
            st.markdown(":green[:material/check_circle: **Deleted**]")
            st.text("\n".join(done.goes))
    if not names:
        return
    # New keys after each deletion, so that no choice or typed name carries over to another batch.
    deletions = st.session_state.get(_DELETION_COUNT, 0)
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
                with st.spinner("Deleting"):
                    st.session_state.update(
                        {_DONE: delete(name, run or None), _DELETION_COUNT: deletions + 1}
                    )
                st.query_params.clear()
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

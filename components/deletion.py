"""The Data page's section for deleting a batch."""

from collections.abc import Callable, Sequence

import streamlit as st

from components.text import problem
from redraft.errors import RedraftError
from redraft.records.deletion import Deletion

_DONE, _TURN = "deleted-batch", "deletions"


def delete_section(
    names: Sequence[str], preview: Callable[[str], Deletion], delete: Callable[[str], Deletion]
) -> None:
    if done := st.session_state.pop(_DONE, None):
        with st.container(border=True, gap="xsmall"):
            st.markdown(":green[:material/check_circle: **Deleted**]")
            st.text("\n".join(done.goes))
    if not names:
        return
    # New keys after each deletion, so that no choice or typed name carries over to another batch.
    turn = st.session_state.get(_TURN, 0)
    with st.expander("Delete a batch", icon=":material/delete:"):
        name = st.selectbox("Batch to delete", names, index=None, key=f"doomed-{turn}", width=520)
        try:
            if name and _confirmed(preview(name), f"confirm-{turn}-{name}"):
                with st.spinner("Deleting"):
                    st.session_state.update({_DONE: delete(name), _TURN: turn + 1})
                st.rerun()
        except RedraftError as error:
            problem(error)


def _confirmed(planned: Deletion, key: str) -> bool:
    headings = (("This removes, for good", planned.goes), ("This stays", planned.stays))
    for column, (heading, lines) in zip(st.columns(2), headings, strict=True):
        column.markdown(f"**{heading}**")
        column.text("\n".join(lines))
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input("Type the batch's name to confirm", width=520)
        label = "Stop its job and delete" if planned.running else "Delete for good"
        pressed = st.form_submit_button(label, type="primary", icon=":material/delete_forever:")
    if pressed and typed.strip() != planned.batch:
        raise RedraftError("Nothing was deleted: that is not the batch's name.")
    return pressed

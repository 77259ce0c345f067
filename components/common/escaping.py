"""Keeps users' and models' text out of Markdown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from redraft.errors import RedraftError

_MARKS = re.compile(r"([!-/:-@\[-`{-~])")


def plain(text: str) -> str:
    """For labels, which Streamlit always reads as Markdown. Elsewhere use `st.text`."""
    # The word joiner stops links, emoji codes and arrows, which are found after escapes are read.
    return _MARKS.sub("\\\\\\1\u2060", " ".join(text.split()))


def problem(message: object) -> None:
    """An error whose message may quote a file."""
    with st.container(border=True, gap="xsmall"):
        st.markdown(":red[:material/error: **That did not work**]")
        st.text(str(message))


@contextmanager
def problems_shown() -> Iterator[None]:
    """Show a refusal as a problem. Callbacks, fragments and dialogs run apart, and each need it."""
    try:
        yield
    except RedraftError as error:
        problem(error)

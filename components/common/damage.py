"""Draws a warning above a page when some of the workspace cannot be read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from components.common.escaping import escape_markdown


@contextmanager
def damage_banner(notice: Callable[[], str | None]) -> Iterator[None]:
    slot = st.empty()

    def draw() -> None:
        if text := notice():
            slot.warning(escape_markdown(text), icon=":material/report:")

    draw()  # A page that stops early never comes back here.
    try:
        yield
    finally:
        draw()  # The page may have been the first to read the damaged file.

"""Draws the control for naming a text file's encoding."""

from collections.abc import Callable

import streamlit as st

_COMMON = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (Mac)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "big5": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}


def choose_encoding(key: str, on_change: Callable[[], None] | None = None) -> str | None:
    """Draw the choice of encoding, and return what was chosen or typed. None means to detect it."""
    return st.selectbox(
        "Encoding",
        list(_COMMON),
        index=None,
        format_func=lambda name: _COMMON.get(name, name),
        key=key,
        on_change=on_change,
        placeholder="Detect it",
        accept_new_options=True,
        help="Choose or type one if accents or currency signs come out wrong. It is for text files only.",
    )

"""Draws the Data page's download buttons. Each file is made only when it is asked for."""

import io
import re
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import BinaryIO

import streamlit as st

_MEDIA_TYPES = {
    ".csv": "text/csv",
    ".jsonl": "application/jsonl",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".zip": "application/zip",
}


def section_heading(title: str, about: str) -> None:
    st.markdown(f"**{title}** &nbsp; :small[:gray[{about}]]")


def lines_download(
    label: str, batch: str | None, suffix: str, lines: Callable[[], Iterable[str]], empty: bool = False
) -> None:
    # Excel reads a CSV as UTF-8 only after a byte order mark.
    encoding = "utf-8-sig" if suffix.endswith(".csv") else "utf-8"
    file_download(label, batch, suffix, lambda file: file.write("".join(lines()).encode(encoding)), empty)


def file_download(
    label: str, batch: str | None, suffix: str, write: Callable[[BinaryIO], object], empty: bool = False
) -> None:
    def data() -> bytes:
        write(file := io.BytesIO())
        return file.getvalue()

    st.download_button(
        label,
        data=data,
        file_name=file_name(batch, suffix),
        mime=_MEDIA_TYPES[PurePath(suffix).suffix],
        icon=":material/download:",
        on_click="ignore",
        disabled=empty,
    )


def file_name(batch: str | None, suffix: str) -> str:
    stem = re.sub(r"\W+", "-", batch or "").strip("-")[:80] or "redraft"
    return f"{stem}-{suffix}"

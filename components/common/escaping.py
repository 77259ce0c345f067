"""Shows users' and models' text, and errors that quote it, without reading it as Markdown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from redraft.errors import RedraftError

_IMPORT_FLAG = re.compile(r" --(map|scale|verdict|chat|rows|with)\b")
_MARKS = re.compile(r"([!-/:-@\[-`{-~])")


def escape_markdown(text: str) -> str:
    """Return the text on one line, with Markdown escaped.

    This is for labels, which Streamlit always reads as Markdown. Elsewhere use `st.text`.
    """
    # The word joiner stops links, emoji codes and arrows, which are found after escapes are read.
    return _MARKS.sub("\\\\\\1\u2060", " ".join(text.split()))


def without_flags(message: str) -> str:
    """Return a message of the reader's for a page, where the form does what the command line's flags do."""
    lines = []
    for line in message.split("\n"):
        sentences = re.split(r"(?<=\.) (?=[A-Z])", line)
        kept = [each for each in sentences if not _IMPORT_FLAG.search(each)]
        lines.append(" ".join(kept + ["The form has that choice."] * (len(kept) < len(sentences))))
    return "\n".join(dict.fromkeys(lines) if "The form has that choice." in lines else lines)


def show_error(message: object) -> None:
    """Draw an error as plain text, since its message may quote a file."""
    with st.container(border=True, gap="xsmall"):
        st.markdown(":red[:material/error: **That did not work**]")
        st.text(without_flags(str(message)))


@contextmanager
def catch_errors() -> Iterator[None]:
    """Catch a `RedraftError`, and draw it as an error.

    Callbacks, fragments and dialogs run apart from the page, so each needs its own.
    """
    try:
        yield
    except RedraftError as error:
        show_error(error)

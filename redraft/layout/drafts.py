"""Chooses how a text of a run is laid out and compared, by the run's format."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from redraft.layout.markdown import lay_out_markdown, looks_like_markdown
from redraft.layout.paragraphs import lay_out_lines
from redraft.layout.word_edits import carry_layout
from redraft.records import Run, Task
from redraft.records.layout import Layout
from redraft.text.diff import Change, changes_between
from redraft.text.line_diff import find_line_changes

Differ = Callable[[str, str], Sequence[Change]]

# The same texts are asked about at every keystroke.
_lay_out_markdown = lru_cache(maxsize=32)(lay_out_markdown)
_carry_layout = lru_cache(maxsize=8)(carry_layout)


def layout_of(run: Run, text: str) -> Layout | None:
    """Return how one of the run's texts looks, or None if it is plain text or code.

    With no stated format it goes by that text alone, so a blind reader learns nothing of other rounds.
    """
    if word := word_layout(run):
        return _carry_layout(word, run.rounds[0].draft, text)
    return _lay_out_markdown(text) if is_markdown(run.task, text) else None


def layout_or_code_of(run: Run, text: str) -> Layout | None:
    """Return what `layout_of` does, but for code a block for each line. The desk works those out itself."""
    return lay_out_lines(text, "code") if run.task.format == "code" else layout_of(run, text)


def word_layout(run: Run) -> Layout | None:
    """Return the layout of the Word file that the run began with, if it fits the first draft."""
    layout = run.upload.layout if run.upload and run.rounds else None
    if layout is None:
        return None
    draft = run.rounds[0].draft
    return layout if (layout.length, len(layout.blocks)) == (len(draft), draft.count("\n") + 1) else None


def is_markdown(task: Task, text: str) -> bool:
    return task.format == "markdown" or (task.format is None and looks_like_markdown(text))


def differ_for(task: Task) -> Differ:
    """Return the function that finds the changes to show: whole lines for code, and otherwise phrases."""
    return find_line_changes if task.format == "code" else changes_between

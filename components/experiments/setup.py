"""Draws the form for an experiment's tasks and arms, and its estimate."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from components.common.escaping import escape_markdown
from components.experiments.tables import markdown_table, skipped_note
from components.importing.mapping import mapping_form
from redraft.analysis.experiment import wording
from redraft.exchange.importing.preview import Preview, SavedMappings
from redraft.exchange.importing.reader import Options
from redraft.records import content_id
from redraft.records.base import MAX_ROUNDS
from redraft.records.experiment import DESIGNS, ArmKind, Experiment
from redraft.records.wording import format_count

_EXAMPLE = """\
{"task": "When does the pool reopen?", "sources": ["The pool reopens on 4 May."], \
"group": "pool", "meta": {"reference": "4 May", "tags": ["dates"]}}
{"task": "What will a swim cost?", "sources": ["The pool reopens on 4 May."], \
"group": "pool", "meta": {"answerable": false}}"""
_FIELDS = (
    ("`draft`", "A first draft. Without one, the model writes it"),
    ("`group`", "Tasks that share a source, and so are not independent"),
    ("`meta.reference`", "A short right answer, or a list of which any will do"),
    ("`meta.must_include`, `meta.must_not_include`", "Phrases that a right answer has, or lacks"),
    ("`meta.answerable`", "`false` where the right answer is that the sources do not say"),
    ("`meta.tags`", "Names for subsets"),
)


class ExperimentSetup(NamedTuple):
    file: UploadedFile | None
    name: str
    rubric: str
    max_revisions: int | None
    arms: list[ArmKind]
    stronger: str
    fresh: bool
    options: Options


def setup_form(
    rubrics: Sequence[str],
    has_model: bool,
    look: Callable[[UploadedFile, Options], Preview],
    shelf: SavedMappings,
) -> ExperimentSetup:
    file = st.file_uploader("Tasks, as JSON Lines, JSON, CSV or Excel")
    options = Options()
    if file:
        with st.expander("How its columns are read"):
            options = mapping_form(file.file_id, partial(look, file), shelf, tasks=True)
    with st.container(horizontal=True):
        name = st.text_input("Name", placeholder="The file's name")
        rubric = st.selectbox("Rubric", rubrics)
        revisions = st.number_input("Revision limit", 1, MAX_ROUNDS - 1, None, placeholder="The rubric's")
    with st.container(gap="xxsmall"):
        arms = [
            kind
            for kind, design in DESIGNS.items()
            if st.checkbox(
                f"{design.title} &nbsp; :gray[:small[{design.change}]]", True, disabled=not design.baseline
            )
        ]
    if not has_model:
        st.caption("With no model, given drafts are compared with what the checks and rules make of them.")
        st.page_link("pages/settings.py", label="Connect a model for the other arms", icon=":material/link:")
        return ExperimentSetup(file, name, rubric, revisions, arms, "", False, options)
    stronger = st.text_input("The stronger model's name", disabled="stronger" not in arms)
    fresh = st.toggle("Write new first drafts", help="Sets aside any drafts that the file gives.")
    return ExperimentSetup(file, name, rubric, revisions, arms, stronger, fresh, options)


def file_guide() -> None:
    with st.card("Upload tasks to see what they would cost", caption="Nothing is spent until you confirm."):
        st.markdown(
            "Each row needs a `task` and its `sources`. Give reference answers if you can: "
            "no model sees them, so they can judge every arm fairly. Write one row a line."
        )
        st.code(_EXAMPLE, language="json", wrap_lines=True)
        markdown_table(("Optional field", "Holds"), _FIELDS)


def confirm_estimate(experiment: Experiment, warnings: Sequence[str]) -> bool:
    """Draw the estimate, and return whether the user accepted it."""
    with st.card(
        f"Estimate for {format_count(experiment.tasks, 'task')}", caption="Nothing has been spent yet."
    ):
        *arms, total = wording.forecast_rows(experiment)
        markdown_table(wording.FORECAST_COLUMNS, [*arms, [f"**{cell}**" for cell in total]])
        st.caption(escape_markdown(" ".join(wording.forecast_notes(experiment))))
        skipped_note(experiment.skipped)
        if warnings:
            st.warning("  \n".join(map(escape_markdown, warnings)), icon=":material/warning:")
        return st.button(
            f"Accept the estimate and run {format_count(len(arms), 'arm')}",
            type="primary",
            icon=":material/play_arrow:",
            # A click that arrives together with an edit confirms nothing: that estimate was never shown.
            key=f"run_{content_id([arm.forecast.plain() for arm in experiment.arms])}",
        )

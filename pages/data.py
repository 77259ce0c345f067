"""Bring runs in, and take runs and decisions out."""

import streamlit as st

from components.controls import batch_picker
from components.text import problem
from components.transfer import batch_list, download, imported_note, upload_form, zip_download
from redraft.errors import RedraftError
from services.exports import count_final, export_decisions, export_final, export_runs
from services.imports import import_file
from services.labelling.seen import note_all_seen
from services.runs import batch_summaries
from services.workspace import Workspace, current
from web.identity import reviewer

workspace = current()
who = reviewer()


def seen(batch: str | None) -> Workspace:
    """A download holds verdicts, so its reader can no longer audit those runs blind."""
    note_all_seen(workspace, who, batch)
    return workspace


st.title("Data", anchor=False)
left, right = st.columns(2)

with left, st.card("Import", caption="Runs that were made elsewhere, to review and chart here"):
    if upload := upload_form():
        try:
            with st.spinner("Importing"):
                imported = import_file(workspace, upload.file, upload.name, upload.batch)
        except RedraftError as error:
            problem(error)
        else:
            imported_note(imported, imported.batches)

with right, st.card("Export", caption="Everything that is stored, in open formats"):
    if names := workspace.batch_names():
        batch = batch_picker(names)
        st.caption("Each approved text for Word, clean and with tracked changes, and as plain text.")
        with st.container(horizontal=True, vertical_alignment="center"):
            button = st.container(width="content")
            undecided = st.checkbox("Add undecided runs, marked as not approved")
        count = count_final(workspace, batch, undecided)
        with button:
            zip_download(
                "Final texts (zip)",
                batch,
                lambda file: export_final(seen(batch), batch, undecided, file),
                not count.total,
            )
        st.text(str(count))
        st.caption("Every draft, critique and decision. Import reads this file back without loss.")
        download("Runs (JSONL)", batch, "runs.jsonl", lambda: export_runs(seen(batch), batch))
        st.caption("One row for each decision in force, beside the critic's verdict.")
        with st.container(horizontal=True):
            download(
                "Decisions (CSV)", batch, "decisions.csv", lambda: export_decisions(seen(batch), batch, "csv")
            )
            download(
                "Decisions (JSONL)",
                batch,
                "decisions.jsonl",
                lambda: export_decisions(seen(batch), batch, "jsonl"),
            )
    else:
        st.caption("Nothing to export yet. Once there are runs, download them and your decisions here.")

batch_list(batch_summaries(workspace))

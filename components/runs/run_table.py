"""Draws one page of runs, each linked to the desk."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Sequence

import streamlit as st

from components.charts.links import Link
from components.runs.filter_bar import COPY_STATES, REVIEW_STATES, number_in_address
from components.table import Column, LinkRow, ListCell, StyledText, Tone, link_table, text_cell
from redraft.analysis.run_filters import ListedRun
from redraft.records import UNRECORDED, RoundFacts, RunFacts
from redraft.records.wording import VERDICTS, format_count, stop_label

PAGE_SIZE = 25
_MAX_SCORES = 5
_MADE_ID = re.compile(r"[0-9a-f]{16}")
_COLUMNS = (
    Column("Run", 25),
    Column("Batch", 11),
    Column("Score by round", 17),
    Column("Final draft", 10),
    Column("Stop reason", 13),
    Column("Review", 13),
    Column("Final text", 11),
)
_COPY_TONES: dict[str, Tone] = {"approved": "pass", "sent_back": "unknown", "undecided": "quiet"}


def run_table(
    runs: Sequence[ListedRun],
    total: int,
    round_: int | None,
    hidden: Collection[tuple[str, str]],
    showing: Callable[[set[tuple[str, str]]], None],
    *,
    with_batch: bool,
) -> None:
    """Draw a page of the runs, whose links open `round_`.

    `hidden` runs show no verdict, and `showing` is called with the others. Both name runs by batch and id.
    """
    pages = math.ceil(len(runs) / PAGE_SIZE)
    page = max(1, min(number_in_address("page") or 1, pages))
    start = (page - 1) * PAGE_SIZE
    shown = runs[start : start + PAGE_SIZE]
    found = (
        format_count(total, "run") if len(runs) == total else f"{len(runs):,} of {format_count(total, 'run')}"
    )
    extent = f", showing {start + 1:,}–{start + len(shown):,}" if pages > 1 else ""
    summary, pager = st.columns(2, vertical_alignment="center")
    summary.caption(f"{found}{extent}. Click one to open it.")
    with pager:
        _pager(page, pages, "pager_above")
    rows = {(each.run.batch, each.run.id): each for each in shown}
    showing({key for key in rows if key not in hidden})
    drawn = [_hidden_row(each.run) if key in hidden else _row(each, round_) for key, each in rows.items()]
    kept = [at for at, each in enumerate(_COLUMNS) if with_batch or each.name != "Batch"]
    drawn = [row._replace(cells=[row.cells[at] for at in kept]) for row in drawn]
    link_table("Runs", [_COLUMNS[at] for at in kept], drawn, key="runs")
    _pager(page, pages, "pager_below")


def _pager(page: int, pages: int, key: str) -> None:
    def to_address() -> None:
        st.query_params["page"] = st.session_state[key]

    if pages > 1:
        st.session_state[key] = page
        # It hides page numbers unless it has room for five, however few there are.
        room = st.container(horizontal_alignment="right").container(width=240 if pages <= 5 else 380)
        room.pagination(pages, key=key, on_change=to_address, width="stretch")


def _row(listed: ListedRun, round_: int | None) -> LinkRow:
    run = listed.run
    query = {"batch": run.batch, "run": run.id} | ({} if round_ is None else {"round": str(round_)})
    if listed.copy != "undecided" and round_ is None:
        query["mode"] = "edit"  # Only there is the text that was approved or sent back.
    no_reason = run.stop_reason in (None, UNRECORDED)
    cells = [
        text_cell(run.title, _readable_id(run)),
        text_cell(run.batch, "Scripted replies" if run.scripted else ""),
        _scores_cell(run),
        _verdict_cell(listed),
        text_cell(stop_label(run.stop_reason), tone="quiet" if no_reason else "plain"),
        _review_cell(listed),
        _copy_cell(listed),
    ]
    return LinkRow(Link("review", query), cells)


def _readable_id(run: RunFacts) -> str:
    """Return the run's id, unless it is the hash that stands in where the user gave none."""
    return "" if _MADE_ID.fullmatch(run.id) else run.id


def _hidden_row(run: RunFacts) -> LinkRow:
    # Not its title either: that is often the first draft, which would show that the final one is a revision.
    cells = [text_cell("Waiting for your blind label", _readable_id(run), "quiet"), text_cell(run.batch)]
    return LinkRow(
        Link("review", {"batch": run.batch, "run": run.id}), cells + [text_cell("")] * (len(_COLUMNS) - 2)
    )


def _scores_cell(run: RunFacts) -> ListCell:
    rejected = sum(not round_.kept for round_ in run.rounds)
    detail = format_count(len(run.rounds), "draft") + (f", {rejected} rejected" if rejected else "")
    if all(round_.score is None for round_ in run.rounds):
        return text_cell("No scores", detail, "quiet")
    return ListCell(list(_score_sequence(run.rounds)), detail)


def _score_sequence(rounds: Sequence[RoundFacts]) -> Iterator[StyledText]:
    """Yield the rounds' scores with arrows between them, leaving out the middle of a long run."""
    scores = [
        StyledText("–" if each.score is None else f"{each.score:.2f}", "plain" if each.kept else "struck")
        for each in rounds
    ]
    if len(scores) > _MAX_SCORES:
        scores[2:-2] = [StyledText("…", "quiet")]
    yield scores[0]
    for score in scores[1:]:
        yield from (StyledText("›", "quiet"), score)


def _verdict_cell(listed: ListedRun) -> ListCell:
    if listed.verdict is None:
        return text_cell("No verdict", tone="quiet")
    critic = listed.run.final.verdict if listed.run.final else None
    detail = "" if critic == listed.verdict else f"Critic: {VERDICTS[critic]}" if critic else "On review"
    return text_cell(VERDICTS[listed.verdict], detail, listed.verdict)


def _review_cell(listed: ListedRun) -> ListCell:
    if listed.progress == "unreviewed":
        return text_cell(REVIEW_STATES["unreviewed"], tone="quiet")
    state = "Reviewed" if listed.progress == "reviewed" else f"{listed.reviewed} of {len(listed.run.drafts)}"
    if listed.overridden:
        state += ", overridden"
    elif listed.progress == "partial":
        state += " reviewed"
    return text_cell(state, "Model-labelled" if listed.model_labelled else "")


def _copy_cell(listed: ListedRun) -> ListCell:
    run = listed.run
    state = text_cell(
        "Released by critic" if listed.automatic else COPY_STATES[listed.copy],
        tone=_COPY_TONES.get(listed.copy, "plain"),
    )
    edit = Link("review", {"mode": "edit", "batch": run.batch, "run": run.id})
    return state._replace(detail="Edit", link=edit) if run.rounds else state

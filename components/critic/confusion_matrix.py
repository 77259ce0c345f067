"""Draws the confusion matrix, the drafts in each cell, and the rates that follow from it."""

import math
from collections.abc import Callable, Mapping, Sequence

import streamlit as st

from components.charts.links import to_draft
from components.charts.style import current_palette, with_opacity
from components.common.escaping import catch_errors
from components.critic.rate_format import (
    format_interval,
    format_number,
    format_rate_detail,
    number_cell,
    rate_cell,
    stats_table,
)
from components.table import Column, LinkRow, link_table, text_cell
from redraft.analysis.critic.agreement_stats import CELLS, AgreementStats, Cell, drafts_in_cell
from redraft.analysis.critic.labels import LabelKind, LabelledDraft
from redraft.analysis.critic.page_data import CriticSummary
from redraft.analysis.verdicts import count_votes
from redraft.records.wording import format_count

KINDS: dict[LabelKind, str] = {
    "all": "All labels",
    "random": "Blind, at random",
    "blind": "Blind",
    "sighted": "Sighted",
}
_CELL_NAMES: dict[Cell, str] = {
    "tp": "Caught",
    "fn": "Missed",
    "fp": "False alarms",
    "tn": "Rightly passed",
}
_PAGE_SIZE = 10
_COLUMNS = (Column("Draft", 52), Column("Batch", 18), Column("Score", 10), Column("Labels", 20))
DraftFilter = Callable[[Sequence[LabelledDraft]], Sequence[LabelledDraft]]
OnShow = Callable[[Sequence[LabelledDraft]], None]


def label_kind_choice(summary: CriticSummary) -> LabelKind:
    heading, choice = st.columns(2, vertical_alignment="bottom")
    heading.subheader("Its verdicts, against reviewers’", anchor=False)
    kinds = [kind for kind in KINDS if summary.drafts[kind]] or ["all"]
    with choice.container(horizontal_alignment="right"):
        return st.segmented_control(
            "Which labels count",
            kinds,
            default=kinds[0],
            required=True,
            format_func=KINDS.__getitem__,
            label_visibility="collapsed",
        )


def confusion_section(
    found: AgreementStats, drafts: Sequence[LabelledDraft], showable: DraftFilter, showing: OnShow
) -> None:
    """Draw the confusion matrix and its rates. A click on a cell lists its drafts.

    `showable` filters those drafts, and `showing` is called with the ones about to be listed.
    """
    left, right = st.columns([2, 3])
    with left, st.container(border=True, height="stretch", gap="xsmall"):
        opened = _draw_matrix(found)
        by_model = sum(each.model_labelled for each in drafts)
        unknown = found.agreement.unknown
        st.caption(
            "Click a cell for its drafts. Each range on this page is a 95% interval."
            + (f" It leaves out {unknown:,} with an unknown verdict or a tie." if unknown else "")
            + (
                f" {by_model:,} of {format_count(len(drafts), 'draft')} are model-labelled."
                if by_model
                else ""
            )
        )
    with right, st.container(border=True, height="stretch", gap="xsmall"):
        _draw_rates(found)
    if opened:
        critic, human = CELLS[opened]
        title = f"{_CELL_NAMES[opened]}: the critic says {critic}, reviewers say {human}"
        st.dialog(title, width="large")(_list_drafts)(
            drafts_in_cell(drafts, opened), opened, showable, showing
        )


def _draw_matrix(found: AgreementStats) -> Cell | None:
    """Draw the confusion matrix, and return the cell that was clicked."""
    counts, colours, opened = found.table._asdict(), current_palette(), None
    rules = [
        '[class*="st-key-cell_"] button { height: 84px } [class*="st-key-cell_"] strong { font-size: 26px }'
    ]
    for name, count in counts.items():
        tint = with_opacity(
            colours.passed if name[0] == "t" else colours.failed, 0.05 + 0.45 * count / (found.table.n or 1)
        )
        rules.append(f".st-key-cell_{name} button {{ background: {tint} }}")
    st.html(f"<style>{' '.join(rules)}</style>")
    widths = [1, 1.6, 1.6]
    for column, text in zip(
        st.columns(widths, gap="xsmall")[1:], ("Critic fails", "Critic passes"), strict=True
    ):
        column.caption(text, text_alignment="center")
    rows: dict[str, tuple[Cell, Cell]] = {"Reviewers fail": ("tp", "fn"), "Reviewers pass": ("fp", "tn")}
    for text, cells in rows.items():
        side, *columns = st.columns(widths, gap="xsmall", vertical_alignment="center")
        side.caption(text)
        for column, name in zip(columns, cells, strict=True):
            label = f"**{counts[name]:,}**  \n{_CELL_NAMES[name]}"
            if column.button(
                label, key=f"cell_{name}", width="stretch", disabled=not counts[name], wrap=True
            ):
                opened = name
    return opened


def _draw_rates(found: AgreementStats) -> None:
    lines = (
        ("It agrees with reviewers on {} of drafts.", "Agreement", found.agreement),
        ("It catches {} of the drafts that reviewers fail.", "Recall", found.recall),
        ("When it fails a draft, it is right {} of the time.", "Precision", found.precision),
        ("It fails {} of the drafts that reviewers pass.", "Phantom-issue rate", found.phantom),
    )
    for sentence, name, rate in lines:
        said = sentence.format(f"**{rate.percent}**") if rate.n else f"{name} has no drafts to count yet."
        st.markdown(f"{said}  \n:gray[:small[{name}: {format_rate_detail(rate)}]]")
    kappa = found.kappa
    if kappa.value is None:
        said = "With only one verdict in play, its agreement cannot be told from chance."
    else:
        said = f"Where guessing scores 0 and perfect agreement 1, it scores **{format_number(kappa.value)}**."
    st.markdown(
        f"{said}  \n:gray[:small[Cohen’s kappa: {format_count(kappa.n, 'draft')} · {format_interval(kappa)}]]"
    )


@catch_errors()
def _list_drafts(drafts: Sequence[LabelledDraft], name: Cell, showable: DraftFilter, showing: OnShow) -> None:
    drafts = showable(drafts)
    st.caption(f"{format_count(len(drafts), 'draft')}. Click one to open it on the desk.")
    table, pages = st.container(), math.ceil(len(drafts) / _PAGE_SIZE)
    page = st.pagination(pages, key=f"page_{name}_{pages}") if pages > 1 else 1
    shown = drafts[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]
    showing(shown)
    with table:
        link_table("Drafts", _COLUMNS, [_row(each) for each in shown], key="cell_drafts")


def _row(draft: LabelledDraft) -> LinkRow:
    run, round_ = draft.run, draft.round
    passes, fails = count_votes(draft.labels)
    cells = [
        text_cell(run.title, f"v{round_.number} of {run.id}"),
        text_cell(run.batch),
        text_cell("–" if round_.score is None else f"{round_.score:.2f}"),
        text_cell(f"{passes} pass, {fails} fail", "Model-labelled" if draft.model_labelled else ""),
    ]
    return LinkRow(to_draft(run.batch, run.id, round_.number), cells)


def calibration_table(heading: str, rows: Mapping[str, AgreementStats]) -> None:
    stats_table(
        (heading, "Agreement", "Kappa", "Recall", "Precision", "Phantom issues"),
        (
            (
                name,
                rate_cell(e.agreement),
                number_cell(e.kappa),
                *map(rate_cell, (e.recall, e.precision, e.phantom)),
            )
            for name, e in rows.items()
        ),
    )


def blind_and_sighted_card(kinds: Mapping[LabelKind, AgreementStats]) -> None:
    blind, sighted = kinds["blind"].agreement, kinds["sighted"].agreement
    if blind.n and sighted.n:
        said = (
            f"Reviewers agree with it on {blind.percent} of {format_count(blind.n, 'draft')} labelled blind, "
            f"and on {sighted.percent} of {sighted.n:,} labelled beside its verdict."
        )
    elif blind.n:
        said = "Every label was given blind, so none leans toward the critic."
    else:
        said = "Every label was given beside its verdict. Such labels lean toward it, and earn no trust."
    with st.card("Blind and sighted"):
        st.markdown(said)
        apart: tuple[LabelKind, ...] = ("random", "blind", "sighted")
        names = KINDS | {"blind": "Blind, however chosen"}
        calibration_table("Labels", {names[kind]: kinds[kind] for kind in apart if kinds[kind].table.n})

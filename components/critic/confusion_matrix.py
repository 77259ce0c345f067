"""Draws the confusion matrix, the drafts in each cell, and the rates that follow from it."""

from collections.abc import Mapping, Sequence

import streamlit as st

from components.charts.style import PALETTE, with_opacity
from components.critic.draft_list import DraftGuard, open_drafts
from components.critic.rate_format import (
    CHANCE_NOTE,
    format_interval,
    format_number,
    format_rate_detail,
    number_cell,
    rate_cell,
    stats_table,
)
from redraft.analysis.critic.agreement import CELLS, AgreementStats, Cell, drafts_in_cell
from redraft.analysis.critic.labels import LabelKind, LabelledDraft
from redraft.analysis.critic.page_data import CriticSummary
from redraft.analysis.statistics.agreement_formulas import count_confusion
from redraft.records.wording import format_count

KINDS: dict[LabelKind, str] = {
    "all": "All labels",
    "random": "Blind, at random",
    "blind": "Blind",
    "sighted": "With its verdict in view",
}
_CELL_NAMES: dict[Cell, str] = {
    "tp": "Caught",
    "fn": "Missed",
    "fp": "False alarms",
    "tn": "Rightly passed",
}


def label_kind_choice(summary: CriticSummary, first: LabelKind) -> LabelKind:
    kinds = [kind for kind in KINDS if summary.drafts[kind]] or ["all"]
    return st.segmented_control(
        "Which labels count",
        kinds,
        default=first if first in kinds else kinds[0],
        required=True,
        format_func=KINDS.__getitem__,
        help="A blind label is given without seeing the critic's verdict.",
    )


def matrix_section(drafts: Sequence[LabelledDraft], guard: DraftGuard) -> None:
    """Draw the confusion matrix. A click on a cell lists its drafts."""
    opened = _draw_matrix(drafts)
    unknown = sum(each.agrees is None for each in drafts)
    left_out = f" Left out: {unknown:,} with an unknown verdict or a tie."
    st.caption("Click a cell for its drafts." + left_out * bool(unknown))
    if opened:
        critic, human = CELLS[opened]
        title = f"{_CELL_NAMES[opened]}: the critic says {critic}, reviewers say {human}"
        open_drafts(title, drafts_in_cell(drafts, opened), guard)


def confusion_section(found: AgreementStats, drafts: Sequence[LabelledDraft], guard: DraftGuard) -> None:
    """Draw the confusion matrix beside the rates that follow from it."""
    left, right = st.columns(2)
    with left, st.container(border=True, height="stretch", gap="xsmall"):
        matrix_section(drafts, guard)
        if by_model := sum(each.model_labelled for each in drafts):
            st.caption(f"{by_model:,} of {format_count(len(drafts), 'draft')} are model-labelled.")
    with right, st.container(border=True, height="stretch", gap="xsmall"):
        _draw_rates(found)


def _draw_matrix(drafts: Sequence[LabelledDraft]) -> Cell | None:
    """Draw the confusion matrix, and return the cell that was clicked."""
    table = count_confusion((each.round.verdict, each.human) for each in drafts)
    counts, colours, opened = table._asdict(), PALETTE, None
    rules = [
        '[class*="st-key-cell_"] button { height: 84px } [class*="st-key-cell_"] strong { font-size: 26px }'
    ]
    for name, count in counts.items():
        tint = with_opacity(
            colours.passed if name[0] == "t" else colours.failed, 0.05 + 0.45 * count / (table.n or 1)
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
        ("It fails {} of the drafts that reviewers pass.", "False alarm rate", found.phantom),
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


def calibration_table(heading: str, rows: Mapping[str, AgreementStats]) -> None:
    stats_table(
        (
            heading,
            "Agrees",
            "Beyond chance",
            "Bad drafts it fails",
            "Its fails that are right",
            "Good drafts it fails",
        ),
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
    st.caption(CHANCE_NOTE)


def blind_and_sighted_table(kinds: Mapping[LabelKind, AgreementStats]) -> None:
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
    st.markdown(said)
    apart: tuple[LabelKind, ...] = ("random", "blind", "sighted")
    names = KINDS | {"blind": "Blind, however chosen"}
    calibration_table("Labels", {names[kind]: kinds[kind] for kind in apart if kinds[kind].table.n})

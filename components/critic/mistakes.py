"""Draws drafts that a critic got wrong, with what it and people said, and the counts by tag."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st

from components.common.escaping import escape_markdown
from components.critic.rate_format import stats_table
from redraft.analysis.critic.mistakes import Mistakes
from redraft.records.wording import VERDICTS, shorten
from redraft.tuning.holdout import Case

_PAGE_SIZE = 8
_SHOWN = 320
_KINDS = {"All": None, "Missed": "fail", "False alarms": "pass"}


class Guard(NamedTuple):
    """What keeps a list of drafts from spoiling a blind label."""

    batch: str
    hidden: Callable[[set[str]], set[str]]
    """Takes the ids of runs, and returns those that the reader must not see."""
    seen: Callable[[Sequence[str]], None]


def mistakes_section(found: Mistakes, guard: Guard) -> None:
    st.subheader(found.sentence, anchor=False, help="This counts every label in the batch, blind or not.")
    if found.tag_sentence:
        st.markdown(escape_markdown(found.tag_sentence))
        rows = (
            (
                each.name,
                f"{each.drafts:,}",
                f"{each.missed:,} of {each.failed:,}",
                escape_markdown(each.guidance),
            )
            for each in found.tags
        )
        stats_table(("Tag", "Drafts", "The critic missed", "Guidance"), rows)
    elif found.labelled:
        st.caption(
            "To see which failures are commonest, press # on the desk and tag drafts as you label them."
        )
    if not found.wrong:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.segmented_control(
            "Mistakes", list(_KINDS), default="All", required=True, label_visibility="collapsed"
        )
        names = [each.name for each in found.tags]
        tag = st.selectbox(
            "Tag",
            names,
            None,
            placeholder="Any tag",
            label_visibility="collapsed",
            width=240,
            disabled=not names,
        )
    wrong = [
        each for each in found.wrong if _KINDS[kind] in (None, each.human) and (not tag or tag in each.tags)
    ]
    draw_cases([(each,) for each in wrong], ["The critic"], guard, f"mistakes_{kind}_{tag}")


def draw_cases(rows: Sequence[Sequence[Case]], critics: Sequence[str], guard: Guard, key: str) -> None:
    """Draw a page of drafts. Each row holds one draft, as each of the critics judged it."""
    hidden = guard.hidden({each[0].run for each in rows})
    rows = [each for each in rows if each[0].run not in hidden]
    table, pages = st.container(border=True, gap="xsmall"), math.ceil(len(rows) / _PAGE_SIZE)
    page = st.pagination(pages, key=f"{key}_{pages}") if pages > 1 else 1
    shown = rows[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]
    guard.seen([each[0].run for each in shown])
    widths = [4, *[3] * len(critics), 3]
    with table:
        if not shown:
            st.caption("None.")
            return
        for column, title in zip(st.columns(widths), ("Draft", *critics, "Reviewers"), strict=True):
            column.markdown(f"**{escape_markdown(title)}**")
        for judged in shown:
            st.html('<hr style="margin: 0; border: 0; border-top: 1px solid #8884">')
            _draw_row(judged, guard.batch, widths)


def _draw_row(judged: Sequence[Case], batch: str, widths: Sequence[int]) -> None:
    case, (draft, *critics, people) = judged[0], st.columns(widths)
    with draft.container(gap="xxsmall"):
        st.text(shorten(case.draft, _SHOWN))
        query = {"batch": batch, "run": case.run, "round": str(case.round), "mode": "label"}
        st.page_link("pages/review.py", label=":small[:blue[Open on the desk]]", query_params=query)
    for column, each in zip(critics, judged, strict=True):
        with column.container(gap="xxsmall"):
            st.markdown(_badge(each.recorded.verdict if each.recorded else None))
            _draw_reasoning(each.reasoning)
    with people.container(gap="xxsmall"):
        tags = [f":blue-badge[{escape_markdown(each)}]" for each in case.tags]
        st.markdown(
            " ".join([_badge(case.human), *tags, ":gray[:small[model-labelled]]" * case.is_model_labelled])
        )
        if case.notes:
            st.text(shorten("\n".join(case.notes), _SHOWN))


def _draw_reasoning(text: str) -> None:
    if not text:
        st.caption("It gave no reason.")
        return
    st.text(shorten(text, _SHOWN))
    if len(text) > _SHOWN:  # The desk shows only the critic that steered the loop.
        with st.popover("All of it", type="tertiary"):
            st.text(text[:20_000])


def _badge(verdict: str | None) -> str:
    colour = {"pass": "green", "fail": "red"}.get(verdict or "", "gray")
    return f":{colour}-badge[{VERDICTS.get(verdict or '', 'No verdict')}]"

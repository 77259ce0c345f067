"""Draws the top of the Critic page: whether the critic is trusted, and the pass rates behind that."""

import streamlit as st

from components.charts.style import current_palette
from components.common.escaping import escape_markdown
from components.critic.charts import RateBar, pass_rates_figure, show_chart
from components.critic.trust_note import STATUS_STYLES
from redraft.analysis.critic.corrected_rate import CorrectedEstimate
from redraft.analysis.critic.page_data import AuditState, CriticSummary
from redraft.analysis.critic.trust import PassRateGap, Trust
from redraft.analysis.statistics.intervals import Rate
from redraft.records.wording import format_count

_BOXES = {"trusted": st.success, "not_trusted": st.error, "more_labels": st.warning}
_MOST_AUDITS = 6
_WHY_AUDIT = (
    "A critic can pass most drafts and be wrong about most of them. Label a random sample without seeing its "
    "verdicts, and this page shows how often it agrees with you, what it misses, and how many of your drafts "
    "are really good. Audit first: a draft whose verdict you have seen must go to someone else."
)


def trust_statement(trust: Trust, summary: CriticSummary) -> None:
    notes = [trust.detail]
    if len(trust.batches) > 1:
        notes.append(f"This draws on all {len(trust.batches):,} batches under this rubric version.")
    if summary.scripted:
        notes.append("Its replies were scripted.")
    body = f"**{trust.title}.** {trust.sentence}  \n:small[{' '.join(notes)}]"
    _BOXES[trust.status](body, icon=STATUS_STYLES[trust.status][1])


def pass_rate_cards(summary: CriticSummary, rubric: str | None) -> None:
    left, right = st.columns([3, 2])
    with left, st.container(border=True, height="stretch", gap="xsmall"):
        if summary.gap:
            _draw_gap(summary.gap)
            st.page_link(
                "pages/rubrics.py",
                label="Improve the rubric from these labels",
                icon=":material/rule:",
                query_params={"labels": summary.drafts["all"][0].run.batch}
                | ({"rubric": rubric} if rubric else {}),
            )
        else:
            st.subheader("Nobody has checked this critic yet", anchor=False)
            st.markdown(_WHY_AUDIT)
    with right, st.container(border=True, height="stretch", gap="xsmall"):
        _draw_corrected_rate(summary.corrected, len(summary.batches))
        for audit in summary.audits[:_MOST_AUDITS]:
            _draw_audit(audit, named=len(summary.batches) > 1)
        if not any(each.unanswered or each.short for each in summary.audits):
            st.page_link(
                "pages/labelling.py",
                label="Enlarge the audit" if summary.audits else "Draw a blind audit",
                icon=":material/fact_check:",
                query_params={"batch": summary.batches[0]},
            )


def _make_bar(name: str, rate: Rate, colour: str) -> RateBar:
    return RateBar(name, rate.value or 0, rate.low or 0, rate.high or 0, colour)


def _draw_gap(gap: PassRateGap) -> None:
    colours = current_palette()
    st.subheader(f":red[{gap.sentence}]" if gap.wide else gap.sentence, anchor=False)
    bars = [
        _make_bar("The critic passes", gap.critic, colours.failed if gap.wide else colours.neutral),
        _make_bar(f"{gap.who} pass", gap.people, colours.primary),
    ]
    show_chart(pass_rates_figure(bars, colours), "gap", gap.sentence)
    st.caption(f"Over every labelled draft, however it was chosen. {gap.detail}")


def _draw_corrected_rate(corrected: CorrectedEstimate | None, batches: int) -> None:
    st.markdown("**Corrected pass rate**")
    if corrected is None:
        st.markdown("Not known. It needs blind labels on final drafts that were drawn at random.")
        return
    st.subheader(corrected.sentence, anchor=False)
    partial = len(corrected.batches) < batches
    only = (
        f" Only the audited batches count: {escape_markdown(', '.join(corrected.batches))}."
        if partial
        else ""
    )
    st.caption(f"{corrected.detail}.{only}")


def _draw_audit(audit: AuditState, *, named: bool) -> None:
    where = f" of {escape_markdown(audit.batch)}" if named else ""
    text = (
        f"Audit{where}: {audit.unanswered:,} "
        f"of {format_count(audit.drawn, f'{audit.sample} draft')} unanswered"
    )
    if audit.short:
        text += f", and {audit.short:,} waiting for another reviewer"
    if audit.unanswered or audit.short:
        order = {"order": "first"} if audit.sample == "first" else {}
        _desk_link(text, batch=audit.batch, mode="audit", **order)
    else:
        st.caption(f"{text}.")
    if audit.ties:
        label = (
            f"Reviewers are tied on {format_count(audit.ties, f'{audit.sample} draft')}{where}: adjudicate"
        )
        _desk_link(label, batch=audit.batch, mode="label", order="disputed")


def _desk_link(label: str, **query: str) -> None:
    st.page_link("pages/review.py", label=label, icon=":material/arrow_forward:", query_params=query)

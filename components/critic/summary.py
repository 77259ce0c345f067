"""Draws the Critic page's answer: whether the critic can be trusted, a few numbers, and what to do next."""

import streamlit as st

from components.common.escaping import escape_markdown
from components.critic.trust_note import STATUS_STYLES
from redraft.analysis.critic.corrected_rate import CorrectedEstimate
from redraft.analysis.critic.page_data import AuditState, CriticSummary
from redraft.analysis.critic.trust_sentence import TrustAnswer
from redraft.analysis.statistics.intervals import Rate, percent
from redraft.records.wording import format_count

_MOST_AUDITS = 6
_WHY_AUDIT = (
    "Label a random sample without seeing its verdicts, and this page shows how often it agrees with you, "
    "what it misses, and how many of your drafts are really good. Do that first: a draft whose verdict "
    "you have seen must go to someone else."
)


def answer_section(answer: TrustAnswer, summary: CriticSummary) -> None:
    colour, icon = STATUS_STYLES[answer.trust.status]
    hint = answer.detail if answer.agreement.n else None
    st.subheader(f":{colour}[{icon}] {answer.sentence}", anchor=False, help=hint)
    if not answer.agreement.n:
        st.markdown(_WHY_AUDIT, width=760)
        return
    if (gap := summary.gap) and gap.wide and answer.trust.status != "not_trusted":
        st.error(f"{gap.sentence} That counts every label, blind or not.", icon=":material/report:")
    with st.container(horizontal=True):
        _tile("Agrees with reviewers", answer.figure, answer.detail)
        _tile("Bad drafts it passes", answer.missed.percent, _describe_errors(answer.missed, "fail"))
        _tile(
            "Good drafts it fails", answer.false_alarms.percent, _describe_errors(answer.false_alarms, "pass")
        )
        if summary.corrected:
            _draw_corrected_rate(summary.corrected, len(summary.batches))
    st.caption(answer.basis + " Its replies were scripted." * summary.scripted)


def _tile(label: str, value: str, detail: str) -> None:
    st.metric(label, value, help=detail, border=True, width=186)


def _describe_errors(rate: Rate, verdict: str) -> str:
    if not rate.n:
        return f"Reviewers have not given “{verdict}” to any of these drafts."
    return f"Among the drafts that reviewers {verdict}: {rate.detail}."


def _draw_corrected_rate(corrected: CorrectedEstimate, batches: int) -> None:
    span = f"{percent(corrected.low)} to {percent(corrected.high)}"
    only = f" Only the audited batches count: {escape_markdown(', '.join(corrected.batches))}."
    _tile(
        "Good final drafts",
        span if corrected.withheld else percent(corrected.estimate),
        f"{corrected.sentence} {corrected.detail}.{only * (len(corrected.batches) < batches)}",
    )


def next_steps(answer: TrustAnswer, summary: CriticSummary, here: dict[str, str]) -> None:
    """Draw links to what would settle or improve the answer. `here` is the page's own query."""
    for audit in summary.audits[:_MOST_AUDITS]:
        _draw_audit(audit, named=len(summary.batches) > 1)
    status = answer.trust.status
    if status == "more_labels" and not any(each.unanswered or each.short for each in summary.audits):
        label = "Enlarge the audit" if summary.audits else "Draw a blind audit"
        _link("labelling", label, batch=summary.batches[0])
    if status == "trusted":
        _link("critic", "See which drafts can skip review", **here | {"view": "triage"})
    if labelled := summary.drafts["all"]:
        _link("critic", "Read its mistakes", **here | {"view": "where"})
        _link("critic", "Improve its prompt", **here | {"view": "improve"})
        rubric = {"rubric": answer.trust.rubric} if answer.trust.rubric else {}
        _link("rubrics", "Improve the rubric from these labels", labels=labelled[0].run.batch, **rubric)


def _draw_audit(audit: AuditState, *, named: bool) -> None:
    where = f" of {escape_markdown(audit.batch)}" if named else ""
    waiting = [
        f"{audit.unanswered:,} of {format_count(audit.drawn, f'{audit.sample} draft')} unanswered"
    ] * bool(audit.unanswered) + [f"{audit.short:,} waiting for another reviewer"] * bool(audit.short)
    if waiting:
        order = {"order": "first"} if audit.sample == "first" else {}
        _link("review", f"Audit{where}: {', and '.join(waiting)}", batch=audit.batch, mode="audit", **order)
    if audit.ties:
        label = f"Settle {format_count(audit.ties, f'tied {audit.sample} draft')}{where}"
        _link("review", label, batch=audit.batch, mode="label", order="disputed")


def _link(page: str, label: str, **query: str) -> None:
    st.page_link(f"pages/{page}.py", label=label, icon=":material/arrow_forward:", query_params=query)

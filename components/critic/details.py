"""Draws the Critic page's details: its accuracy by criterion and over time, its habits and its biases."""

from collections.abc import Sequence

import streamlit as st

from components.charts.style import PALETTE
from components.critic.charts import clicked_mark, time_figure
from components.critic.confusion_matrix import calibration_table
from components.critic.draft_list import DraftGuard, open_drafts
from components.critic.rate_format import format_interval, format_number, rate_cell, rate_row, stats_table
from redraft.analysis.critic.agreement import Period, ReviewerAgreement
from redraft.analysis.critic.bias import JudgeBias, LengthBias, Retest
from redraft.analysis.critic.critique_stats import CriticHabits
from redraft.analysis.critic.page_data import CriticDetail
from redraft.records.wording import format_count

_RELIABLE_ALPHA = 0.667


def accuracy_sections(detail: CriticDetail, bar: float, guard: DraftGuard) -> None:
    """Draw the folded sections that measure the critic against people's labels."""
    _draw_criteria(detail)
    if detail.members:
        with st.expander("By member of the panel"):
            calibration_table("Member", detail.members)
    _draw_findings(detail)
    with st.expander("Agreement over time", key="over_time"):
        _draw_periods(detail.periods, bar, guard)
    with st.expander("Do reviewers agree with each other?"):
        _draw_reviewer_agreement(detail.between)


def behaviour_sections(detail: CriticDetail) -> None:
    """Draw the folded sections on how the critic behaves, which need no labels."""
    with st.expander("How much does it object?"):
        _draw_habits(detail.habits)
    with st.expander("Does length sway it?"):
        _draw_length_bias(detail.length, detail.judging)
    with st.expander("Does it give the same score twice?"):
        _draw_retest(detail.retest)
    with st.expander("Does order sway the judge of pairs?"):
        _draw_position_bias(detail.judging)


def _draw_periods(periods: Sequence[Period], bar: float, guard: DraftGuard) -> None:
    if not periods:
        st.caption("Too few labelled drafts to show a trend.")
        return
    first, last = periods[0].agreement, periods[-1].agreement
    moved = "a real change" if first.is_apart_from(last) else "which could be chance"
    st.markdown(f"From {first.percent} on the earliest labels to {last.percent} on the latest, {moved}.")
    at = clicked_mark(time_figure(periods, bar, PALETTE), "time", "Agreement, in the order of labelling")
    order = "labelled" if any(each.days for each in periods) else "stored, as these labels have no dates"
    st.caption(f"Drafts are in the order {order}. Click a point for its drafts.")
    if period := next((each for each in periods if str(each.first) == at), None):
        open_drafts(f"Labelled drafts {period.first:,} to {period.last:,}", period.drafts, guard)


def _draw_criteria(detail: CriticDetail) -> None:
    with st.expander("By question" if detail.tasks else "By criterion"):
        if detail.tasks:
            st.markdown("Each of these was asked of many drafts. The critic does worst on the first.")
            calibration_table("Question", detail.tasks)
        elif detail.criteria and not any(each.recall.n for each in detail.criteria.values()):
            # With only passes to go on, every objection would look wrong.
            stats_table(
                ("Criterion", "Good drafts it fails"),
                ((name, rate_cell(each.phantom)) for name, each in detail.criteria.items()),
            )
            st.caption(
                "No reviewer has said which criterion a draft fails, so the other figures are "
                "not known. On the desk, mark findings as real or override a score."
            )
        elif detail.criteria:
            calibration_table("Criterion", detail.criteria)
            st.caption(
                "Read from corrected scores, marked findings and passes. A fail that names no criterion is "
                "unknown here, so it seems to miss less than it does, "
                "unless reviewers correct the scores."
            )
        else:
            st.caption("Nothing to show by criterion yet. On the desk, mark findings or override a score.")


def _draw_findings(detail: CriticDetail) -> None:
    with st.expander("Its findings"):
        if not detail.finders:
            st.caption(
                "No finding is marked yet. On the desk, mark each as real or false, and add what was missed."
            )
            return
        whole = detail.finders[0]
        sentences = [f"{whole.precision.percent} of its marked findings are real."] * bool(whole.precision.n)
        sentences += [f"It finds {whole.recall.percent} of the real defects."] * bool(whole.recall.n)
        st.markdown(" ".join(sentences))
        stats_table(
            ("Found by", "Its findings that are real", "Its share of all real defects"),
            (
                (e.finder or "All together", rate_cell(e.precision), rate_cell(e.recall))
                for e in detail.finders
            ),
        )
        st.caption(
            "Unmarked findings are unknown, and count for nothing. The last column counts only drafts "
            "in which a reviewer marked everything."
            + (" The marks include model-labelled ones." if detail.marks_by_model else "")
        )


def _draw_reviewer_agreement(between: ReviewerAgreement) -> None:
    if not between.drafts:
        st.caption(
            "No draft has two labels yet. Ask for more reviewers for each draft on the Labelling page."
        )
        return
    if between.alpha is not None and between.alpha < _RELIABLE_ALPHA:
        st.markdown("Reviewers often disagree, which limits how well any critic can match them.")
    elif between.alpha is not None:
        st.markdown("Reviewers agree well enough for their labels to be a yardstick.")
    rate_row("of the drafts with several labels are unanimous", between.unanimous)
    st.markdown(
        f"Where guessing scores 0 and perfect agreement 1, they score **{format_number(between.alpha)}**.",
        help=f"That is Krippendorff’s alpha. "
        f"Fleiss’ kappa, a like measure, is {format_number(between.fleiss)}.",
    )
    st.caption(f"{format_count(between.reviewers, 'reviewer')}, {format_count(between.drafts, 'draft')}.")


def _draw_habits(habits: CriticHabits) -> None:
    rate_row("of all drafts get an objection", habits.objects)
    if habits.doubts:
        st.caption(
            f"Not counted as findings: {format_count(habits.doubts, 'doubt')}, which only ask for a reader."
        )
    if not habits.severities:
        st.caption("It reported no separate findings, so there is no evidence, fix or severity to count.")
        return
    means = {"Findings": habits.findings, "Evidence items": habits.evidence, "Fixes": habits.fixes}
    for column, (name, each) in zip(st.columns(3), means.items(), strict=True):
        floored = each._replace(low=each.low and max(each.low, 0))
        column.metric(name, format_number(each.value), delta_description=format_interval(floored))
    st.caption(f"Each per critique, over {format_count(habits.findings.n, 'critique')}.")
    levels = [*range(1, 6), *([None] if habits.severities[None] else [])]
    names = {1: "1, minor", 5: "5, worst", None: "Not given"}
    stats_table(
        ("Severity", *(names.get(level, str(level)) for level in levels)),
        [("Findings", *(f"{habits.severities[level]:,}" for level in levels))],
    )


def _draw_retest(retest: Retest | None) -> None:
    if retest is None:
        st.caption("No draft was scored twice. To find out, raise “Times to score” in the rubric.")
        return
    spread = retest.variance
    st.markdown(
        f"Asked again, its score moves by about **{retest.deviation:.2f}**, and {retest.widest:.2f} at most."
        if retest.widest
        else "Asked again, it gave the same score every time."
    )
    st.caption(
        f"Variance between its scores of one draft: {format_number(spread.value, 4)} · "
        f"{format_interval(spread, 4)} · {format_count(spread.n, 'draft')}"
    )


def _draw_position_bias(judging: JudgeBias | None) -> None:
    if judging is None:
        st.caption(
            "Nothing was judged in pairs. To find out, choose “A judge, asked in both orders” in the rubric."
        )
        return
    first = judging.first
    side = "first" if (first.low or 0) > 0.5 else "second" if first.n and (first.high or 0) < 0.5 else None
    st.markdown(f"Yes: it favours the draft shown {side}." if side else "No clear bias shows so far.")
    rate_row("of its picks go to the draft shown first; a fair judge gives half", first)
    rate_row("of pairs get the same pick in both orders", judging.same)
    if judging.right_both.n:
        rate_row("of pairs get the reviewers’ pick with the kept draft first", judging.right_first)
        rate_row("get it with the order swapped", judging.right_swapped)
        rate_row("get it in both orders", judging.right_both)


def _draw_length_bias(length: LengthBias | None, judging: JudgeBias | None) -> None:
    if length is None:
        st.caption("Too few drafts of different lengths to tell.")
    else:
        shorter, longer = length.shorter, length.longer
        if shorter.critic.is_apart_from(longer.critic):
            which = "longer" if (longer.critic.value or 0) > (shorter.critic.value or 0) else "shorter"
            st.markdown(f"It passes {which} drafts more often. That is bias unless reviewers do too.")
        else:
            st.markdown("Its pass rates for short and long drafts do not clearly differ.")
        halves = {f"Up to {int(length.words):,} words": shorter, "Longer": longer}
        stats_table(
            ("Drafts", "Critic passes", "Reviewers pass"),
            ((name, *map(rate_cell, half)) for name, half in halves.items()),
        )
    if judging and judging.longer.n:
        rate_row("of the judge’s picks in pairs go to the longer draft", judging.longer)
    if judging and judging.people_longer.n:
        rate_row("of reviewers’ picks do", judging.people_longer)

"""Checks the thresholds under which `redraft stats` exits with an error."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import click

from redraft.analysis.critic.corrected_rate import CorrectedEstimate
from redraft.analysis.report.stats import StatsReport
from redraft.records.wording import format_count


class ThresholdMetric(NamedTuple):
    """A metric to compare with a threshold."""

    name: str
    value: float | None
    """The value as `stats --json` gives it."""
    basis: str
    """Which figure it is, or why there is none."""
    worst: float | None = None
    """The value if everything missing counted against it. This too must meet the threshold."""
    missing: str = ""
    """What is missing, and the remedy."""


def threshold_option(name: str, text: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(name, type=float, metavar="0..1", callback=_validate_share, help=text)


def _validate_share(context: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
    if value is not None and (math.isnan(value) or not 0 <= value <= 1):
        raise click.BadParameter("give a share from 0 to 1, such as 0.8 for 80%.")
    return value


def agreement_metric(figures: StatsReport) -> ThresholdMetric:
    table = figures.agreement
    over = f"over {format_count(table.n, 'draft')} with" if table.n else "needs a draft with"
    found = ThresholdMetric(
        "Agreement", table.accuracy, f"agreement.accuracy, {over} a critic's and a human verdict"
    )
    return _with_worst_case(found, table.n, figures.unjudged.labelled)


def pass_rate_metric(figures: StatsReport, audit: CorrectedEstimate | None) -> ThresholdMetric:
    """Return the corrected pass rate if an `audit` covers all the runs, or else the critic's own.

    The corrected rate comes first because the critic's is only its own claim.
    """
    rates = figures.pass_rate
    if audit and (stated := rates.corrected):
        basis = (
            f"from {format_count(stated.n, 'audited draft')}; "
            f"its interval is {stated.low:g} to {stated.high:g}"
        )
        missing = "labels are missing from the audit. The Critic page says which"
        worst = round(audit.bounds.worst, 4)
        return ThresholdMetric(
            "Pass rate", stated.estimate, f"pass_rate.corrected.estimate, {basis}", worst, missing
        )
    if rates.critic is None:
        basis = "needs a final draft with a pass or a fail"
    else:
        unaudited = (
            "not every batch has been audited" if rates.corrected else "there is no corrected rate yet"
        )
        basis = f"the critic's own, since {unaudited}"
    found = ThresholdMetric("Pass rate", rates.critic, f"pass_rate.critic, {basis}")
    return _with_worst_case(found, rates.judged, figures.unjudged.runs)


def _with_worst_case(figure: ThresholdMetric, judged: int, unjudged: int) -> ThresholdMetric:
    """Return the metric with its worst case, in which every unjudged draft counts against it."""
    if not unjudged:
        return figure
    missing = f"failed or unfinished calls left {format_count(unjudged, 'draft')} unjudged. Resume the batch"
    return figure._replace(
        worst=round((figure.value or 0) * judged / (judged + unjudged), 4), missing=missing
    )


def check_threshold(figure: ThresholdMetric, threshold: float | None) -> bool:
    """Return whether the metric meets the threshold `threshold`, and say so on standard error.

    An undefined metric meets no threshold.
    """
    if threshold is None:
        return True
    value, worst = figure.value, figure.value if figure.worst is None else figure.worst
    if value is None or worst is None:
        outcome = "is undefined, so it does not meet"
    elif worst < threshold <= value:
        outcome = f"{value:g} could be as low as {worst:g}, so it does not meet"
    else:
        outcome = f"{value:g} {'meets' if value >= threshold else 'is under'}"
    reason = f" Note that {figure.missing}." if worst != value or (value is None and figure.missing) else ""
    click.echo(f"{figure.name} {outcome} the bar of {threshold:g} ({figure.basis}).{reason}", err=True)
    return value is not None and worst is not None and min(value, worst) >= threshold

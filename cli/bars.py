"""The bars under which `redraft stats` fails a pipeline."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import click

from redraft.analysis.report import Report
from redraft.records.wording import counted


class Measured(NamedTuple):
    name: str
    value: float | None
    """As `stats --json` gives it."""
    basis: str
    """Which figure it is, or why there is none."""


def option(name: str, text: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(name, type=float, metavar="0..1", callback=_share, help=text)


def _share(context: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
    if value is not None and (math.isnan(value) or not 0 <= value <= 1):
        raise click.BadParameter("give a share from 0 to 1, such as 0.8 for 80%.")
    return value


def agreement(figures: Report) -> Measured:
    table = figures.agreement
    over = f"over {counted(table.n, 'draft')} with" if table.n else "needs a draft with"
    return Measured("Agreement", table.accuracy, f"agreement.accuracy, {over} a critic's and a human verdict")


def pass_rate(figures: Report, all_audited: bool) -> Measured:
    """The critic's own rate is only its claim, so the corrected one is used wherever it covers the runs."""
    rates = figures.pass_rate
    if (audit := rates.corrected) and all_audited:
        basis = f"from {counted(audit.n, 'audited draft')}; its interval is {audit.low:g} to {audit.high:g}"
        return Measured("Pass rate", audit.estimate, f"pass_rate.corrected.estimate, {basis}")
    if rates.critic is None:
        return Measured("Pass rate", None, "pass_rate.critic, needs a final draft with a pass or a fail")
    unaudited = "not every batch has been audited" if audit else "there is no corrected rate yet"
    return Measured("Pass rate", rates.critic, f"pass_rate.critic, the critic's own, since {unaudited}")


def holds(figure: Measured, bar: float | None) -> bool:
    """Says how it stands, on standard error. What is undefined meets no bar."""
    if bar is None:
        return True
    met = figure.value is not None and figure.value >= bar
    if figure.value is None:
        standing = "is undefined, so it does not meet"
    else:
        standing = f"{figure.value:g} {'meets' if met else 'is under'}"
    click.echo(f"{figure.name} {standing} the bar of {bar:g} ({figure.basis}).", err=True)
    return met

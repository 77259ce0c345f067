from collections.abc import Iterator

import click

from cli import options
from redraft.analysis.report import Report, report
from services import workspace
from services.facts import facts


@click.command("stats")
@options.one_batch
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for scripts.")
def command(batch: str | None, as_json: bool) -> None:
    """Report how runs ended, and how far people agree with the critic."""
    figures = report(facts(workspace.current(), batch))
    if as_json:
        click.echo(figures.model_dump_json())
    elif figures.runs:
        click.echo("\n".join(_lines(figures)))
    else:
        click.echo("No runs yet. Add some with `redraft run FILE` or `redraft import FILE`.")


def _lines(figures: Report) -> Iterator[str]:
    yield f"Runs: {figures.runs:,}    Rounds: {figures.rounds:,}"
    yield "\nWhy runs stopped"
    for reason, runs in figures.stop_reasons.items():
        yield _share(reason if reason.isprintable() else repr(reason), runs, figures.runs)
    yield "\nThe critic's verdicts, over all rounds"
    for verdict, rounds in figures.verdicts.items():
        yield _share(verdict, rounds, figures.rounds)
    if unassessed := figures.rounds - sum(figures.verdicts.values()):
        yield _share("no verdict", unassessed, figures.rounds)
    yield _row("pass rate of final drafts", _figure(figures.pass_rate.critic, ".1%"))
    yield from _agreement(figures)


def _agreement(figures: Report) -> Iterator[str]:
    table = figures.agreement
    yield "\nThe critic against review"
    if table.n:
        yield _row("drafts judged by both", f"{table.n:,}")
        yield _share("both fail it", table.tp, table.n)
        yield _share("both pass it", table.tn, table.n)
        yield _share("only review fails it", table.fn, table.n)
        yield _share("only the critic fails it", table.fp, table.n)
        yield _row("accuracy", _figure(table.accuracy, ".1%"))
        yield _row("Cohen's kappa", _figure(table.kappa, ".3f"))
    else:
        yield "  No draft has both verdicts yet. Review some on the desk: `redraft serve`."
    if figures.reviewers.alpha is not None:
        yield "\nBetween reviewers"
        yield _row("Krippendorff's alpha", _figure(figures.reviewers.alpha, ".3f"))
        yield _row("Fleiss' kappa", _figure(figures.reviewers.fleiss, ".3f"))


def _row(name: str, value: str) -> str:
    return f"  {name:<26}{value:>9}"


def _share(name: str, count: int, total: int) -> str:
    return _row(name, f"{count:,}") + (f"{count / total:>8.1%}" if total else "")


def _figure(value: float | None, style: str) -> str:
    return "undefined" if value is None else format(value, style)

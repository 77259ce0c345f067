import sys

import click

from cli import options
from services import exports, workspace


@click.group("export")
def command() -> None:
    """Write runs or decisions to standard output."""


@command.command()
@options.one_batch
def runs(batch: str | None) -> None:
    """Runs with all their history, in the run format."""
    sys.stdout.writelines(exports.export_runs(workspace.current(), batch))


@command.command()
@options.one_batch
@click.option("--format", "format_", type=click.Choice(["jsonl", "csv"]), default="jsonl", show_default=True)
def decisions(batch: str | None, format_: exports.DecisionFormat) -> None:
    """One row for each decision in force."""
    sys.stdout.writelines(exports.export_decisions(workspace.current(), batch, format_))

import shutil
import sys
import tempfile
from pathlib import Path

import click

from cli import options
from redraft.errors import RedraftError
from services import exports, workspace


@click.group("export")
def command() -> None:
    """Write runs, decisions or final texts to standard output."""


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


@command.command()
@options.one_batch
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path),
    help="The zip to write. The default is standard output, unless that is a terminal.",
)
@click.option(
    "--include-undecided",
    is_flag=True,
    help="Add the loop's final draft of each undecided run, marked as not approved.",
)
def final(batch: str | None, output: Path | None, include_undecided: bool) -> None:
    """A zip of the approved texts: clean and tracked .docx, .txt and an index."""
    if output is None and sys.stdout.isatty():
        raise RedraftError("A zip cannot be shown on a terminal. Name a file, as in `-o final.zip`.")
    if output and not output.parent.is_dir():
        raise RedraftError(f"There is no folder {output.parent}. Make it, or name another file.")
    # Made apart, so that a failure leaves an earlier export as it was.
    with tempfile.TemporaryFile() as made:
        count = exports.export_final(workspace.current(), batch, include_undecided, made)
        made.seek(0)
        try:
            with click.open_file(output or "-", "wb") as target:
                shutil.copyfileobj(made, target)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise RedraftError(
                f"Could not write {output or 'the zip'}: {error.strerror}. Name another file."
            ) from None
    click.echo(f"Exported {count}", err=True)
    if count.left_out["undecided"]:
        click.echo("--include-undecided adds the undecided ones, marked as not approved.", err=True)

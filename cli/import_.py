"""Defines `redraft import`, which stores runs that were made elsewhere."""

from pathlib import Path

import click

from cli import import_options, options
from redraft.exchange.importing.reader import Options
from services import workspace
from services.importing import imports


@click.command("import", cls=import_options.MultiMapCommand)
@options.input_file
@click.option(
    "--batch", help="The batch to store into. The default is the one in each row, else FILE's stem."
)
@click.option("--overrule", is_flag=True, help="Let the file's labels supersede decisions made at the desk.")
@import_options.add_import_flags
def command(file: Path, batch: str | None, overrule: bool, read_as: Options) -> None:
    """Store existing runs.

    FILE is JSON Lines, JSON, CSV, TSV, Excel or Parquet. It may hold the run format, a row for each round
    or revision, numbered columns, chat transcripts, or the log of a tracing or evaluation tool.
    """
    with file.open("rb") as stream:
        imported = imports.import_file(workspace.current(), stream, file.name, batch, read_as, overrule)
    click.echo(imported)
    if imported.left:
        click.echo("To let the file's labels supersede those, add --overrule.", err=True)

from pathlib import Path

import click

from cli import options, reading
from redraft.exchange.reader import Options
from services import imports, workspace


@click.command("import", cls=reading.Command)
@options.input_file
@click.option(
    "--batch", help="The batch to store into. The default is the one in each row, else FILE's stem."
)
@click.option("--overrule", is_flag=True, help="Let the file's labels supersede decisions made at the desk.")
@reading.flags
def command(file: Path, batch: str | None, overrule: bool, read_as: Options) -> None:
    """Store existing runs.

    FILE is JSON Lines, JSON, CSV, TSV or Excel. It may hold the run format, a row for each round or
    revision, numbered columns, chat transcripts or a Langfuse export.
    """
    with file.open("rb") as stream:
        imported = imports.import_file(workspace.current(), stream, file.name, batch, read_as, overrule)
    click.echo(imported)
    if imported.left:
        click.echo("To let the file's labels supersede those, add --overrule.", err=True)

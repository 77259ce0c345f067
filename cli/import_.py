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
@reading.flags
def command(file: Path, batch: str | None, read_as: Options) -> None:
    """Store existing runs.

    FILE is JSON Lines, JSON, CSV, TSV or Excel. It may hold the run format, a row for each round or
    revision, numbered columns, chat transcripts or a Langfuse export.
    """
    with file.open("rb") as stream:
        click.echo(imports.import_file(workspace.current(), stream, file.name, batch, read_as))

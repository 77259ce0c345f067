from pathlib import Path

import click

from cli import options
from services import imports, workspace


@click.command("import")
@options.input_file
@click.option(
    "--batch", help="The batch to store into. The default is the one in each row, else FILE's stem."
)
def command(file: Path, batch: str | None) -> None:
    """Store existing runs, given in the run format."""
    with file.open("rb") as stream:
        click.echo(imports.import_file(workspace.current(), stream, file.name, batch))

"""Defines `redraft backup`, which writes the workspace to a zip file."""

from datetime import UTC, datetime
from pathlib import Path

import click

from cli.doctor import print_health
from services import workspace
from services.maintenance import backup


@click.command("backup")
@click.argument("target", type=click.Path(path_type=Path), default=".")
@click.pass_context
def command(context: click.Context, target: Path) -> None:
    """Write the workspace to one zip file, and verify it. The server may be running.

    TARGET is a new file, or a folder in which to make one. The default is this folder.
    """
    if target.is_dir():
        target /= f"redraft-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    health = backup.back_up(workspace.current(), target)
    click.echo(f"Backed up to {target}, and read back.")
    print_health(health)
    if health.problems:
        click.echo("The workspace is damaged, and so is this copy. Keep older backups; run `redraft doctor`.")
        context.exit(1)

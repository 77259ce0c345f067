"""Defines `redraft restore`, which makes a workspace from a backup."""

from pathlib import Path

import click

from cli import options
from cli.doctor import print_health
from services import workspace
from services.maintenance import backup


@click.command("restore")
@options.input_file
@click.pass_context
def command(context: click.Context, file: Path) -> None:
    """Make a workspace from a backup. REDRAFT_HOME must be empty or absent."""
    health = backup.restore(file, workspace.home())
    click.echo(f"Restored to {workspace.home()}")
    print_health(health)
    if health.problems:
        click.echo("The workspace was damaged when it was backed up. Run `redraft doctor`.")
        context.exit(1)

"""Defines `redraft doctor`, which finds damage in the workspace and salvages what it can."""

from pathlib import Path

import click

from services import workspace
from services.maintenance import doctor
from services.maintenance.salvage import repair_workspace

REMEDY = """Everything else still opens. To mend what is named above, keeping the damaged bytes aside:
  redraft doctor --salvage --from BACKUP.zip    takes what is missing from a backup
  redraft doctor --salvage                      keeps what is whole, and gives up the rest"""
NO_WORKSPACE = "To make it again from a backup: redraft restore BACKUP.zip"


@click.command("doctor")
@click.option("--salvage", is_flag=True, help="Recover what is whole in damaged files, and keep them aside.")
@click.option(
    "--from",
    "backup",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="With --salvage: a backup to take the missing records from.",
)
@click.pass_context
def command(context: click.Context, salvage: bool, backup: Path | None) -> None:
    """Name what is damaged in the workspace, and what can be recovered."""
    if backup and not salvage:
        raise click.UsageError("--from says where a salvage looks. Add --salvage.")
    click.echo(f"Workspace: {workspace.home()}")
    for done in repair_workspace(workspace.current(), backup) if salvage else ():
        click.echo(f"Salvaged: {done}")
    health = doctor.examine(workspace.current())
    print_health(health)
    if health.problems:
        click.echo(REMEDY if health.files else NO_WORKSPACE)
        context.exit(1)
    click.echo("The workspace is sound.")


def print_health(health: doctor.Health) -> None:
    click.echo(health.contents)
    for note in health.notes:
        click.echo(f"Note: {note}")
    for problem in health.problems:
        click.echo(f"Damaged: {problem}")

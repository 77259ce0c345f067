import click

from services import doctor, workspace

REMEDY = """Nothing was changed. Stop Redraft and restore what is named above from a backup.
Without one, move the damaged batch's folder out of the workspace: the other batches will open again."""


@click.command("doctor")
@click.pass_context
def command(context: click.Context) -> None:
    """Read everything in the workspace, and name what is damaged."""
    health = doctor.examine(workspace.current())
    click.echo(f"Workspace: {workspace.home()}")
    click.echo(
        f"Files: {health.files:,}    Batches: {health.batches:,}    "
        f"Runs: {health.runs:,}    Decisions: {health.decisions:,}"
    )
    for note in health.notes:
        click.echo(f"Note: {note}")
    for problem in health.problems:
        click.echo(f"Damaged: {problem}")
    if health.problems:
        click.echo(REMEDY)
        context.exit(1)
    click.echo("The workspace is sound.")

"""Defines `redraft delete`, which removes a batch or a run for good."""

import click

from redraft.errors import RedraftError
from services import workspace
from services.labelling.names import login_name
from services.maintenance import batch_deletion, run_deletion


@click.command("delete")
@click.argument("batch")
@click.option("--run", metavar="ID", help="Delete only this run of the batch.")
@click.option("--yes", is_flag=True, help="Do not ask for the batch's name, or the run's id.")
@click.option("--stop", is_flag=True, help="Cancel its job first, if one is running.")
@click.option("--by", default=login_name, help="The name to record. The default is your login.")
def command(batch: str, run: str | None, yes: bool, stop: bool, by: str) -> None:
    """Delete a batch or one of its runs, with its text and decisions, for good."""
    here = workspace.current()
    planned = batch_deletion.preview(here, batch) if run is None else run_deletion.preview(here, batch, run)
    for heading, lines in (("This removes:", planned.goes), ("This stays:", planned.stays)):
        click.echo("\n  ".join([heading, *lines]), err=True)
    what, name = ("batch's name", batch) if run is None else ("run's id", run)
    if not yes and click.prompt(f"Type the {what} to delete it", err=True).strip() != name.strip():
        raise RedraftError(f"Nothing was deleted: that is not the {what}.")
    if run is None:
        batch_deletion.delete(here, batch, by, stop=stop)
    else:
        run_deletion.delete(here, batch, run, by, stop=stop)
    click.echo(f'Deleted "{name}".')

import click

from redraft.errors import RedraftError
from services import deletion, workspace
from services.desk.sitting import default_reviewer


@click.command("delete")
@click.argument("batch")
@click.option("--yes", is_flag=True, help="Do not ask for the batch's name.")
@click.option("--stop", is_flag=True, help="Cancel its job first, if one is running.")
@click.option("--by", default=default_reviewer, help="The name to record. The default is your login.")
def command(batch: str, yes: bool, stop: bool, by: str) -> None:
    """Delete a batch, with its text and decisions, for good."""
    planned = deletion.preview(workspace.current(), batch)
    for heading, lines in (("This removes:", planned.goes), ("This stays:", planned.stays)):
        click.echo("\n  ".join([heading, *lines]), err=True)
    if not yes and click.prompt("Type the batch's name to delete it", err=True).strip() != batch:
        raise RedraftError("Nothing was deleted: that is not the batch's name.")
    deletion.delete(workspace.current(), batch, by, stop=stop)
    click.echo(f'Deleted "{batch}".')

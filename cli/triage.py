"""Defines `redraft triage`, which says which drafts may skip review."""

import getpass
import json

import click

from cli import options
from redraft.analysis.triage import CONFIDENCE
from redraft.errors import RedraftError
from redraft.records.wording import format_count
from services.critics import release, triage
from services.workspace import batch_named, current


@click.command("triage")
@options.batch
@click.option("--critic", help="The critic to go by. The default is the one that steered the loop.")
@click.option(
    "--max-error",
    type=float,
    default=triage.DEFAULT_ERROR,
    show_default=True,
    help="The most that may have failed review, as a share of the drafts that skip.",
)
@click.option(
    "--release", "releases", is_flag=True, help="Approve those drafts, and later ones in this batch."
)
@click.option("--stop", is_flag=True, help="Release no more drafts.")
@click.option("--by", default=getpass.getuser, help="Your name, for the record. The default is your login's.")
@options.as_json
def command(
    batch: str, critic: str | None, max_error: float, releases: bool, stop: bool, by: str, as_json: bool
) -> None:
    """Say which drafts may skip review. It changes nothing without --release or --stop."""
    if releases and stop:
        raise RedraftError("Give either --release or --stop.")
    workspace = current()
    found = triage.assess(workspace, batch, critic, max_error)
    if stop:
        release.stop(workspace, batch, by)
    elif releases and found.threshold is not None:
        release.begin(workspace, batch, critic, max_error, by)
    state = release.describe_release(workspace, batch_named(workspace, batch))
    if as_json:
        data = {
            "threshold": found.threshold,
            "labels": found.labels,
            "confidence": CONFIDENCE,
            "max_error": max_error,
        }
        click.echo(json.dumps(data | {"skip": found.skip, "share": found.share}))
    else:
        waiting = [f"{format_count(len(found.skip), 'unreviewed draft')} can skip."] * bool(
            found.skip and not releases
        )
        click.echo("\n".join((found.sentence, *waiting, found.outlook, *found.notes)))
    if state or releases:
        click.echo(state.sentence if state else "Nothing was released.", err=as_json)

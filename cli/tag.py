"""Defines `redraft tag`, which manages the team's kinds of failure and a batch's instructions."""

import getpass
import sys

import click

from cli import options
from redraft.records.wording import format_count
from services.critics.mistakes import propose_tags
from services.labelling import plan, tags
from services.workspace import current


@click.group("tag")
def command() -> None:
    """Name the kinds of failure that reviewers look for."""


@command.command("list")
def list_() -> None:
    """List the tags, with their guidance."""
    for name, guidance in current().read_tags().guidance.items():
        click.echo(f"{name}: {guidance}" if guidance else name)


@command.command("add")
@click.argument("name")
@click.argument("guidance", default="")
def add(name: str, guidance: str) -> None:
    """Make a tag, or give one a new line of GUIDANCE."""
    click.echo(f'Saved the tag "{tags.define(current(), name, guidance)}".')


@command.command("rename")
@click.argument("old")
@click.argument("new")
def rename(old: str, new: str) -> None:
    """Give a tag another name, on every label."""
    tags.rename(current(), old, new)
    click.echo(f'"{old}" is now "{new}".')


@command.command("merge")
@click.argument("old")
@click.argument("into")
def merge(old: str, into: str) -> None:
    """Make the tag OLD a part of the tag INTO, for good."""
    tags.rename(current(), old, into, merge=True)
    click.echo(f'"{old}" is now part of "{into}".')


@command.command("propose")
@options.batch
def propose(batch: str) -> None:
    """Have a model group the batch's notes into tags. At a terminal, confirm each one."""
    for each in propose_tags(workspace := current(), batch):
        click.echo(f"{each.name}: {each.guidance} ({format_count(len(each.notes), 'note')})")
        for note in list(each.notes.values())[:3]:
            click.echo(f"  {' '.join(note.split())[:200]}")
        if sys.stdin.isatty() and click.confirm("Make this tag, and put its notes under it?"):
            tags.confirm(workspace, each)


@command.command("criterion")
@click.argument("name")
@click.option("--rubric", required=True, help="The rubric to add it to.")
@click.option("--by", default=getpass.getuser, help="Your name, for the record. The default is your login's.")
def criterion(name: str, rubric: str, by: str) -> None:
    """Save a candidate of a rubric, with a criterion for the tag."""
    version = tags.make_criterion(current(), name, rubric, by)
    click.echo(f"Saved {rubric}@{version.id[:8]}. No run uses it until it is released.")


@command.command("instruct")
@click.argument("text")
@options.batch
def instruct(text: str, batch: str) -> None:
    """Show TEXT to the batch's reviewers on the desk. An empty TEXT removes it."""
    plan.set_instructions(current(), batch, text)
    click.echo("Saved.")

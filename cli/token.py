"""Defines `redraft token`, whose subcommands manage tokens for the HTTP API."""

import click

from services import workspace
from services.access import tokens


@click.group("token")
def command() -> None:
    """Make, list and revoke tokens for the HTTP API."""


@command.command()
@click.argument("name")
@click.option(
    "--days",
    type=click.IntRange(1, tokens.MAX_DAYS),
    help="Make it expire after so many days. By default it never does.",
)
def create(name: str, days: int | None) -> None:
    """Print a new token. NAME says who uses it."""
    click.echo(tokens.create(workspace.current(), name, days))
    click.echo("Copy it now: only its hash is stored, so it cannot be shown again.", err=True)


@command.command("list")
def list_() -> None:
    """List each token's name, when it was made, and when it expires."""
    if not (known := tokens.list_tokens(workspace.current())):
        click.echo(
            "There are no tokens, so the API is closed. `redraft token create NAME` opens it.", err=True
        )
    for token in known:
        click.echo(f"{token.name}\t{token.created}" + (f"\t{token.term}" if token.expires else ""))


@command.command()
@click.argument("name")
def revoke(name: str) -> None:
    """Stop a token from working, at once."""
    tokens.revoke(workspace.current(), name)
    click.echo(f'Revoked "{name}".', err=True)

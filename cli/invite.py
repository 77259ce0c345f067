"""Defines `redraft invite`, which makes sign-in links and manages the team."""

import click

from redraft.records.access import ROLES, TeamRole
from services import workspace
from services.access import team

_ROLE = click.Choice(list(ROLES))


@click.command("invite")
@click.argument("name", required=False)
@click.option("--role", type=_ROLE, help="What NAME may do. The default is the role they have, or reviewer.")
@click.option(
    "--url",
    envvar="REDRAFT_URL",
    default="http://127.0.0.1:8501",
    show_default=True,
    show_envvar=True,
    help="The address at which people reach the server.",
)
@click.option(
    "--days",
    type=click.IntRange(1, 90),
    default=team.LINK_DAYS,
    show_default=True,
    help="How many days the link lasts.",
)
@click.option("--list", "list_", is_flag=True, help="List each person's role, link and number of browsers.")
@click.option("--change-role", type=_ROLE, help="Give NAME this role, and make no link.")
@click.option("--revoke", is_flag=True, help="Take NAME off the team, and sign them out at once.")
def command(
    name: str | None,
    role: TeamRole | None,
    url: str,
    days: int,
    list_: bool,
    change_role: TeamRole | None,
    revoke: bool,
) -> None:
    """Print a personal sign-in link for NAME, or manage the team."""
    if sum(map(bool, (role, list_, change_role, revoke))) > 1:
        raise click.UsageError("Give only one of --role, --list, --change-role and --revoke.")
    if list_ != (name is None):
        raise click.UsageError("Give either a NAME or --list.")
    here = workspace.current()
    if name is None:
        if not (members := team.list_members(here)):
            click.echo("Nobody is invited. Start with `redraft invite NAME --role admin`.", err=True)
        for member in members:
            click.echo(f"{member.name}\t{member.role}\t{member.state}")
    elif revoke:
        team.revoke(here, name)
        click.echo(f"Revoked {name}. Their decisions stay.", err=True)
    elif change_role:
        team.change_role(here, name, change_role)
        click.echo(f"{name} now has the role {change_role}.", err=True)
    else:
        old_role = team.role_of(here, name)
        click.echo(team.invite(here, name, role, url, days))
        if old_role and role not in (None, old_role):
            click.echo(
                f"{name} was already on the team. Their role has changed from {old_role} to {role}.", err=True
            )
        member = next(each for each in team.list_members(here) if each.name == name.strip())
        click.echo(
            f"{member.name} ({member.role}) {member.state}. It works once, and cannot be shown again.\n"
            "On 127.0.0.1 or behind a proxy, start the server with `redraft serve --sign-in`.",
            err=True,
        )
    if name is not None and not team.has_admin(here):
        click.echo(
            "Warning: the team has no admin, so sign-in cannot start. Invite one with --role admin.",
            err=True,
        )

"""Defines the `redraft` command, which loads its subcommands and turns errors into exit codes."""

import importlib
import io
import os
import sys
from typing import Any

import click

from redraft.errors import RedraftError

INTERRUPTED = 130
COMMANDS = (
    "demo",
    "serve",
    "run",
    "revise",
    "experiment",
    "import",
    "export",
    "stats",
    "critic",
    "tag",
    "triage",
    "rubric",
    "report",
    "invite",
    "token",
    "backup",
    "restore",
    "delete",
    "doctor",
)


class LazyGroup(click.Group):
    """A command group that imports a command's module only on use, since some are slow to import."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"cli.{'import_' if cmd_name == 'import' else cmd_name}")
        command: click.Command = module.command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            _warn_of_damage()
            return result
        except RedraftError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)
        except (KeyboardInterrupt, click.Abort):
            click.echo("\nInterrupted.", err=True)
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            # As after `| head`. Python would complain again when it flushes on the way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)


def _warn_of_damage() -> None:
    from services import workspace  # Not at the top, where --help would wait for it.
    from services.maintenance import damage

    if notice := damage.describe_known_damage(workspace.current()):
        click.echo(f"Warning: {notice}", err=True)


@click.group(cls=LazyGroup)
@click.version_option(package_name="redraft")
def redraft() -> None:
    """Run a draft, critique and revise loop, and review what it wrote.

    REDRAFT_HOME names the workspace folder.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Exports are UTF-8 with their own line ends, whatever the console's settings.
        sys.stdout.reconfigure(encoding="utf-8", newline="")

"""Defines `redraft serve`, which starts the web app."""

import os

import click

from cli import options
from redraft.launcher import APP_ROOT
from services import workspace
from web import sign_in_required


@click.command("serve")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to serve on. Any but a loopback address needs sign-in.",
)
@options.port
@options.no_browser
@click.option("--sign-in", is_flag=True, help="Ask for sign-in on a loopback address too, as behind a proxy.")
def command(host: str, port: int | None, no_browser: bool, sign_in: bool) -> None:
    """Serve the workspace in a browser."""
    if sign_in:
        os.environ[sign_in_required.SIGN_IN_VARIABLE] = "1"
    serve(host, port, no_browser)


def serve(host: str, port: int | None, no_browser: bool) -> None:
    signing_in = sign_in_required.needs_sign_in(host)
    click.echo(f"Workspace: {workspace.current().folder}", err=True)
    if signing_in:
        click.echo("Sign-in is on. `redraft invite NAME` makes a link.", err=True)
    if not sign_in_required.is_loopback(host):
        click.echo(
            "Other machines can connect. Without a TLS proxy, their traffic is not encrypted.", err=True
        )
    flags = [f"--server.address={host}", f"--browser.serverAddress={host}"]
    if port is not None:
        flags.append(f"--server.port={port}")
    if no_browser:
        flags.append("--server.headless=true")

    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(APP_ROOT / "app.py"), *flags], prog_name="streamlit")

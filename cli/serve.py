import click

from cli import options
from redraft.errors import RedraftError
from redraft.launcher import APP_ROOT
from services import workspace
from web.guard import LOOPBACK


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="A loopback address.")
@options.port
@options.no_browser
def command(host: str, port: int | None, no_browser: bool) -> None:
    """Serve the workspace in a browser."""
    serve(host, port, no_browser)


def serve(host: str, port: int | None, no_browser: bool) -> None:
    if host not in LOOPBACK:
        raise RedraftError(
            f"Redraft has no sign-in, so it will not serve your drafts on {host}. "
            "Leave --host out, and reach it from another machine through an SSH tunnel."
        )
    click.echo(f"Workspace: {workspace.current().folder}", err=True)
    flags = [f"--server.address={host}", f"--browser.serverAddress={host}"]
    if port is not None:
        flags.append(f"--server.port={port}")
    if no_browser:
        flags.append("--server.headless=true")

    from streamlit.web.cli import main as streamlit

    streamlit(["run", str(APP_ROOT / "app.py"), *flags], prog_name="streamlit")

"""Defines `redraft demo`, which serves a sample workspace."""

import os

import click

from cli import options
from cli.serve import serve
from services.demo.install import install
from services.demo.samples import build_sample_batches


@click.command("demo")
@options.port
@options.no_browser
def command(port: int | None, no_browser: bool) -> None:
    """Serve a sample workspace, apart from your own."""
    os.environ["REDRAFT_HOME"] = str(install(build_sample_batches()))
    serve("127.0.0.1", port, no_browser)

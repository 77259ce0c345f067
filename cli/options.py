"""Defines the arguments and options that several commands share."""

from pathlib import Path

import click

input_file = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
one_batch = click.option("--batch", help="Only this batch. The default is all of them.")
port = click.option(
    "--port",
    type=click.IntRange(1, 65535),
    help="The port to serve on. The default is 8501, or the next free one.",
)
no_browser = click.option("--no-browser", is_flag=True, help="Do not open a browser.")
batch = click.option("--batch", required=True, help="The batch.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for scripts.")

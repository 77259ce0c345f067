"""Defines `redraft report`, which writes the HTML report."""

import sys
from pathlib import Path

import click

from cli import options
from components.report.render_html import report_html
from redraft.errors import RedraftError
from services import workspace
from services.exporting.report_content import gather_report_data


@click.command("report")
@options.one_batch
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path),
    help="The HTML file to write. The default is standard output, unless that is a terminal.",
)
def command(batch: str | None, output: Path | None) -> None:
    """Write one HTML file to print or send: results, trust, cost and examples."""
    if output is None and sys.stdout.isatty():
        raise RedraftError("The report is a web page. Name a file, as in `-o report.html`.")
    page = report_html(gather_report_data(workspace.current(), batch))
    if output is None or str(output) == "-":
        sys.stdout.write(page)
        return
    try:
        output.write_text(page, encoding="utf-8", newline="")
    except OSError as error:
        raise RedraftError(f"Could not write {output}: {error.strerror}. Name another file.") from None
    click.echo(f"Wrote {output}. Open it in a browser to read or print it.", err=True)

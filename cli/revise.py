"""Defines `redraft revise`, which runs the requests that editors sent back."""

import sys

import click

from cli import options
from cli.main import INTERRUPTED
from cli.run import follow_job
from redraft.records.job import RESUMABLE
from redraft.records.wording import format_count
from services import jobs
from services.jobs import send_back
from services.workspace import Workspace, batch_named, current


@click.command("revise")
@options.one_batch
@click.option("--list", "only_list", is_flag=True, help="List the waiting requests, and run nothing.")
def command(batch: str | None, only_list: bool) -> None:
    """Run the requests that editors sent back and that are waiting."""
    workspace = current()
    if only_list:
        for request in send_back.list_waiting(workspace, batch):
            _print_row(request.batch, request.run, request.reviewer, request.note or "")
        return
    requests, problems = send_back.start_waiting(workspace, batch)
    click.echo(f"Started {format_count(len(requests), 'request')}.", err=True)
    batches = list(dict.fromkeys(request.batch for request in requests))
    for name in batches:
        if follow_job(workspace, name):
            sys.exit(INTERRUPTED)
    for request in requests:
        if unfinished := _report_run(workspace, request.batch, request.run):
            problems.append(unfinished)
    for problem in problems:
        click.echo(problem, err=True)
    sys.exit(1 if problems else 0)


def _report_run(workspace: Workspace, batch: str, run_id: str) -> str | None:
    """Print the run's state, and return a message if it is still waiting."""
    progress = jobs.progress(workspace, batch)
    run = batch_named(workspace, batch).run(run_id)
    stop = run.stop if run else None
    if stop is None and progress.running:  # Another process has the batch, and was handed the run.
        _print_row(batch, run_id, "running")
        return None
    _print_row(batch, run_id, stop.reason if stop else "unfinished")
    if stop and stop.reason not in RESUMABLE:
        return None
    return (
        f'Run "{run_id}" of "{batch}" still waits. {(stop and stop.detail) or progress.error or ""}'.strip()
    )


def _print_row(*cells: str) -> None:
    click.echo("\t".join(" ".join(cell.split()) for cell in cells))

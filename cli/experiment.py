"""Defines `redraft experiment`, whose subcommands run, show, list, resume and cancel experiments."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from cli import import_options, options
from cli.main import INTERRUPTED
from redraft.analysis.experiment import wording
from redraft.analysis.experiment.measures import SUCCESS_SOURCES, SuccessSource
from redraft.analysis.experiment.result_records import ArmComparison, ExperimentResults, Subset
from redraft.errors import RedraftError
from redraft.exchange.importing.reader import Options
from redraft.records.base import MAX_ROUNDS
from redraft.records.experiment import DESIGNS, ArmKind
from redraft.records.wording import format_count
from redraft.rubrics import DEFAULT_RUBRIC
from services import experiments
from services.rubrics.versions import resolve
from services.workspace import Workspace, current

_ARM = click.Choice(list(DESIGNS))


@click.group("experiment")
def command() -> None:
    """Put the same tasks through arms that differ in one thing, and compare them."""


@command.command("run", cls=import_options.MultiMapCommand)
@options.input_file
@click.option("--name", help="The experiment's name. The default is FILE's stem.")
@click.option(
    "--arm",
    "arms",
    multiple=True,
    type=_ARM,
    help="An arm to run. Repeat it for each. The default is all seven.",
)
@click.option("--rubric", default=DEFAULT_RUBRIC, show_default=True, help="A rubric's name, or a TOML file.")
@click.option("--stronger", default="", metavar="MODEL", help="The model for the arm `stronger`.")
@click.option(
    "--max-revisions",
    type=click.IntRange(1, MAX_ROUNDS - 1),
    help="The most revisions in the arms `critique` and `verify`. The default is the rubric's.",
)
@click.option("--fresh", is_flag=True, help="Set aside the drafts in FILE, and have new ones written.")
@click.option("--yes", is_flag=True, help="Accept the estimate and run. Without it, nothing is spent.")
@options.as_json
@import_options.add_import_flags
def run(
    file: Path,
    arms: Sequence[ArmKind],
    rubric: str,
    yes: bool,
    as_json: bool,
    read_as: Options,
    **choices: Any,
) -> None:
    """Estimate what the tasks in FILE would cost, and with --yes run them."""
    workspace = current()
    chosen, _ = resolve(workspace, rubric)
    with file.open("rb") as opened:
        planned = experiments.plan(
            workspace, opened, file.name, chosen, arms=arms or tuple(DESIGNS), options=read_as, **choices
        )
    if as_json and not yes:
        click.echo(json.dumps(_estimate_data(planned)))
    else:
        _print(_estimate_lines(planned), err=yes)
    if not yes:
        click.echo("Nothing was stored or spent. Add --yes to run it.", err=True)
        return
    experiments.start(workspace, planned)
    _wait_and_report(workspace, planned.experiment.name, as_json)


@command.command("show")
@click.argument("name")
@click.option(
    "--success",
    type=click.Choice(list(SUCCESS_SOURCES)),
    help="What scores success. The default is the most trusted that reaches half of the tasks.",
)
@click.option("--against", type=_ARM, help="Compare every arm with this one, and not with its own baseline.")
@click.option("--group", help="Show this group's tasks beside the full set.")
@click.option("--tag", help="Show the tasks with this tag beside the full set.")
@options.as_json
def show(
    name: str,
    success: SuccessSource | None,
    against: ArmKind | None,
    group: str | None,
    tag: str | None,
    as_json: bool,
) -> None:
    """Compare the arms of the experiment NAME, as they stand."""
    if group and tag:
        raise RedraftError("One subset is shown at a time. Give --group or --tag.")
    subset = Subset(by="group", name=group) if group else Subset(by="tag", name=tag) if tag else None
    _print_results(experiments.get_results(current(), name, success, against, subset), as_json)


@command.command("list")
def list_() -> None:
    """List the experiments, newest first."""
    workspace = current()
    if not (names := experiments.list_names(workspace)):
        click.echo("No experiments yet. Start one with `redraft experiment run FILE`.", err=True)
    for name in names:
        state = experiments.progress(workspace, name)
        click.echo(f"{name}\t{state.done:,} of {state.total:,} runs finished{', running' * state.running}")


@command.command("resume")
@click.argument("name")
@options.as_json
def resume(name: str, as_json: bool) -> None:
    """Take up an experiment's unfinished, cancelled and failed runs."""
    experiments.resume(current(), name)
    _wait_and_report(current(), name, as_json)


@command.command("cancel")
@click.argument("name")
def cancel(name: str) -> None:
    """Stop an experiment that is running, here or in the app. It can be resumed."""
    running = experiments.progress(current(), name).running
    experiments.cancel(current(), name)
    click.echo("It stops once the calls under way are saved." if running else "It is not running.", err=True)


def _wait_and_report(workspace: Workspace, name: str, as_json: bool) -> None:
    """Wait for the experiment and print its results. Exit with an error if runs are unfinished."""
    interrupted, due = False, time.monotonic() + 5
    try:
        while not experiments.wait(workspace, name, 0.25):
            if time.monotonic() >= due:
                state, due = experiments.progress(workspace, name), time.monotonic() + 5
                click.echo(f"{state.done:,} of {state.total:,} runs finished", err=True)
    except KeyboardInterrupt:
        interrupted = True
        experiments.cancel(workspace, name)
        click.echo("\nCancelling once the calls under way are saved. Ctrl-C again quits now.", err=True)
        while not experiments.wait(workspace, name, 0.2):
            pass
    _print_results(experiments.get_results(workspace, name), as_json)
    state = experiments.progress(workspace, name)
    if state.done < state.total:
        left = (
            f"{state.done:,} of {state.total:,} runs finished. `redraft experiment resume` takes up the rest."
        )
        _print(filter(None, (state.error, left)), err=True)
        sys.exit(INTERRUPTED if interrupted else 1)


def _estimate_data(planned: experiments.PlannedExperiment) -> dict[str, object]:
    fields = planned.experiment.model_dump(mode="json", exclude={"arms", "scripted"})
    arms = [{"arm": arm.kind, "forecast": arm.forecast.model_dump()} for arm in planned.experiment.arms]
    return fields | {"arms": arms, "warnings": planned.warnings}


def _estimate_lines(planned: experiments.PlannedExperiment) -> Iterator[str]:
    experiment = planned.experiment
    yield f'Estimate for "{experiment.name}": {format_count(experiment.tasks, "task")}'
    yield from _table_lines(wording.FORECAST_COLUMNS, wording.forecast_rows(experiment))
    yield from wording.forecast_notes(experiment)
    yield from _skipped_lines(experiment.skipped)
    yield from (f"Warning: {warning}" for warning in planned.warnings)


def _print_results(results: ExperimentResults, as_json: bool) -> None:
    if as_json:
        click.echo(results.model_dump_json())
    else:
        _print(_result_lines(results))


def _result_lines(results: ExperimentResults) -> Iterator[str]:
    yield f'Experiment "{results.name}": {wording.describe_basis(results)}'
    yield from [f"Scripted. {wording.SCRIPTED}"] * results.scripted
    yield wording.describe_outcome(results)
    yield from _table_lines(wording.ARM_COLUMNS, map(wording.arm_row, results.arms))
    yield f"Words, calls, latency and cost are per task. {wording.describe_spending(results)}"
    yield from _skipped_lines(results.skipped)
    for comparison in results.comparisons:
        yield from _comparison_lines(comparison, results)
    if any(each.steered for pair in results.comparisons for each in pair.full.measures.values()):
        yield wording.STEERED


def _comparison_lines(comparison: ArmComparison, results: ExperimentResults) -> Iterator[str]:
    old, new = results.title(comparison.baseline), results.title(comparison.arm)
    columns = ("Measure", "Scored by", old, new, "Difference (95% interval)", "Pairs", "Reading")
    yield ""
    for scope, section in (("All tasks", comparison.full), (f"Only {results.subset}", comparison.subset)):
        if section:
            yield f"{scope}: {section.headline}" if results.subset else section.headline
            yield wording.describe_evidence(section, results)
            yield from (f"Warning: {each}" for each in comparison.warnings if section is comparison.full)
            yield from _table_lines(columns, wording.comparison_rows(section, results).values())


def _skipped_lines(skipped: dict[ArmKind, str]) -> Iterator[str]:
    return (f"Left out: {DESIGNS[kind].title}. {reason}" for kind, reason in skipped.items())


def _table_lines(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    table = [columns, *rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    yield ""
    yield from ("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in table)
    yield ""


def _print(lines: Iterable[str], err: bool = False) -> None:
    for line in lines:
        # Names of tags and models are users' text, and must not drive the terminal.
        click.echo("".join(each if each.isprintable() else " " for each in line), err=err)

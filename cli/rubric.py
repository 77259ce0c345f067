"""Defines `redraft rubric`, whose subcommands list, improve, replay and release rubric versions."""

import json
import sys
import time
from pathlib import Path
from typing import get_args

import click

from cli import options
from redraft.errors import RedraftError
from redraft.records.job import CriticKind
from redraft.records.versions import RECORDED, CostEstimate, Replay
from redraft.rubrics import load_rubric, rubric_toml
from redraft.tuning.rejudge import needs_a_model
from redraft.tuning.version_diff import diff_rubrics
from redraft.tuning.wording import describe_replay, figure_rows, version_status
from services.labelling.names import login_name
from services.rubrics import trials, versions
from services.rubrics.trials import ProgressCallback, Trial
from services.workspace import current

_name = click.argument("name")
_batch = click.option("--batch", required=True, help="The batch whose labels are used.")
_critic = click.option(
    "--critic",
    type=click.Choice([RECORDED, *get_args(CriticKind)]),
    help="What judges the drafts. The default is their recorded scores where a model gave any, else checks.",
)
_yes = click.option("--yes", is_flag=True, help="Pay for model calls without being asked.")
_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for scripts.")
_author = click.option("--by", default=login_name, help="Your name. The default is your login.")
_releaser = click.option("--by", required=True, help="The person who answers for it.")
_reason = click.option("--reason", default="", help="The reason, which is kept in the rubric's history.")


@click.group("rubric")
def command() -> None:
    """Keep, improve and release rubrics. A VERSION is written as v2, or as the start of its hash."""


@command.command("list")
def list_() -> None:
    """List each rubric, and its version in use."""
    for name in versions.list_names(current()):
        click.echo(versions.read_history(current(), name).in_use)


@command.command()
@_name
@click.argument("version", required=False)
def show(name: str, version: str | None) -> None:
    """Print a version of the rubric NAME as TOML. The default is the one in use."""
    click.echo(
        rubric_toml(versions.version_of(versions.read_history(current(), name), version).rubric), nl=False
    )


@command.command()
@_name
@_json
def history(name: str, as_json: bool) -> None:
    """List every version, release and roll-back of the rubric NAME."""
    found = versions.read_history(current(), name)
    if as_json:
        data = {
            "in_use": found.current and found.current.id,
            "versions": [{"version": key} | each.plain() for key, each in found.versions.items()],
            "releases": [each.model_dump(mode="json") for each in found.releases],
            "replays": [each.model_dump(mode="json") for each in found.replays],
        }
        click.echo(json.dumps(data, ensure_ascii=False))
        return
    for key, version in found.versions.items():
        click.echo(f"{found.label(key)}  {version.origin:<9} {version_status(found, key)}")
    for each in found.releases:
        grounds = " ".join(
            filter(None, [each.reason, each.evidence.result.summary if each.evidence else None])
        )
        click.echo(f"{each.time}  {each.action} {found.label(each.version)} by {each.by}. {grounds}".strip())


@command.command()
@_name
@click.argument("old")
@click.argument("new")
def diff(name: str, old: str, new: str) -> None:
    """Show the fields that differ between the versions OLD and NEW."""
    found = versions.read_history(current(), name)
    for each in diff_rubrics(*(versions.version_of(found, side).rubric for side in (old, new))):
        click.echo(f"{each.field}\n  - {each.old or '(not set)'}\n  + {each.new or '(not set)'}")


@command.command()
@options.input_file
@_author
def add(file: Path, by: str) -> None:
    """Store a TOML file as a candidate for the rubric that it names."""
    version = versions.save(current(), load_rubric(file), by, "uploaded")
    found = versions.read_history(current(), version.rubric.name)
    click.echo(f"{found.name} {found.label(version.id)}: {version_status(found, version.id)}")


@command.command()
@_name
@_batch
@click.option("--reword", is_flag=True, help="Have a model reword criteria and pick worked examples.")
@_critic
@_author
@_yes
@_json
def improve(
    name: str, batch: str, reword: bool, critic: str | None, by: str, yes: bool, as_json: bool
) -> None:
    """Propose a candidate from people's decisions, and replay it. Nothing is released."""
    workspace = current()
    trial = Trial(name, batch, critic or ("model" if reword else trials.default_critic(workspace, batch)))
    _confirm_cost(
        "The proposal", trials.estimate_proposal(workspace, trial, "reword" if reword else "refit"), yes
    )
    version = trials.propose(workspace, trial, "reword" if reword else "refit", by, _make_progress_printer())
    found = versions.read_history(workspace, name)
    in_use = versions.version_of(found)
    if version == in_use:
        click.echo("null" if as_json else "No change is proposed: nothing agrees with these labels better.")
        return
    click.echo(f"Proposed {name} {found.label(version.id)}. {version.note or ''}", err=True)
    for each in diff_rubrics(in_use.rubric, version.rubric):
        click.echo(f"  {each.field}: {(each.new or '(not set)')[:200]}", err=True)
    _run_replay(trial, version.id, by, yes, as_json)


@command.command()
@_name
@click.argument("version")
@_batch
@_critic
@_author
@_yes
@_json
def replay(
    name: str, version: str, batch: str, critic: str | None, by: str, yes: bool, as_json: bool
) -> None:
    """Try a version against the one in use, on the held-out labels."""
    found = versions.read_history(current(), name)
    if not critic and needs_a_model(*(versions.version_of(found, each).rubric for each in (None, version))):
        raise RedraftError(
            f"Only a model reads the questions, examples or panel that {version} changes. "
            "Give --critic model, or name another critic to try the rest."
        )
    _run_replay(
        Trial(name, batch, critic or trials.default_critic(current(), batch)), version, by, yes, as_json
    )


@command.command()
@_name
@click.argument("version")
@_releaser
@_reason
def release(name: str, version: str, by: str, reason: str) -> None:
    """Put a version in use. It takes --reason unless a replay recommends it."""
    versions.release(current(), name, version, by, reason)
    click.echo(f"In use: {versions.read_history(current(), name).in_use}.")


@command.command("roll-back")
@_name
@click.argument("version", required=False)
@_releaser
@_reason
def roll_back(name: str, version: str | None, by: str, reason: str) -> None:
    """Go back to an earlier version. The default is the one before."""
    versions.roll_back(current(), name, version, by, reason)
    click.echo(f"In use: {versions.read_history(current(), name).in_use}.")


def _run_replay(trial: Trial, version: str, by: str, yes: bool, as_json: bool) -> None:
    _confirm_cost("The replay", trials.estimate_replay(current(), trial, version), yes)
    result = trials.replay(current(), trial, version, by, _make_progress_printer())
    click.echo(result.model_dump_json() if as_json else _format_replay(result))


def _format_replay(result: Replay) -> str:
    rows = [("", "In use", "Candidate"), *figure_rows(result.result)]
    table = [f"{name:<32}{old:<24}{new}" for name, old, new in rows]
    return "\n".join([result.result.summary, describe_replay(result), "", *table])


def _confirm_cost(what: str, estimate: CostEstimate, yes: bool) -> None:
    """Print what paid model calls would cost, and raise unless the user accepts it."""
    if not estimate.calls:
        return
    click.echo(f"{what} takes {estimate}", err=True)
    if not (yes or (sys.stdin.isatty() and click.confirm("Go on?", err=True))):
        raise RedraftError(f"{what} was not started. Add --yes to pay for it.")


def _make_progress_printer() -> ProgressCallback:
    due = 0.0

    def report(step: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + 5
            click.echo(f"{step}: {done:,} of {total:,}", err=True)

    return report

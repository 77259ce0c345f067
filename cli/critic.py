"""Defines `redraft critic`, which measures several critics on one set of labels."""

import json
import sys
from pathlib import Path
from typing import get_args

import click

from cli import import_options, options
from cli.output import open_output
from redraft.analysis.critic.mistakes import describe_cost, describe_gain
from redraft.analysis.slices import SMALL
from redraft.errors import RedraftError
from redraft.exchange.documents.read import read_document
from redraft.exchange.importing.reader import Options
from redraft.records.job import CriticKind, Progress
from redraft.records.versions import PairedAgreement
from redraft.records.wording import format_count, shorten
from redraft.tuning.holdout import Case
from redraft.tuning.version_diff import diff_prompts
from redraft.tuning.wording import describe_improvement
from services.analysis import critic as figures
from services.analysis import slices as slicing
from services.critics import adding, improving, mistakes, registry, running
from services.workspace import batch_named, current

_name = click.option(
    "--name", required=True, help="What to call this critic. Each version needs its own name."
)
_prompt = click.option(
    "--prompt",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A text file with your prompt, which may use {task}, {sources}, {context} and {draft}.",
)
_yes = click.option("--yes", is_flag=True, help="At a terminal, do not ask before spending.")


@click.group("critic")
def command() -> None:
    """Add critics to a batch, see where they go wrong, compare them and improve a prompt."""


@command.command("add", cls=import_options.MultiMapCommand)
@options.input_file
@options.batch
@_name
@import_options.add_mapping_flags
def add(file: Path, batch: str, name: str, read_as: Options) -> None:
    """Store another critic's verdicts.

    Each row of FILE has the `id` of a run, and a `verdict` or a `score`. It may have a `critique`, and a
    `round`; without one it is about the final draft.
    """
    with file.open("rb") as opened:
        click.echo(adding.add_file(current(), batch, name, opened, file.name, read_as.mapping))


@command.command("run")
@options.batch
@_name
@_prompt
@click.option("--rubric", help="A rubric's name, NAME@VERSION, or a TOML file.")
@click.option(
    "--critic",
    "judged_by",
    type=click.Choice(get_args(CriticKind)),
    help="What applies the rubric. The default is a model, or else the checks.",
)
@click.option("--model", help="The model for your prompt. The default is the critic's, from Settings.")
@click.option("--only-labelled", is_flag=True, help="Leave out the final drafts that nobody has labelled.")
@_yes
def run(
    batch: str,
    name: str,
    prompt: Path | None,
    rubric: str | None,
    judged_by: str | None,
    model: str | None,
    only_labelled: bool,
    yes: bool,
) -> None:
    """Have your prompt, a rubric or the checks judge the final and the labelled drafts.

    With neither --prompt nor --rubric, the critic of that name judges the drafts that it has not yet.
    """
    workspace = current()
    critic = registry.added_critics(batch_named(workspace, batch)).get(name)
    if prompt and not rubric:
        critic = running.from_prompt(workspace, batch, name, _read_prompt(prompt), model)
    elif rubric and not prompt:
        critic = running.from_rubric(workspace, name, rubric, judged_by)
    elif prompt or critic is None or critic.kind == "file":
        raise RedraftError("Give either --prompt FILE or --rubric NAME.")
    count, cost = running.estimate(workspace, batch, critic, only_labelled)
    _agree_to(f"{format_count(count, 'draft')} to judge. {cost}", yes or not cost.calls)
    running.start(workspace, batch, critic, only_labelled)
    click.echo(_wait(batch).note)


def _read_prompt(path: Path) -> str:
    with path.open("rb") as file:
        return read_document(file, "prompt.txt", "draft").text


def _agree_to(budget: str, is_agreed: bool) -> None:
    click.echo(budget, err=True)
    if not is_agreed and sys.stdin.isatty():
        click.confirm("Go on?", default=True, abort=True, err=True)


def _wait(batch: str) -> Progress:
    workspace = current()
    while not running.wait(workspace, batch, 5):
        now = running.progress(workspace, batch)
        click.echo(f"{now.step}: {now.done:,} of {now.total:,}", err=True)
    if (ended := running.progress(workspace, batch)).error:
        raise RedraftError(ended.error)
    return ended


@command.command("list")
@options.batch
def list_(batch: str) -> None:
    """Name the batch's critics, each with how far it can be trusted."""
    ranked = figures.rank_critics(current(), batch)
    for trust in sorted(ranked, key=lambda each: each.critic.added):
        marked = " Its labels include model-labelled ones." * bool(trust.model_labelled)
        click.echo(f"{trust.critic.critic or registry.UNNAMED}\n  {trust.title}. {trust.sentence}{marked}")
    if not ranked:
        click.echo(f'No critic has judged "{batch}".', err=True)


@command.command("compare")
@click.argument("a")
@click.argument("b")
@options.batch
@click.option("--drafts", is_flag=True, help="List the drafts that B fixed and broke, with both reasonings.")
@options.as_json
def compare(a: str, b: str, batch: str, drafts: bool, as_json: bool) -> None:
    """Compare the critics A and B on the same labelled drafts."""
    found = mistakes.compare(current(), batch, a, b)
    paired = found.result.paired or PairedAgreement()
    if as_json:
        gain = paired.gain.model_dump() if paired.gain else dict.fromkeys(("value", "low", "high"))
        data = paired.model_dump() | {"gain": {"estimate": gain.pop("value")} | gain}
        for side, (tokens, cost) in zip("ab", found.costs, strict=True):
            data[side] |= {"tokens": tokens, "cost": cost.amount, "currency": cost.currency}
        click.echo(json.dumps(data | {"model_labelled": found.model_labelled}))
        return
    click.echo("\n".join(describe_gain(found.result, a, b)))
    for name, own, used in zip(found.names, (paired.a, paired.b), found.costs, strict=True):
        kappa = "undefined" if own.kappa is None else f"{own.kappa:.3f}"
        click.echo(f"  {name}: kappa {kappa}; {describe_cost(used)}")
    if found.model_labelled:
        click.echo(f"{found.model_labelled:,} of the drafts are model-labelled.")
    for title, pairs in (("Fixed", found.fixed), ("Broken", found.broken)) if drafts else ():
        for old, new in pairs:
            click.echo(
                f"\n{title}: {_describe(old)}\n  {a}: {shorten(old.reasoning)}\n "
                f" {b}: {shorten(new.reasoning)}"
            )


def _describe(case: Case) -> str:
    return (
        f"{shorten(case.run)}, round {case.round}. Reviewers say "
        f"{case.human}.\n  Draft: {shorten(case.draft)}"
    )


@command.command("mistakes")
@click.argument("name", required=False)
@options.batch
def list_mistakes(name: str | None, batch: str) -> None:
    """List a critic's misses and false alarms, and count them by tag."""
    found = mistakes.find_mistakes(current(), batch, name)
    click.echo(" ".join(filter(None, (found.sentence, found.tag_sentence))))
    for tag in found.tags:
        click.echo(
            f"  {shorten(tag.name)}: {format_count(tag.drafts, 'draft')}; "
            f"missed {tag.missed:,} of {tag.failed:,} that failed"
        )
    for case in found.wrong:
        said = {"Critic": case.reasoning, "Notes": " / ".join(case.notes), "Tags": ", ".join(case.tags)}
        kind = (
            "Missed" if case.human == "fail" else "False alarm"
        ) + " (model-labelled)" * case.is_model_labelled
        click.echo(
            f"\n{kind}: {_describe(case)}"
            + "".join(f"\n  {key}: {shorten(each)}" for key, each in said.items() if each)
        )


@command.command("slices")
@click.argument("name", required=False)
@options.batch
@click.option("--by", "field", required=True, help="An imported field, or `week`.")
def slices(name: str | None, batch: str, field: str) -> None:
    """Show a critic's pass rate and agreement for each value of a field."""
    workspace = current()
    if field not in (fields := slicing.get_fields(workspace, batch)):
        raise RedraftError(
            f'No field "{field}" tells these runs apart. Choose from: {", ".join(fields) or "none"}.'
        )
    name = registry.require_critic(batch_named(workspace, batch), name)
    critic = next(
        (
            each.critic
            for each in figures.rank_critics(workspace, batch)
            if (each.critic.critic or registry.UNNAMED) == name
        ),
        None,
    )
    found, more = slicing.get_slices(workspace, batch, field, critic)
    for each in found:
        rates = (("passes", each.passed), ("agrees with reviewers on", each.agreement))
        click.echo(f"{shorten(each.value)}: {format_count(each.runs, 'run')}")
        for what, rate in rates:
            click.echo(
                f"  The critic {what} {rate.percent} ({rate.detail})"
                + ", too few to go by" * (rate.n < SMALL)
            )
    if by_model := sum(each.model_labelled for each in found):
        click.echo(f"{by_model:,} of the labelled drafts are model-labelled.")
    if more:
        click.echo(f"Not shown: {format_count(more, 'other value')}.")


@command.command("improve")
@click.argument("name")
@options.batch
@_prompt
@click.option(
    "--attempts",
    type=click.IntRange(1, improving.MAX_ATTEMPTS),
    default=improving.DEFAULT_ATTEMPTS,
    show_default=True,
    help="How many prompts may be tried.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="A file for the new prompt.",
)
@_yes
def improve(
    name: str, batch: str, prompt: Path | None, attempts: int, output: Path | None, yes: bool
) -> None:
    """Propose a better prompt for the critic NAME, and test it on held-out labels.

    --prompt is needed only for a critic that was not run here.
    """
    workspace = current()
    plan = improving.plan(workspace, batch, name, _read_prompt(prompt) if prompt else None, attempts)
    _agree_to(str(plan), yes)
    improving.start(workspace, plan)
    ended = _wait(batch)
    critic = registry.added_critics(batch_named(workspace, batch)).get(ended.result or "")
    if not (critic and critic.improvement and critic.prompt):
        click.echo(ended.note)
        return
    click.echo("\n".join(describe_improvement(critic.name, critic.improvement)))
    click.echo(
        f"\n{diff_prompts(critic.improvement.base_prompt, critic.prompt)}\n\nThe "
        f"whole prompt:\n\n{critic.prompt}"
    )
    if output:
        with open_output(output) as file:
            file.write(critic.prompt.encode())

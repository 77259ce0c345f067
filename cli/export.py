"""Defines `redraft export`, whose subcommands write runs, decisions, training data or final texts."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, get_args

import click

from cli import options
from cli.output import open_output
from redraft.exchange.exporting.decisions import DecisionRow, json_lines
from redraft.exchange.exporting.spreadsheet import MAX_CELL, is_too_long_for_cell
from redraft.records import Question
from redraft.records.wording import format_count
from services import workspace
from services.exporting import exports, final_texts, training

_FORMATS = ("jsonl", "csv", "xlsx")
_output = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path),
    help="The file to write. The default is standard output.",
)
_conversational = click.option(
    "--conversational", is_flag=True, help="Write lists of messages, with the conversation before each reply."
)


@click.group("export")
def command() -> None:
    """Write out runs, decisions, training data or final texts."""


@command.command()
@options.one_batch
@_output
def runs(batch: str | None, output: Path | None) -> None:
    """Runs with all their history, in the run format."""
    _print_count(_write(exports.export_runs(workspace.current(), batch), output), "run", exports.NO_RUNS)


@command.command()
@options.one_batch
@_output
@click.option(
    "--format",
    "format_",
    type=click.Choice(_FORMATS),
    help="The kind of file. The default is the one that --output ends in, else jsonl.",
)
@click.option(
    "--question",
    type=click.Choice([each for each in get_args(Question) if each != "edit"]),
    help="Only answers to this question. With verdict, each draft has one row for each reviewer.",
)
def decisions(batch: str | None, output: Path | None, format_: str | None, question: Question | None) -> None:
    """One row for each decision in force."""
    opened, tally = workspace.current(), Counter[str]()
    ending = output.suffix.lower()[1:] if output else None
    format_ = format_ or (ending if ending in _FORMATS else "jsonl")

    def count_rows(rows: Iterable[DecisionRow]) -> Iterator[DecisionRow]:
        for row in rows:
            tally["rows"] += 1
            tally["cut"] += format_ != "jsonl" and any(map(is_too_long_for_cell, row.cells().values()))
            yield row

    rows = count_rows(exports.decision_rows(opened, batch, question))
    if format_ == "xlsx":
        with open_output(output, binary="decisions.xlsx") as file:
            exports.write_decision_workbook(opened, rows, file)
    else:
        kind: Literal["csv", "jsonl"] = "csv" if format_ == "csv" else "jsonl"
        # Excel reads a CSV as UTF-8 only after a byte order mark, which a script's pipe would trip on.
        mark = "\ufeff" if kind == "csv" and output not in (None, Path("-")) else ""
        _write(exports.decision_lines(rows, kind), output, mark)
    none = f"No decision on the question {question} is in force." if question else "No decision is in force."
    why = f"{none} Review some drafts on the desk: `redraft serve`."
    _print_count(tally["rows"], "decision", why if opened.batch_names() else exports.NO_RUNS)
    if tally["cut"]:
        click.echo(
            f"Cut short in {format_count(tally['cut'], 'row')}, since a spreadsheet's cell holds "
            f"{MAX_CELL:,} characters. `--format jsonl` has the whole text.",
            err=True,
        )


@command.command()
@options.one_batch
@_output
@_conversational
def pairs(batch: str | None, output: Path | None, conversational: bool) -> None:
    """Preference pairs, from people's choices."""
    _export_training("pairs", "pair", batch, output, conversational)


@command.command()
@options.one_batch
@_output
@_conversational
def labels(batch: str | None, output: Path | None, conversational: bool) -> None:
    """Binary labels, from people's choices."""
    _export_training("labels", "label", batch, output, conversational)


@command.command("test-set")
@options.one_batch
@_output
@click.option(
    "--include-majority",
    is_flag=True,
    help="Add drafts that nobody adjudicated, with the majority's verdict.",
)
def test_set(batch: str | None, output: Path | None, include_majority: bool) -> None:
    """Adjudicated drafts, to score another critic on."""
    _export_training("majority_test_set" if include_majority else "test_set", "draft", batch, output)


@command.command()
@options.one_batch
@_output
@click.option(
    "--include-undecided",
    is_flag=True,
    help="Add the loop's final draft of each undecided run, marked as not approved.",
)
def final(batch: str | None, output: Path | None, include_undecided: bool) -> None:
    """A zip of the approved texts: clean and tracked .docx, .txt, any Markdown or code, and an index."""
    with open_output(output, binary="final.zip") as file:
        count = final_texts.export_final(workspace.current(), batch, include_undecided, file)
    click.echo(f"Exported {count}", err=True)
    for warning in count.warnings:
        click.echo(warning, err=True)
    if count.left_out["undecided"]:
        click.echo("--include-undecided adds the undecided ones, marked as not approved.", err=True)


def _export_training(
    kind: training.TrainingKind,
    noun: str,
    batch: str | None,
    output: Path | None,
    conversational: bool = False,
) -> None:
    opened, tally = workspace.current(), Counter[str]()

    def lines() -> Iterator[str]:
        for row in training.training_rows(opened, batch, kind, conversational):
            tally["unprompted"] += row.get("prompt") in ("", [])
            yield from json_lines([row])

    count = _write(lines(), output)
    _print_count(count, noun, "" if count else training.explain_no_rows(opened, batch, kind))
    if not count and kind == "test_set" and training.has_rows(opened, batch, "majority_test_set"):
        click.echo("--include-majority adds the drafts that have reviewers' verdicts.", err=True)
    if unprompted := tally["unprompted"]:
        click.echo(f"The prompt is empty in {unprompted:,}, whose runs have no task or source.", err=True)


def _write(lines: Iterable[str], output: Path | None, mark: str = "") -> int:
    """Write the lines and return their number. `mark` is a byte order mark to put first."""
    count = 0
    if output is None:
        for line in lines:
            sys.stdout.write(line)
            count += 1
        return count
    with open_output(output) as file:
        file.write(mark.encode())
        for line in lines:
            file.write(line.encode())
            count += 1
    return count


def _print_count(count: int, noun: str, why_none: str) -> None:
    click.echo(
        f"Exported {format_count(count, noun)}." if count else f"The export is empty. {why_none}", err=True
    )

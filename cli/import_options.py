"""Defines the flags that say how to read FILE, which every command that takes rows shares."""

import functools
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Any, get_args

import click

from redraft.errors import RedraftError
from redraft.exchange.importing.mapping import FIELDS, ChatReading, from_flags
from redraft.exchange.importing.reader import Options
from redraft.exchange.importing.rejects import Rejects
from redraft.records.wording import format_count
from services import workspace
from services.importing import mappings

_MAPPING_FLAGS = (
    click.option(
        "--map",
        "pairs",
        multiple=True,
        metavar="FIELD=COLUMN ...",
        help=f"The column, or dotted path, that holds a field: {', '.join(FIELDS)}.",
    ),
    click.option(
        "--verdict",
        "words",
        multiple=True,
        metavar="WORD=VERDICT",
        help="What a word of the file's means, as in true=fail or meh=unknown.",
    ),
    click.option(
        "--scale",
        "scales",
        multiple=True,
        metavar="[NAME=]WORST-BEST",
        help="The range of bare scores, as in 1-5 or 0-100, or of one score, as in fluency=1-5.",
    ),
    click.option(
        "--chat",
        type=click.Choice(get_args(ChatReading)),
        help="Judge a transcript's last reply or each reply, or read the replies as revisions of one text. "
        "The default is the first or the last, whichever it looks like.",
    ),
    click.option("--rows", metavar="PATH", help="The dotted path to the list of rows in a JSON file."),
    click.option("--sheet", help="The sheet of a workbook. The default is the one with the clearest header."),
    click.option(
        "--encoding",
        metavar="NAME",
        help="The encoding of text files, as in windows-1252. The default is to detect it.",
    ),
)
_FILE_FLAGS = (
    click.option(
        "--with",
        "--scores",
        "companion",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        help="A second file that goes with FILE: an export's scores, or a batch's requests.",
    ),
    click.option("--mapping", metavar="NAME", help="Start from a saved mapping."),
    click.option("--save-mapping", metavar="NAME", help="Save the mapping, once it has worked."),
    click.option("--skip-bad", is_flag=True, help="Take the good rows, and write the others to a file."),
    click.option(
        "--rejects",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Where --skip-bad writes. The default is a new file beside FILE.",
    ),
)


class MultiMapCommand(click.Command):
    """A command whose --map takes several pairs at once, which click's own options cannot."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        expanded: list[str] = []
        for each in args:
            if (
                expanded[-2:-1] == ["--map"]
                and "=" in each
                and not each.startswith("-")
                and not Path(each).exists()
            ):
                expanded.append("--map")
            expanded.append(each)
        return super().parse_args(ctx, expanded)


def add_import_flags(
    command: Callable[..., None], flags: Sequence[Any] = (*_MAPPING_FLAGS, *_FILE_FLAGS)
) -> Callable[..., None]:
    """Add the import flags to a command, which receives them together as `read_as`."""

    @functools.wraps(command)
    def run(file: Path, **given: Any) -> None:
        mapping = from_flags(
            *(given.pop(name) for name in ("pairs", "words", "scales", "sheet", "encoding", "chat", "rows"))
        )
        base, save_as, companion, skip_bad, rejects = (
            given.pop(name, None) for name in ("mapping", "save_mapping", "companion", "skip_bad", "rejects")
        )
        if base:
            mapping = mappings.mapping_named(workspace.current(), base).changed(mapping)
        if save_as is not None:
            mappings.validate_mapping_name(save_as)
        if rejects and (not skip_bad or rejects.resolve() == file.resolve()):
            raise RedraftError("--rejects goes with --skip-bad, and names another file than FILE.")
        options = Options(mapping, on_progress=_Progress(), on_note=_print_note)
        if skip_bad:
            options.on_rejects = lambda rejected: _write_rejects(rejected, file, rejects)
        with ExitStack() as opened:
            if companion:
                options.companion = opened.enter_context(companion.open("rb")), companion.name
            command(file, read_as=options, **given)
        if save_as:
            mappings.save(workspace.current(), save_as, mapping)
            _print_note(f'Saved the mapping "{save_as}".')

    for flag in reversed(flags):
        run = flag(run)
    return run


def add_mapping_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Add only the flags that say what a file's columns and values mean."""
    return add_import_flags(command, _MAPPING_FLAGS)


def _print_note(message: str) -> None:
    click.echo(message, err=True)


class _Progress:
    """A progress callback that prints to standard error, once a file has taken over a second."""

    def __init__(self) -> None:
        self._due, self._shown = time.monotonic() + 1, False

    def __call__(self, done: float, doing: str) -> None:
        storing, terminal = doing.startswith("Storing"), sys.stderr.isatty()
        if time.monotonic() >= self._due or (storing and self._shown):
            self._due, self._shown = time.monotonic() + (0.2 if terminal else 5), True
            line = doing if storing else f"{doing} ({done:.0%})"
            click.echo(f"{line:<40}\r" if terminal else line, err=True, nl=not terminal)


def _write_rejects(rejected: Rejects, file: Path, chosen: Path | None) -> None:
    """Write the rejected rows to `chosen`, or else to a new file beside `file`.

    An earlier file of rejects may be half corrected, so the default name never replaces one.
    """
    first = file.with_name(rejected.name)
    names = (first.with_stem(f"{first.stem}-{number}") if number > 1 else first for number in count(1))
    path = chosen or next(name for name in names if not name.exists())
    try:
        path.write_bytes(rejected.content)
    except OSError as error:
        raise RedraftError(
            f"Nothing was stored: the rejects cannot go to {path} ({error.strerror}). Use --rejects PATH."
        ) from None
    _print_note(f"Left out {format_count(rejected.rows, 'row')}, now in {path} with the reasons.")

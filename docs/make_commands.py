"""Writes the command reference from the commands' own help. Run it with `python -m docs.make_commands`."""

import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from cli.main import redraft

PAGE = Path(__file__).with_name("commands.md")
MARK = "<!-- The rest is written by `python -m docs.make_commands`, from the help in cli/. -->\n"


def walk(context: click.Context | None = None) -> Iterator[click.Context]:
    """`redraft` and every command under it, in the order of `--help`."""
    context = context or click.Context(redraft, info_name="redraft")
    yield context
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if command := group.get_command(context, name):
                yield from walk(click.Context(command, context, name))


def flags(command: click.Command) -> list[click.Option]:
    return [each for each in command.params if isinstance(each, click.Option) and not each.hidden]


def _row(flag: click.Option, context: click.Context) -> str:
    spelling, notes = ", ".join([*flag.opts, *flag.secondary_opts]), [flag.help or ""]
    if isinstance(flag.type, click.Choice):
        spelling += " CHOICE"
        notes.append(f"One of {', '.join(f'`{each}`' for each in flag.type.choices)}.")
    elif isinstance(flag.type, click.IntRange):
        spelling += " N"
        notes.append(f"From {flag.type.min}{f' to {flag.type.max}' if flag.type.max else ''}.")
    elif not flag.is_flag:
        spelling += f" {flag.make_metavar(context)}"
    if default := flag.get_help_extra(context).get("default"):
        notes.append(f"The default is `{default}`.")
    if flag.required:
        notes.append("Required.")
    return f"| `{spelling}` | {' '.join(notes)} |"


def _paragraphs(command: click.Command) -> list[str]:
    return [" ".join(each.split()) for each in inspect.cleandoc(command.help or "").split("\n\n")]


def _section(context: click.Context) -> Iterator[str]:
    command, path = context.command, context.command_path
    yield f"{'#' * len(path.split())} {path}"
    yield from _paragraphs(command)
    if isinstance(command, click.Group):
        return
    yield f"```\n{path} {' '.join(command.collect_usage_pieces(context))}\n```"
    if rows := [_row(each, context) for each in flags(command)]:
        yield "\n".join(["| Flag | Meaning |", "| --- | --- |", *rows])


def _contents(contexts: list[click.Context]) -> str:
    rows = (
        f"| [`{each.info_name}`](#redraft-{each.info_name}) | {_paragraphs(each.command)[0]} |"
        for each in contexts
        if each.parent is each.find_root()
    )
    return "\n".join(["| Command | Does |", "| --- | --- |", *rows])


def page() -> str:
    """The page's opening as it stands, then the reference."""
    _, *contexts = walk()
    opening = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    blocks = [_contents(contexts), *(block for each in contexts for block in _section(each))]
    return opening + MARK + "\n" + "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")

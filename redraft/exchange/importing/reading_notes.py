"""Says how a file was read, so that nothing is guessed silently."""

from collections.abc import Iterable
from difflib import get_close_matches

from redraft.exchange.importing.column_layout import match_columns
from redraft.exchange.importing.column_names import MAYBE_VERDICT
from redraft.exchange.importing.mapping import FIELDS, Mapping, slug
from redraft.exchange.importing.shapes import RunAssembler


def join_names(names: Iterable[str], most: int = 30) -> str:
    every = [name[:60] for name in names]
    return ", ".join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def reading_notes(shapes: RunAssembler, mapping: Mapping) -> list[str]:
    notes = ["Read as a Langfuse export, with a run for each trace."] if shapes.is_langfuse else []
    guessed = [
        f"{field} from {join_names(columns, 6)}"
        for field in FIELDS
        if (columns := shapes.used.get(field)) and field not in mapping.columns
        if shapes.is_langfuse or any(slug(column) not in (field, f"{field}s") for column in columns)
    ]
    if guessed:
        notes.append(f"Took {'; '.join(guessed)}.")
    notes += [
        f"The {field} could be {' or '.join(each)}. Map one to use it."
        for field, each in shapes.unclear.items()
    ]
    if shapes.kept_aside:
        notes.append(f"Kept in meta: {join_names(shapes.kept_aside, 12)}.")
    maybe = [column for column in shapes.kept_aside if MAYBE_VERDICT.fullmatch(slug(column))]
    if maybe and "verdict" not in shapes.used and "verdict" not in mapping.columns:
        notes.append(f"No verdicts were read. If {maybe[0]} holds them, map verdict to it.")
    return notes + shapes.langfuse.notes


def describe_missing_columns(shapes: RunAssembler, mapping: Mapping, fields: Iterable[str]) -> list[str]:
    """Return a sentence for each mapped column that no row has."""
    columns, sentences = list(shapes.columns), []
    for field in fields if columns else ():
        for wanted in mapping.columns.get(field, ()):
            if not match_columns(wanted, columns):
                close = "".join(f' Is it "{each}"?' for each in get_close_matches(wanted, columns, 1))
                sentences.append(f'It has no column "{wanted}" to take the {field} from.{close}')
    return sentences

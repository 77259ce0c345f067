"""Says how a file was read, so that nothing is guessed silently."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from redraft.exchange.importing.columns.column_layout import match_columns
from redraft.exchange.importing.columns.column_names import MAYBE_VERDICT
from redraft.exchange.importing.mapping import FIELDS, slug
from redraft.exchange.importing.other_tools.base import Format
from redraft.exchange.importing.reader_state import Reading
from redraft.records.wording import format_count

_ALWAYS_NAMED = ("batch", "critic")
"""The fields whose use would surprise someone who had a column of that name for another purpose."""


def join_names(names: Iterable[str], most: int = 30) -> str:
    every = [name[:60] for name in names]
    return ", ".join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def reading_notes(reading: Reading, formats: Sequence[Format]) -> list[str]:
    mapping, scores = reading.mapping, reading.scores
    notes = [f"Read as {each.title}." for each in formats] + reading.transcripts.notes
    guessed = [
        f"{field} from {join_names(columns, 6)}"
        for field in FIELDS
        if (columns := reading.used.get(field)) and field not in mapping.columns
        if formats
        or field in _ALWAYS_NAMED
        or any(slug(each) not in (field, f"{field}s") for each in columns)
    ]
    if guessed:
        notes.append(f"Took {'; '.join(guessed)}.")
    if scores.criteria:
        notes.append(f"Criteria: {join_names(map(scores.describe, scores.criteria), 12)}.")
    if reading.also_used:
        notes.append(f"Also read, as the run format's own fields: {join_names(reading.also_used, 12)}.")
    notes += [
        f"The {field} could be {' or '.join(each)}. Map one to use it."
        for field, each in reading.unclear.items()
    ]
    if kept := [each for each in reading.kept_aside if each not in scores.names and slug(each) != "scores"]:
        notes.append(f"Kept in meta: {join_names(kept, 12)}.")
    maybe = [column for column in kept if MAYBE_VERDICT.fullmatch(slug(column))]
    if maybe and "verdict" not in reading.used and "verdict" not in mapping.columns:
        notes.append(f"No verdicts were read. If {maybe[0]} holds them, map verdict to it.")
    for (noun, why), count in reading.left_out.items():
        names = join_names(reading.left_out_names[noun, why])
        more = ", ..." * (count > len(reading.left_out_names[noun, why]))
        notes.append(f"Left out {format_count(count, noun)} {why}: {names}{more}.")
    if reading.repeats:
        notes.append(f"Merged {format_count(reading.repeats, 'row')} with an earlier one that says the same.")
    return [*notes, *scores.notes, *reading.notes]


def describe_missing_columns(reading: Reading, fields: Iterable[str]) -> list[str]:
    """Return a sentence for each mapped column that no row has."""
    columns, sentences = list(reading.columns), []
    for field in fields if columns else ():
        for wanted in reading.mapping.columns.get(field, ()):
            if not match_columns(wanted, columns):
                close = "".join(f' Is it "{each}"?' for each in get_close_matches(wanted, columns, 1))
                sentences.append(f'It has no column "{wanted}" to take the {field} from.{close}')
    return sentences

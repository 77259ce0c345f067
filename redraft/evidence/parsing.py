"""Reads a draft or a source, be it prose, Markdown, a table or JSON, as plain sentences."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from redraft.evidence.json_fields import Field, read_fields, spell_key
from redraft.evidence.language import identify_language
from redraft.evidence.markup import MarkupLine, find_markup
from redraft.evidence.position_map import Edit, RewrittenText
from redraft.text.sentences import LIST_MARKER, paragraph_spans, split_paragraph
from redraft.text.words import Span

Kind = Literal["prose", "heading", "row", "field", "code"]

_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_LABEL = re.compile(r"[^:：.!?\n]{1,80}(?::\s|：)")
_PIECE = re.compile(r"(?s:.{1,900}(?:\s|$)|.{900})")
_WRAPPERS = frozenset({"attributes", "properties", "data", "info", "details", "fields", "features"})
_NAMING_KEYS = ("name", "title")
_PROSE_WORDS = 8
_LONGEST_LABEL = 80


class Sentence(NamedTuple):
    """A sentence, a heading, a table's row or a record's field. Its places count in `ParsedText.text`."""

    start: int
    end: int
    text: str
    kind: Kind
    language: str
    body: int
    """Where its text resumes after "Label: ", or else its start."""
    lead: str = ""
    """The line that leads into its list, or the name of its record."""
    columns: tuple[str, ...] = ()
    field: Field | None = None


class ParsedText:
    """A draft or a source as plain text and sentences, with a map back to the original."""

    def __init__(self, original: str) -> None:
        self.original = original
        self.fields = read_fields(original)
        self._unpacked = RewrittenText(original, _unpack(original, self.fields))
        edits, blocks = find_markup(self._unpacked.text)
        self._plain = RewrittenText(self._unpacked.text, edits)
        self.text = self._plain.text
        """The words alone: without marks, link addresses or JSON's punctuation."""
        self.language = identify_language(self.text)
        self.sentences = list(self._split(blocks))

    def origin(self, span: Span) -> Span:
        """Return where a stretch of `text` is in the original."""
        return self._unpacked.origin(self._plain.origin(span))

    def place_of(self, sentence: Sentence) -> Span:
        """Return where a sentence is in the original. A field takes its key along."""
        start, end = self.origin(sentence[:2])
        if sentence.field and sentence.kind == "field":
            return sentence.field.start, max(end, sentence.field.end)
        return start, end

    def _split(self, blocks: Sequence[MarkupLine]) -> Iterator[Sentence]:
        block_starts, field_ends = [each.start for each in blocks], [each.end for each in self.fields]
        names, lead = _find_record_names(self.fields), ""
        for start, end in paragraph_spans(self.text):
            at = self._plain.origin((start, start + 1))[0]
            block = blocks[bisect_right(block_starts, at) - 1] if blocks else None
            block = block if block and block.start <= at < block.end else None
            kind: Kind = block.kind if block else "prose"
            field = None
            if self.fields:
                position = bisect_right(field_ends, self.origin((end - 1, end))[1] - 2)
                field = self.fields[min(position, len(self.fields) - 1)]
                kind = kind if _is_prose(field) else "field"
                field = (
                    self.fields[bisect_right(field_ends, self.origin((start, start + 1))[1] - 2)]
                    if kind == "field"
                    else field
                )
            marker = LIST_MARKER.match(self.text, start, end) if kind == "prose" else None
            spans = split_paragraph(self.text, start, end) if kind == "prose" else [(start, end)]
            own_lead = names.get(field.owner, "") if field else lead if marker else ""
            for first, last in spans:
                first = marker.end() if marker and first == start and marker.end() < last else first
                yield from self._make_sentences(
                    (first, last), kind, own_lead, block.columns if block else (), field
                )
            last_line = self.text[spans[-1][0] : end]
            if kind == "heading" or last_line.endswith((":", "：")):
                lead = last_line[-_LONGEST_LABEL:]
            elif not marker:
                lead = ""

    def _make_sentences(
        self, span: Span, kind: Kind, lead: str, columns: tuple[str, ...], field: Field | None
    ) -> Iterator[Sentence]:
        """Yield the sentence, in pieces if it is very long, so that the work on one never grows."""
        for piece in _PIECE.finditer(self.text, *span):
            text, start = piece[0].rstrip().replace("\n", " "), piece.start()
            label = _LABEL.match(text) if start == span[0] and kind != "row" else None
            body = start + (label.end() if label else 0)
            if text:
                yield Sentence(
                    start,
                    start + len(text),
                    text,
                    kind,
                    identify_language(text, self.language),
                    body,
                    lead,
                    columns,
                    field,
                )


@lru_cache(maxsize=32)
def parse_text(text: str) -> ParsedText:
    """Return the text as a `ParsedText`. Every round of a run asks about the same sources."""
    return ParsedText(text)


def _is_prose(field: Field) -> bool:
    return isinstance(field.value, str) and (
        len(field.value.split(None, _PROSE_WORDS)) > _PROSE_WORDS
        or bool(re.search("[。\n]|[.!?]$", field.value))
    )


def _unpack(text: str, fields: Sequence[Field]) -> Iterator[Edit]:
    """Yield the edits that make each field a line, "Key: value", and a field's prose a paragraph."""
    at, previous = 0, None
    for field in fields:
        quote = int(isinstance(field.value, str))
        if (
            previous
            and field.start == field.value_start
            and (previous.keys, previous.owner) == (field.keys, field.owner)
        ):
            opening = "\n\n" if _is_prose(field) or _is_prose(previous) else ", "
            yield at, field.value_start + quote, opening
        else:
            yield at, field.start, "\n\n"
            yield field.start, field.value_start + quote, _make_label(field)
        for escape in _ESCAPE.finditer(text, field.value_start, field.end) if quote else ():
            yield *escape.span(), json.loads(f'"{escape[0]}"').encode(errors="replace").decode()
        at, previous = field.end - quote, field
    if fields:
        yield at, len(text), ""


def _make_label(field: Field) -> str:
    """Return the field's key and the one around it, in words."""
    *outer, own = [spell_key(key)[:40] for key in field.keys[-2:]] or [""]
    said = set(own.casefold().split()) | _WRAPPERS
    words = [word for key in outer for word in key.split()[:3] if word.casefold() not in said]
    return f"{' '.join([*words, own])}:" + ("\n\n" if _is_prose(field) else " ") if own else ""


def _find_record_names(fields: Sequence[Field]) -> dict[int, str]:
    """Return what each object is called, by where it starts: its name, or else its first short text."""
    names: dict[int, str] = {}
    for field in sorted(fields, key=lambda each: not each.keys or each.keys[-1].lower() not in _NAMING_KEYS):
        if isinstance(field.value, str) and any(map(str.isalpha, field.value)) and not _is_prose(field):
            names.setdefault(field.owner, field.value[:_LONGEST_LABEL])
    return names

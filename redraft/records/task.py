"""A task, with its sources and constraints.

This is all that a writer, critic or reviser is told: it has no labels and no meta.
"""

import json
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self
from weakref import WeakValueDictionary

from pydantic import Field, StringConstraints, ValidationInfo, field_validator

from redraft.records.base import MAX_SOURCES, Offset, Record
from redraft.records.layout import TextFormat

Term = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
MAX_TERMS = 500
MAX_MESSAGES = 5_000
MAX_SCHEMA = 100_000
_WHOLE_PIECE_FIELDS = (
    "min_words",
    "max_words",
    "max_title_characters",
    "required_terms",
    "required_sections",
    "json_schema",
)


class Source(Record):
    text: str
    id: str | None = None
    places: tuple[tuple[Offset, str], ...] = ()
    """Where each of its pages, sheets or headings starts, in order, with its name."""

    def describe_place(self, offset: int) -> str:
        """Return the source's name and the page, sheet or heading at the offset, as far as they are known."""
        place = next((name for start, name in reversed(self.places) if start <= offset), None)
        return ", ".join(filter(None, (self.id, place)))


_interned_sources: WeakValueDictionary[tuple[object, ...], Source] = WeakValueDictionary()
"""The sources in memory, so that hundreds of tasks with one long source hold one copy of it."""


class Message(Record):
    """A turn before the judged reply. A tool's call has `arguments`, and its result the role `tool`."""

    role: Literal["system", "user", "assistant", "tool"]
    content: str = ""
    name: str | None = None
    """The tool's name."""
    arguments: Any = None
    failed: bool = False
    """Whether the log marks this result as an error."""

    def __hash__(self) -> int:
        """Hash some of the fields, since the checks cache by task and a dict has no hash."""
        return hash((self.role, self.content))

    @field_validator("content", mode="before")
    @classmethod
    def _none_as_empty(cls, content: object) -> object:
        return "" if content is None else content

    @property
    def arguments_text(self) -> str:
        given = self.arguments
        return (
            given
            if isinstance(given, str)
            else ""
            if given is None
            else json.dumps(given, ensure_ascii=False)
        )


class Constraints(Record):
    min_words: int | None = Field(default=None, ge=0)
    max_words: int | None = Field(default=None, ge=1)
    max_sentence_words: int | None = Field(default=None, ge=1)
    max_title_characters: int | None = Field(default=None, ge=1)
    required_terms: tuple[Term, ...] = Field(default=(), max_length=MAX_TERMS)
    banned_terms: tuple[Term, ...] = Field(default=(), max_length=MAX_TERMS)
    terminology: dict[Term, Term] = Field(default={}, max_length=MAX_TERMS)
    """The house term for each term to avoid."""
    required_sections: tuple[Term, ...] = Field(default=(), max_length=MAX_TERMS)
    json_schema: dict[str, Any] | None = None
    must_cite: bool = False
    ban_chatter: bool = False
    ban_repetition: bool = False
    part: bool = False
    """Whether the draft is one part of a longer piece, and so spared what is asked of the whole."""

    def __hash__(self) -> int:
        """Hash some of the fields, since the checks cache by task and a dict has no hash."""
        return hash((self.min_words, self.max_words, self.required_terms, self.banned_terms))

    @field_validator("json_schema", mode="before")
    @classmethod
    def _parse_schema(cls, schema: object) -> object:
        """Parse and check the schema. It may be given as JSON text, since TOML has no null."""
        if schema is None:
            return None
        # Imported here, since it takes a tenth of a second and few tasks have a schema.
        from jsonschema import Draft202012Validator, SchemaError, validators

        try:
            text = schema if isinstance(schema, str) else json.dumps(schema)
            read = json.loads(text)
            if len(text) > MAX_SCHEMA or not isinstance(read, dict):
                raise ValueError(f"give a JSON object of at most {MAX_SCHEMA:,} characters")
            validators.validator_for(read, default=Draft202012Validator).check_schema(read)
            if outside := next((each for each in _find_references(read) if not each.startswith("#")), None):
                raise ValueError(f"{outside} is outside the schema, and is never fetched; copy it into $defs")
        except json.JSONDecodeError as error:
            raise ValueError(f"it is not JSON ({error}); correct it") from None
        except SchemaError as error:
            raise ValueError(
                f"it is not a JSON Schema ({error.json_path}: {error.message}); correct it"
            ) from None
        except (RecursionError, TypeError, AttributeError):
            raise ValueError("it is not a JSON Schema, or is nested too deeply; correct it") from None
        return read

    def for_a_part(self) -> Self:
        """Return the constraints without those that apply only to a whole piece."""
        return self.model_validate({k: v for k, v in self if k not in _WHOLE_PIECE_FIELDS} | {"part": True})

    def under(self, house: "Constraints") -> Self:
        """Return these with a rubric's added. Lists join, and otherwise the task's own setting wins."""
        merged: dict[str, Any] = {}
        has_limits = self.min_words is not None or self.max_words is not None
        for name, theirs in house.for_a_part() if self.part else house:
            mine = getattr(self, name)
            if isinstance(theirs, tuple):
                merged[name] = tuple(dict.fromkeys(theirs + mine))
            elif name == "terminology":
                merged[name] = theirs | mine
            elif (mine is None or mine is False) and not (has_limits and name in ("min_words", "max_words")):
                merged[name] = theirs
        return self.model_copy(update=merged)


class Task(Record):
    prompt: str | None = None
    context: tuple[Message, ...] = ()
    """The conversation up to the draft, where the draft is a reply."""
    sources: tuple[Source, ...] = Field(default=(), validate_default=True)
    """What the draft may rely on. The results of the context's tools are always among them."""
    constraints: Constraints = Constraints()
    high_stakes: bool = False
    format: TextFormat | None = None
    """What the drafts are written in. With None, Markdown is recognised by its marks."""

    @field_validator("context")
    @classmethod
    def _check_length(cls, context: tuple[Message, ...]) -> tuple[Message, ...]:
        length = sum(len(each.content) + len(each.arguments_text) for each in context)
        if length > MAX_SOURCES or len(context) > MAX_MESSAGES:
            raise ValueError(
                f"a run may have {MAX_MESSAGES:,} messages of {MAX_SOURCES:,} characters in all; split it"
            )
        return context

    @property
    def told(self) -> str | None:
        """All that the writer was told in words: the prompt, and the system's and the user's turns."""
        if not self.context:
            return self.prompt
        said = (each.content for each in self.context if each.role in ("system", "user"))
        return "\n\n".join(dict.fromkeys(filter(None, (*said, self.prompt))))

    @field_validator("sources")
    @classmethod
    def _check_and_intern(cls, sources: tuple[Source, ...], info: ValidationInfo) -> tuple[Source, ...]:
        if context := info.data.get("context"):
            known = {each.text for each in sources}
            results = {
                each.content: each.name for each in context if each.role == "tool" and each.content.strip()
            }
            sources += tuple(
                Source(text=text, id=name or None) for text, name in results.items() if text not in known
            )
        if sum(len(source.text) for source in sources) > MAX_SOURCES:
            raise ValueError(f"a run may have {MAX_SOURCES:,} characters of sources; shorten or split them")
        return tuple(
            _interned_sources.setdefault((each.id, each.text, each.places), each) for each in sources
        )

    def is_same_as(self, other: Self) -> bool:
        """Return whether the tasks agree, but for a format, context, names or places that only one states."""
        unstated = {"format": None, "context": (), "sources": ()}
        pairs: list[tuple[object, object]] = [(self.format, other.format), (self.context, other.context)]
        pairs += [(one.id, two.id) for one, two in zip(self.sources, other.sources, strict=False)]
        return (
            self.model_copy(update=unstated) == other.model_copy(update=unstated)
            and [each.text for each in self.sources] == [each.text for each in other.sources]
            and all(one == two or not (one and two) for one, two in pairs)
        )

    def under(self, house: Constraints) -> Self:
        """Return the task with a rubric's constraints added to its own."""
        return self.model_copy(update={"constraints": self.constraints.under(house)})


def _find_references(schema: object) -> Iterator[str]:
    for key, value in schema.items() if isinstance(schema, dict) else ():
        if key in ("$ref", "$dynamicRef") and isinstance(value, str):
            yield value
        for inner in value if isinstance(value, list) else [value]:
            yield from _find_references(inner)

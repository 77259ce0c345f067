"""What to write. This is all that a writer, critic or reviser is told: it has no labels and no meta."""

from pydantic import Field, field_validator

from redraft.records.base import MAX_SOURCES, Record


class Source(Record):
    text: str
    id: str | None = None


class Constraints(Record):
    min_words: int | None = Field(default=None, ge=0)
    max_words: int | None = Field(default=None, ge=1)


class Task(Record):
    prompt: str | None = None
    sources: tuple[Source, ...] = ()
    constraints: Constraints = Constraints()
    high_stakes: bool = False

    @field_validator("sources")
    @classmethod
    def _within_limit(cls, sources: tuple[Source, ...]) -> tuple[Source, ...]:
        if sum(len(source.text) for source in sources) > MAX_SOURCES:
            raise ValueError(f"a run may have {MAX_SOURCES:,} characters of sources; shorten or split them")
        return sources

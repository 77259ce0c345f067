"""The team's names for its kinds of failure."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, Field

from redraft.records.base import Record

MAX_TAG = 60
MAX_GUIDANCE = 300
MAX_TAGS = 200

TagName = Annotated[
    str,
    BeforeValidator(lambda name: " ".join(name.split()) if isinstance(name, str) else name),
    Field(min_length=1, max_length=MAX_TAG),
]


class Tags(Record):
    """The workspace's tags. A stored decision never changes, so a new name is applied as it is read."""

    guidance: dict[str, str] = Field(default_factory=dict)
    """Each tag's line of guidance, in the order in which the tags were made."""
    renamed: dict[str, str] = Field(default_factory=dict)
    """The present name of each tag that was renamed, or merged into another, by its old one in lower case."""
    from_notes: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """The tags that a person confirmed for a note, by a hash of its decision's batch and id."""

    def resolve(self, names: Iterable[str]) -> tuple[str, ...]:
        """Return the names as they are now, each once. Letter case makes no other tag."""
        known = {name.casefold(): name for name in self.guidance} | self.renamed
        return tuple(dict.fromkeys(known.get(name.casefold(), name) for name in names))


class ProposedTag(NamedTuple):
    name: str
    guidance: str
    notes: dict[str, str]
    """The notes that it covers, by their keys in `Tags.from_notes`."""

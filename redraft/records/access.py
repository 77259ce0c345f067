"""What may be shown of those who have access."""

from redraft.records.base import Record


class Token(Record):
    """An API token, without its secret."""

    name: str
    created: str

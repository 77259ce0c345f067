"""The state of the workspace's webhook, as Settings shows it."""

from redraft.records.base import Record


class Delivery(Record):
    time: str
    error: str | None = None


class WebhookState(Record):
    url: str
    waiting: int
    """How many decisions have not been delivered."""
    last: Delivery | None = None
    next_try: str | None = None

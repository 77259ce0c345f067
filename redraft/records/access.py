"""The people and API tokens that have access, without their secrets."""

from datetime import UTC, datetime
from typing import Literal

from redraft.records.base import Record
from redraft.records.wording import format_count

TeamRole = Literal["viewer", "reviewer", "admin"]
ROLES: dict[TeamRole, str] = {
    "viewer": "reads and downloads everything, and changes nothing",
    "reviewer": "also decides, labels, sends back and starts runs",
    "admin": "also manages models, rubrics, imports, deletion, experiments, labelling plans and the team",
}
"""What each role may do. Each may also do all that those before it may."""


class Person(Record):
    name: str
    role: TeamRole


class TeamMember(Person):
    """Someone on the team, without their secrets."""

    link_until: datetime | None
    """The time at which their unused link expires, if they have one."""
    browsers: int
    """The number of browsers that they are signed in on."""

    @property
    def state(self) -> str:
        signed_in = self.browsers and f"signed in on {format_count(self.browsers, 'browser')}"
        waiting = self.link_until and f"has a link until {self.link_until:%Y-%m-%d %H:%M} UTC"
        return ", and ".join(each for each in (signed_in, waiting) if each) or "needs a new link"


class Token(Record):
    """An API token, without its secret."""

    name: str
    created: str
    expires: datetime | None = None

    @property
    def expired(self) -> bool:
        return self.expires is not None and self.expires <= datetime.now(UTC)

    @property
    def term(self) -> str:
        """Its expiry, in words."""
        if self.expires is None:
            return "never expires"
        return f"{'expired' if self.expired else 'expires'} {self.expires:%Y-%m-%d %H:%M} UTC"

"""The status of automatic release in one batch."""

from typing import NamedTuple

from redraft.records.wording import format_count


class ReleaseStatus(NamedTuple):
    """The number of runs that the critic released, can release and may not, with the reason why not."""

    released: int
    ready: int
    """Passes from before the critic was trusted, which can now go."""
    withheld: int
    reason: str | None

    @property
    def sentence(self) -> str:
        parts = [f"The critic released {format_count(self.released, 'run')} without a person."] * bool(
            self.released
        )
        if self.ready:
            parts.append(
                f"The critic is now trusted, and can release {format_count(self.ready, 'waiting run')}."
            )
        if self.withheld:
            parts.append(
                f"Automatic release is withheld from {format_count(self.withheld, 'run')}: {self.reason}."
            )
        return " ".join(parts) or "Release is automatic, and no run is waiting for it."

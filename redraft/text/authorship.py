"""Says who made each change, when a text has passed through several hands."""

from collections.abc import Sequence

from redraft.text.diff import Change, changes_between


class Authorship:
    """The author of each removal from the first text, and of each addition in the last."""

    def __init__(self, first: str, steps: Sequence[tuple[str, str]]) -> None:
        """Follow the text through the steps, each a later version and who wrote it."""
        versions = [first, *(text for text, _ in steps)]
        made = [(old, *step) for old, step in zip(versions, steps, strict=False) if old != step[0]]
        self._authors = ["", *(author for _, _, author in made)]
        self._removed_at = [0] * len(first)
        self._origins = list(range(len(first)))
        """For each character of the last text: its place in the first, or the negative of its step."""
        for step, (old, new, _) in enumerate(made if len(set(self._authors)) > 2 else (), 1):
            self._follow(changes_between(old, new), step)

    def _follow(self, changes: Sequence[Change], step: int) -> None:
        origins: list[int] = []
        at = 0
        for a, b, c, d in changes:
            origins += self._origins[at:a] + [-step] * (d - c)
            for origin in (each for each in self._origins[a:b] if each >= 0):
                self._removed_at[origin] = step
            at = b
        self._origins = origins + self._origins[at:]

    def of(self, change: Change) -> tuple[str, str]:
        """Return who took out the change's old words, and who put in its new ones."""
        removed = max(self._removed_at[change.old_start : change.old_end], default=0)
        added = max(0, -min(self._origins[change.new_start : change.new_end], default=0))
        return self._authors[removed or added or -1], self._authors[added or removed or -1]

    def is_shared(self, change: Change) -> bool:
        """Return whether more than one author had a hand in the change."""
        added = (-each for each in self._origins[change.new_start : change.new_end] if each < 0)
        steps = {*self._removed_at[change.old_start : change.old_end], *added} - {0}
        return len({self._authors[each] for each in steps}) > 1

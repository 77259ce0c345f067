"""Checks the workspace's format version, and upgrades it before the first write."""

from collections.abc import Callable
from pathlib import Path

from redraft.errors import RedraftError
from storage.files import DamagedFile, SaveFailed, StateFile, WriteLock, make_folder, read_unverified

FORMAT = 2


class FormatVersion:
    """A workspace's format version, as recorded in `workspace.json`."""

    def __init__(self, folder: Path, convert: Callable[[], None]) -> None:
        """Read the version, and raise if it is newer than this Redraft reads.

        `convert` brings the files up to date. It can be repeated, and readers take either format.
        """
        self.file = StateFile(folder / "workspace.json", "empty")
        self._folder = folder
        self._convert = convert
        self._lock = WriteLock(folder / "upgrade.lock")
        self._current = False
        self._refuse_newer()

    def _refuse_newer(self) -> None:
        if self._folder.exists() and not self._folder.is_dir():
            raise RedraftError(f"{self._folder} is a file. Set REDRAFT_HOME to a folder.")
        try:  # Unverified, since a later format may have other checksums.
            found = read_unverified(self.file.path).get(1, {}).get("format", FORMAT)
        except DamagedFile:
            return
        if isinstance(found, int) and found > FORMAT:
            raise RedraftError(
                f"The workspace {self._folder} has format {found}, and this Redraft reads up to {FORMAT}. "
                "It was left untouched. Upgrade Redraft, or set REDRAFT_HOME to another folder."
            )

    def is_current(self) -> bool:
        """Return whether every file has been brought to this version's format."""
        self._current = self._current or self.file.read() == {"format": FORMAT}
        return self._current

    def upgrade(self) -> None:
        """Make the workspace, or bring it to this format. Call it before taking any other lock."""
        if self.is_current():
            return
        try:
            make_folder(self._folder)
        except OSError as error:
            raise SaveFailed(error) from error
        with self._lock.held():
            try:
                if not self.is_current():
                    # First, so that an older Redraft never opens a half-converted workspace.
                    self._mark({"format": FORMAT, "upgrading": True})
                    self._convert()
                    self._mark({"format": FORMAT})
            except DamagedFile as error:
                # Until a salvage, new records are written beside the old ones as they are.
                if error.path != self.file.path:
                    raise

    def _mark(self, content: dict[str, object]) -> None:
        with self.file.editing() as state:
            state.clear()
            state.update(content)

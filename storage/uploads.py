"""Keeps the Word files that a batch's drafts came in, each under its hash."""

import hashlib
from collections.abc import Callable, Collection
from pathlib import Path

from storage.files import make_folder, sync_folder, write_atomically


class Uploads:
    """A folder of files that never change. Whoever adds or removes one holds the runs' lock."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, sha256: str) -> Path:
        return self.folder / f"{sha256}.docx"

    def read(self, sha256: str) -> bytes | None:
        """Return the file, or None if it is missing or has been altered."""
        try:
            data = self.path(sha256).read_bytes()
        except OSError:
            return None
        return data if hashlib.sha256(data).hexdigest() == sha256 else None

    def add(self, data: bytes) -> None:
        if self.read(name := hashlib.sha256(data).hexdigest()) is None:
            make_folder(self.folder)
            write_atomically(self.path(name), data)

    def sweep(self, find_needed: Callable[[], Collection[str]]) -> None:
        """Remove the files that no run needs."""
        if paths := list(self.folder.glob("*")):
            needed = set(map(self.path, find_needed()))
            for path in (each for each in paths if each not in needed):
                path.unlink(missing_ok=True)
            sync_folder(self.folder)

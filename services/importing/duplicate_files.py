"""Refuses a file that a batch already holds under another mapping, which would store its rows twice."""

import hashlib
from typing import BinaryIO

from redraft.errors import RedraftError
from redraft.records import content_id
from services.workspace import Batch
from storage.files import StateFile

_MOST_REMEMBERED = 200


def fingerprint(file: BinaryIO, *part: str | None) -> str:
    """Return a hash of the file's bytes, and of the sheet or list in it that is read."""
    file.seek(0)
    digest = hashlib.sha256()
    while chunk := file.read(1 << 20):
        digest.update(chunk)
    return content_id(digest.hexdigest(), part)


def _imported_files(batch: Batch) -> StateFile:
    """Return the file that has, for each import's fingerprint, a hash of the id of its first run."""
    return StateFile(batch.folder / "imported.json", "afresh")


def refuse_if_read_otherwise(batch: Batch, file: str, name: str, ids: set[str]) -> None:
    """Raise if the file's first run is stored under an id that this reading of it does not give."""
    first = _imported_files(batch).read().get(file)
    if first and any(content_id(each) == first for each in batch.runs.keys() - ids):
        raise RedraftError(
            f'Nothing was stored: "{batch.name}" already holds {name}, read with another mapping, and would '
            "get its rows twice. Delete that batch first, or import into another."
        )


def remember(batch: Batch, file: str, first_id: str) -> None:
    with _imported_files(batch).editing() as state:
        state[file] = content_id(first_id)
        for key in list(state)[:-_MOST_REMEMBERED]:
            del state[key]

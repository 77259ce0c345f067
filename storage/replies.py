"""Keeps an unfinished run's model replies, so that a resume does not pay for them again."""

from pathlib import Path

from redraft.records import content_id
from storage.files import (
    DamagedFile,
    Doc,
    SaveFailed,
    is_damaged,
    make_folder,
    read_docs,
    save_damaged_copy,
    write_docs,
)


class ReplyFile:
    """One unfinished run's model replies. A file each, so that no run waits for another's write.

    Only the holder of the job lock uses it.
    """

    def __init__(self, folder: Path, run_id: str) -> None:
        self._path = folder / "replies" / f"{content_id(run_id)}.json"
        self._damaged = False

    def read(self) -> list[Doc]:
        try:
            return [dict(doc) for doc in read_docs(self._path).values()]
        except DamagedFile:  # The calls are made again.
            self._damaged = True
            return []

    def write(self, docs: list[Doc]) -> None:
        try:
            make_folder(self._path.parent)
            if self._damaged and is_damaged(self._path):
                save_damaged_copy(self._path)
            write_docs(self._path, dict(enumerate(docs, 1)))
        except OSError as error:
            raise SaveFailed(error) from error

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)

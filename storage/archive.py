"""Writes and reads a workspace as one zip file, with a checksum for each member."""

import hashlib
import re
import shutil
import stat
import zipfile
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import IO, Literal

from redraft.errors import RedraftError
from redraft.records import Record
from storage.batch import Batch
from storage.files import SaveFailed, make_folder, sync_file, sync_folder
from storage.json_codec import decode, encode
from storage.workspace import Workspace

MANIFEST = "redraft-backup.json"
_MAX_MANIFEST_BYTES = 64 * 1024 * 1024
_FILE_NAME = r"[\w-]+\.(json|count|docx|damaged-\w+)"
_MEMBER = re.compile(rf"([\w-]+/){{0,4}}{_FILE_NAME}", re.ASCII)

ArchiveMember = tuple[Path, bytes]


class Manifest(Record):
    backup: Literal[1]
    sha256: dict[str, str]


class BadBackup(RedraftError):
    def __init__(self, path: Path, fault: str) -> None:
        super().__init__(f"{path} is not a sound Redraft backup: {fault}. Use another backup.")


def _list_files(folder: Path, pattern: str = "**/*") -> list[Path]:
    """List the files to back up.

    That leaves out locks, half-written files, keys, and reservations, which would have expired.
    """
    found = (each for each in sorted(folder.glob(pattern)) if re.fullmatch(_FILE_NAME, each.name, re.ASCII))
    return [each for each in found if each.name != "reservations.json"]


def _read_files(paths: Iterable[Path]) -> Iterator[ArchiveMember]:
    for path in paths:
        with suppress(FileNotFoundError):  # A finished run's replies are removed.
            yield path, path.read_bytes()


def _batch_members(batch: Batch) -> Iterator[ArchiveMember]:
    with ExitStack() as stack:
        with suppress(SaveFailed):  # A read-only folder cannot be locked, and has no writers.
            stack.enter_context(batch.block_writers())
        # Only a table's newest file can still change, so writers wait for no more than these.
        newest = [table.path(each) for table in reversed(batch.tables) for each in table.segments()[-1:]]
        changing = dict(_read_files([*newest, *_list_files(batch.folder, "*")]))
        stable = [each for each in _list_files(batch.folder, "*/**/*") if each not in changing]
    yield from changing.items()
    yield from _read_files(stable)


def _workspace_members(workspace: Workspace) -> Iterator[ArchiveMember]:
    """Yield each file to back up. Whatever points at something else is read before it."""
    folder = workspace.folder
    yield from _read_files(
        [
            *_list_files(folder, "*"),
            *_list_files(folder / "experiments"),
            *_list_files(folder / "rubric-jobs"),
        ]
    )
    yield from _read_files(_list_files(workspace.catalogue.table.folder))
    for batch in workspace.catalogued():
        yield from _batch_members(batch) if batch.folder.is_dir() else ()
    yield from _read_files(_list_files(workspace.rubrics.table.folder))


def write(workspace: Workspace, file: IO[bytes]) -> None:
    sums: dict[str, str] = {}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for path, content in _workspace_members(workspace):
            name = path.relative_to(workspace.folder).as_posix()
            archive.writestr(name, content)
            sums[name] = hashlib.sha256(content).hexdigest()
        archive.writestr(MANIFEST, encode(Manifest(backup=1, sha256=sums).plain()))
    file.flush()
    sync_file(file.fileno())


class Archive:
    """An open backup. Its members' names are checked on opening, and their contents as they are read."""

    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self._path = path
        self._zip = archive
        names = archive.namelist()
        if MANIFEST not in names or archive.getinfo(MANIFEST).file_size > _MAX_MANIFEST_BYTES:
            raise BadBackup(path, "it has no list of its files")
        for each in archive.infolist():
            plain = stat.S_IFMT(each.external_attr >> 16) in (0, stat.S_IFREG)
            if not (plain and _MEMBER.fullmatch(each.filename)):
                raise BadBackup(path, f"its member {each.filename[:200]!r} is not a file of a workspace")
        self._sums = Manifest.model_validate(decode(archive.read(MANIFEST))).sha256
        if sorted(names) != sorted([MANIFEST, *self._sums]):
            raise BadBackup(path, "its files are not those that it lists")
        self._names = sorted(self._sums)

    def names_in(self, folder: str) -> list[str]:
        """Return the names of the members under a folder."""
        start = bisect_left(self._names, f"{folder}/")
        return list(takewhile(lambda name: name.startswith(f"{folder}/"), self._names[start:]))

    def read(self, name: str) -> bytes:
        """Return the member's verified content, or empty bytes if there is no such member."""
        if name not in self._sums:
            return b""
        content = self._zip.read(name)
        if hashlib.sha256(content).hexdigest() != self._sums[name]:
            raise BadBackup(self._path, f"{name} has changed since it was written")
        return content

    def unpack(self, folder: Path, *, durably: bool) -> None:
        needed = sum(each.file_size for each in self._zip.infolist())
        if needed > shutil.disk_usage(folder).free:
            raise RedraftError(f"Unpacking takes {needed / 1e6:,.1f} MB in {folder.parent}. Make room there.")
        for name in self._sums:
            make_folder((folder / name).parent)
            with (folder / name).open("xb") as file:
                file.write(self.read(name))
                if durably:
                    file.flush()
                    sync_file(file.fileno())
        for parent in {(folder / name).parent for name in self._sums} if durably else ():
            sync_folder(parent)


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield Archive(path, archive)
    # The last three are how zipfile and pydantic refuse encryption, a strange method and a bad manifest.
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError) as error:
        raise BadBackup(path, "it is cut short, damaged or of another kind") from error

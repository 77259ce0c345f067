"""Reads a file's bytes as numbered rows. The content decides the format, since files are often misnamed."""

import fnmatch
import gzip
import io
import re
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import IO, BinaryIO, cast

from redraft.errors import RedraftError
from redraft.exchange.encoding import encoding_of, looks_binary
from redraft.exchange.errors import MAX_BYTES, UNPACKS_TOO_LARGE, Unreadable, reject_zip_bomb
from redraft.exchange.importing.file_types.json_rows import read_json_rows
from redraft.exchange.importing.file_types.tables import CellGrid, read_delimited
from redraft.exchange.importing.mapping import Mapping
from redraft.exchange.importing.other_tools import FORMATS
from redraft.exchange.rows import Row

if sys.version_info >= (3, 14):
    import zipfile as zstd_zipfile

    from compression import zstd
else:
    from backports import zstd
    from backports.zstd import zipfile as zstd_zipfile

SUFFIXES = ("jsonl", "ndjson", "json", "csv", "tsv", "tab", "xlsx", "xlsm", "gz", "zip", "parquet", "eval")
_SAMPLE = 1 << 18
_SAVE_AS = "Save it as .xlsx, CSV or JSON Lines, in UTF-8"
_OTHER_KINDS = {
    bytes.fromhex("d0cf11e0a1b11ae1"): "is an old .xls file, or has a password",
    b"%PDF-": "is a PDF, which holds one draft for `redraft run`",
}


class RowFile:
    """A file of rows in any supported format, with notes on how it was read."""

    def __init__(self, file: BinaryIO, name: str, mapping: Mapping) -> None:
        self.name = name
        self.notes: list[str] = []
        self.table: CellGrid | None = None
        self.sheets: list[str] = []
        self._file, self._mapping, self._size = file, mapping, 0

    @property
    def done(self) -> float:
        """The share that has been read."""
        return min(1.0, self._file.tell() / self._size) if self._size else 0.0

    def rows(self) -> Generator[Row]:
        try:
            with _open_unpacked(self._file, self.name) as (self._file, inner):
                yield from self._rows(PurePath(inner).suffix.lower())
        except Unreadable as error:
            raise RedraftError(f"{self.name} {error}.") from None

    def _rows(self, suffix: str) -> Iterator[Row]:
        file = self._file
        self._size = file.seek(0, io.SEEK_END)
        start = _read_sample(file)
        for mark, kind in _OTHER_KINDS.items():
            if start.startswith(mark):
                raise Unreadable(f"{kind}. {_SAVE_AS}")
        if start.startswith(b"PAR1"):
            from redraft.exchange.importing.file_types.parquet import (
                read_parquet,  # pyarrow is slow to import.
            )

            yield from read_parquet(file)
            return
        if start.startswith(b"PK\x03\x04"):
            from redraft.exchange.importing.file_types.excel import (
                open_workbook,  # openpyxl is slow to import.
            )

            with open_workbook(file, self._mapping) as (self.table, sheet, self.sheets):
                if len(self.sheets) > 1:
                    self.notes.append(f'Only the sheet "{sheet}" was read, of {", ".join(self.sheets)}.')
                yield from self.table.rows()
            return
        encoding, guess = encoding_of(file, self._mapping.encoding)
        if guess:
            self.notes.append(f"It {guess}.")
        sample = start.decode(encoding, "replace")
        if looks_binary(sample):
            raise Unreadable(f"is not text. {_SAVE_AS}")
        file.seek(0)
        # A stray byte becomes a surrogate, so that the row that holds it is the one refused.
        errors = "surrogatepass" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"
        text = io.TextIOWrapper(file, encoding=encoding, errors=errors, newline=None)
        try:
            if suffix in (".jsonl", ".ndjson", ".json") or re.match(r'\s*(\[\s*)?\{\s*"', sample):
                yield from read_json_rows(text, sample, suffix == ".json", self._mapping.rows)
            else:
                self.table = read_delimited(text, sample, self._mapping)
                yield from self.table.rows()
        except UnicodeError:
            raise Unreadable(f"is cut short, or is not {encoding} throughout. {_SAVE_AS}") from None
        finally:
            if not file.closed:
                text.detach()


def _read_sample(file: BinaryIO) -> bytes:
    file.seek(0)
    start = file.read(_SAMPLE)
    file.seek(0)
    return start


@contextmanager
def _open_unpacked(file: BinaryIO, name: str) -> Iterator[tuple[BinaryIO, str]]:
    """Yield the file and its name or, if it is compressed, the file inside and that one's name."""
    start = _read_sample(file)
    if not start.startswith((b"\x1f\x8b", b"PK\x03\x04")):
        yield file, name
        return
    with tempfile.SpooledTemporaryFile(16 << 20) as copy:
        try:
            inner = _unpack(file, name, copy)
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError, ValueError):
            raise Unreadable("is damaged, or has a password. Save it again without one") from None
        yield (cast(BinaryIO, copy), inner) if inner else (file, name)


def _unpack(file: BinaryIO, name: str, into: IO[bytes]) -> str | None:
    """Unpack the inner file, and return its name. Return None for a workbook, which is a zip too."""
    if _read_sample(file).startswith(b"\x1f\x8b"):
        with gzip.GzipFile(fileobj=file, mode="rb") as packed:
            while chunk := packed.read(1 << 20):
                if into.tell() + len(chunk) > MAX_BYTES:
                    raise Unreadable(UNPACKS_TOO_LARGE)
                into.write(chunk)
        return name.removesuffix(".gz") or name
    with zipfile.ZipFile(file) as archive:
        for pattern in filter(None, (each.members for each in FORMATS)):
            if (rows := fnmatch.filter(archive.namelist(), pattern)) and len(archive.namelist()) > 1:
                _unpack_as_lines(file, rows, into)
                return "rows.jsonl"
        reject_zip_bomb(archive)
        if "xl/workbook.xml" in archive.namelist():
            return None
        members = [each for each in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", each)]
        if len(members) != 1:
            raise Unreadable(f"is neither an Excel workbook nor a zip of one file. {_SAVE_AS}")
        with archive.open(members[0]) as member:
            while chunk := member.read(1 << 20):
                into.write(chunk)
        return members[0]


def _unpack_as_lines(file: BinaryIO, members: list[str], into: IO[bytes]) -> None:
    """Write each member, a JSON object, as a line. Of two with one name, the later, a retry, counts."""
    with zstd_zipfile.ZipFile(file) as archive:
        methods = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zstd_zipfile.ZIP_ZSTANDARD)
        try:
            reject_zip_bomb(archive, methods)
            for name in dict.fromkeys(members):
                with archive.open(name) as member:
                    while chunk := member.read(1 << 20):
                        into.write(chunk.translate(None, b"\r\n"))
                into.write(b"\n")
        except (zstd_zipfile.BadZipFile, zstd.ZstdError) as error:
            raise zipfile.BadZipFile from error

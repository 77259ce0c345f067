"""Writes many final texts as one zip, with an index."""

import re
import unicodedata
import zipfile
from collections.abc import Iterable
from itertools import count
from typing import IO, NamedTuple, get_args

from redraft.exchange.exporting.final_copy import FileKind, FinalCopy
from redraft.exchange.exporting.spreadsheet import csv_row
from redraft.records import Decision

_COLUMNS = (
    "batch",
    "run",
    "title",
    "status",
    "reviewer",
    "time",
    "waiver",
    "note",
    *get_args(FileKind),
    "warning",
)
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_MOST_BYTES = 80


class ZipEntry(NamedTuple):
    batch: str
    copy: FinalCopy
    approval: Decision | None


def safe_stem(name: str) -> str:
    """Return a file name that every system accepts.

    It has no dot, so no part of it can be taken for another file's extension.
    """
    letters = unicodedata.normalize("NFKC", name)
    kept = "".join(each if unicodedata.category(each)[0] in "LMN" or each == "_" else " " for each in letters)
    stem = "-".join(kept.split()).encode()[:_MOST_BYTES].decode(errors="ignore").strip("-") or "run"
    return f"{stem}_" if _DEVICE.fullmatch(stem) else stem


class _Stems:
    """The file names used in one folder, kept unique even where the file system ignores case."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._numbers: dict[str, count[int]] = {}

    def claim(self, name: str) -> str:
        stem = base = safe_stem(name)
        while (key := stem.upper().casefold()) in self._taken:
            stem = f"{base}-{next(self._numbers.setdefault(base, count(2)))}"
        self._taken.add(key)
        return stem


def write_zip(file: IO[bytes], copies: Iterable[ZipEntry]) -> list[str]:
    """Write the texts with a folder for each batch and an index, and return any warnings about them.

    Texts that nobody approved go in a subfolder, and say so in their names.
    """
    batches, index = _Stems(), [csv_row(_COLUMNS)]
    warnings: list[str] = []
    folders: dict[str, tuple[str, _Stems]] = {}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for batch, copy, approval in copies:
            if batch not in folders:
                folders[batch] = batches.claim(batch), _Stems()
            folder, stems = folders[batch]
            run = copy.editing.run
            stem = stems.claim(copy.name)
            path = f"{folder}/{stem}" if approval else f"{folder}/not-approved/{stem}.not-approved"
            files = {kind: copy.write(kind) for kind in copy.kinds}
            for each in files.values():
                archive.writestr(path + each.ending, each.data)
            names = [path + files[kind].ending if kind in files else None for kind in get_args(FileKind)]
            warning = " ".join(dict.fromkeys(note for each in files.values() for note in each.notes))
            warnings += [f"{path}: {warning}"] * bool(warning)
            decided = (
                ("approved", approval.reviewer, approval.time, approval.waiver, approval.note)
                if approval
                else ("not approved", None, None, None, None)
            )
            title = run.title or copy.text.strip().partition("\n")[0][:100]
            index.append(csv_row((batch, run.id, title, *decided, *names, warning)))
        if warnings:
            archive.writestr("WARNINGS.txt", "\n\n".join(warnings))
        # Excel reads a CSV as UTF-8 only after a byte order mark.
        archive.writestr("index.csv", "".join(index).encode("utf-8-sig"))
    return warnings

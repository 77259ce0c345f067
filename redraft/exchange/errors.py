"""Defines the errors and size limits with which the readers refuse a file."""

import zipfile
from collections.abc import Collection
from typing import Any

MAX_BYTES = 200 * 1024 * 1024
"""The size limit for a file, and for all that it unpacks to."""
UNPACKS_TOO_LARGE = f"unpacks to more than the limit of {MAX_BYTES >> 20} MB. Save its text as a new file"
MAX_NODES = 2_000_000
"""The limit on a document's tags and attributes. As a tree, each takes over a hundred bytes."""


class Unreadable(Exception):
    """A file that cannot be read. The message gives the cause and remedy, and follows the file's name."""


class TooLong(Exception):
    """A text over its limit. It is raised as soon as the limit is passed, so the rest is never read."""


def reject_zip_bomb(
    archive: Any, methods: Collection[int] = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
) -> None:
    """Raise if the archive would unpack past the size limit, or uses an unusual compression.

    zipfile yields no more than the stated sizes, and unpacks the allowed methods a piece at a time.
    """
    if sum(each.file_size for each in archive.infolist()) > MAX_BYTES:
        raise Unreadable(UNPACKS_TOO_LARGE)
    if any(each.compress_type not in methods for each in archive.infolist()):
        raise zipfile.BadZipFile("unusual compression")


def count_nodes(markup: bytes, so_far: int = 0) -> int:
    """Return roughly how many tags and attributes that makes, or raise if they are too many to parse."""
    if (total := so_far + markup.count(b"<") + markup.count(b"=")) > MAX_NODES:
        raise Unreadable(f"has over {MAX_NODES:,} tags and attributes. Split it, or save its text as .txt")
    return total


def read_markup(archive: zipfile.ZipFile, name: str, so_far: int = 0) -> tuple[bytes, int]:
    """Return a member of an archive, and the count of `count_nodes`. It stops once that is too high."""
    chunks = []
    with archive.open(name) as member:
        while chunk := member.read(1 << 20):
            so_far = count_nodes(chunk, so_far)
            chunks.append(chunk)
    return b"".join(chunks), so_far

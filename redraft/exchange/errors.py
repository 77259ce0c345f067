"""How the readers refuse a file."""

import zipfile

MAX_BYTES = 200 * 1024 * 1024
"""For a file, and for all that it unpacks to."""
UNPACKS_TOO_LARGE = f"unpacks to more than the limit of {MAX_BYTES >> 20} MB. Save its text as a new file"


class Unreadable(Exception):
    """The cause and the remedy, worded to follow the file's name."""


class TooLong(Exception):
    """Raised as soon as the text passes its limit, so that the rest is never read."""


def refuse_bomb(archive: zipfile.ZipFile) -> None:
    """zipfile yields no more than the stated sizes, and unpacks these two methods a piece at a time."""
    if sum(each.file_size for each in archive.infolist()) > MAX_BYTES:
        raise Unreadable(UNPACKS_TOO_LARGE)
    if any(
        each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in archive.infolist()
    ):
        raise zipfile.BadZipFile("unusual compression")

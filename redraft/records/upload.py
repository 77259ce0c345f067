"""The file that a run's first draft came from."""

from typing import Literal

from pydantic import Field

from redraft.records.base import Offset, Record
from redraft.records.layout import Layout


class FileComment(Record):
    """A comment that was in a Word file when it came in. Its span counts in the first draft."""

    id: str
    author: str
    text: str
    time: str | None = None
    start: Offset | None = None
    end: Offset | None = None
    thread: str | None = None
    """The id of the comment that it replies to."""
    resolved: bool = False


class Upload(Record):
    """What is needed to give the approved text back in the form in which the draft came."""

    name: str
    sha256: str | None = Field(default=None, pattern=r"^[0-9a-f]{64}$")
    """For a Word file: the hash under which its bytes are kept."""
    layout: Layout | None = None
    """For a Word file: how the first draft looks."""
    comments: tuple[FileComment, ...] = ()
    encoding: str = "utf-8"
    line_end: Literal["\n", "\r\n"] = "\n"
    """What the file has wherever the draft has a line feed."""

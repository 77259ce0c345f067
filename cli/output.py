"""Writes a command's output to a file or to standard output."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click

from redraft.errors import RedraftError


@contextmanager
def open_output(output: Path | None, binary: str | None = None) -> Iterator[IO[bytes]]:
    """Yield a temporary file, and on success copy it to `output` or to standard output.

    For output that a terminal cannot show, `binary` is the file name to suggest instead.
    """
    if binary and output is None and sys.stdout.isatty():
        raise RedraftError(f"This cannot be shown on a terminal. Name a file, as in `-o {binary}`.")
    if output and not output.parent.is_dir():
        raise RedraftError(f"There is no folder {output.parent}. Make it, or name another file.")
    try:
        # Written to a temporary file first, so that a failure leaves an earlier export as it was.
        with tempfile.TemporaryFile() as temporary:
            yield temporary
            temporary.seek(0)
            with click.open_file(output or "-", "wb") as target:
                shutil.copyfileobj(temporary, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise RedraftError(
            f"Could not write {output or 'the export'}: {error.strerror}. Name another file."
        ) from None

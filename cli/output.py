"""Where a command's file goes."""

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
def written(output: Path | None, binary: str | None = None) -> Iterator[IO[bytes]]:
    """To `output`, or to standard output. `binary` suggests a name for what a terminal cannot show."""
    if binary and output is None and sys.stdout.isatty():
        raise RedraftError(f"This cannot be shown on a terminal. Name a file, as in `-o {binary}`.")
    if output and not output.parent.is_dir():
        raise RedraftError(f"There is no folder {output.parent}. Make it, or name another file.")
    try:
        # Made apart, so that a failure leaves an earlier export as it was.
        with tempfile.TemporaryFile() as made:
            yield made
            made.seek(0)
            with click.open_file(output or "-", "wb") as target:
                shutil.copyfileobj(made, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise RedraftError(
            f"Could not write {output or 'the export'}: {error.strerror}. Name another file."
        ) from None

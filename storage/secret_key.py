"""Keeps a random key in a file that only its owner can read."""

import os
import secrets
import tempfile
from pathlib import Path

from redraft.errors import RedraftError
from storage.files import WriteLock, sync_file

_BYTES = 32


def private_key(path: Path) -> str:
    """Return the key in the file, creating it on first use."""
    try:
        if not path.exists():
            _make(path)
        if path.stat().st_mode & 0o077:  # As after a copy.
            path.chmod(0o600)
        key = path.read_text(errors="replace").strip()
    except OSError as error:
        raise RedraftError(f"Could not use {path}: {error.strerror}. Run Redraft as its owner.") from None
    if len(key) < 2 * _BYTES:
        raise RedraftError(f"{path} is damaged. Delete it, and send everyone a new link.")
    return key


def _make(path: Path) -> None:
    with WriteLock(path.with_suffix(".lock")).held():
        if path.exists():
            return
        # Private and whole before it gets its name.
        descriptor, temporary = tempfile.mkstemp(".tmp", dir=path.parent)
        with os.fdopen(descriptor, "w") as file:
            file.write(secrets.token_hex(_BYTES))
            file.flush()
            sync_file(descriptor)
        Path(temporary).replace(path)

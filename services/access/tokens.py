"""Manages the API's bearer tokens. Only a hash is stored, so each secret is shown once."""

import hashlib
import hmac
import secrets
from datetime import UTC, datetime, timedelta

from redraft.errors import RedraftError
from redraft.records.access import Token
from services.access.acting import require
from services.workspace import Workspace
from storage.files import Doc

MAX_NAME = 60
MAX_DAYS = 3_650


def create(workspace: Workspace, name: str, days: int | None = None) -> str:
    """Return the secret of a new token, which works for so many days or until it is revoked."""
    require("admin")
    name = name.strip()
    if not name or len(name) > MAX_NAME or not name.isprintable():
        raise RedraftError(f"A token needs a name of 1 to {MAX_NAME} printable characters, such as nightly.")
    # The prefix lets a secret scanner recognise one that has leaked.
    secret = f"redraft_{secrets.token_urlsafe(32)}"
    workspace.create()
    with workspace.tokens.editing() as state:
        stored = state.setdefault("tokens", {})
        if name in stored:
            raise RedraftError(f'There is already a token "{name}". Revoke it, or choose another name.')
        now = datetime.now(UTC).replace(microsecond=0)
        stored[name] = {"sha256": hash_secret(secret), "created": now.isoformat()}
        if days is not None:
            stored[name]["expires"] = (now + timedelta(days)).isoformat()
    return secret


def list_tokens(workspace: Workspace) -> list[Token]:
    require("admin")
    return [_to_token(name, each) for name, each in _read_tokens(workspace).items()]


def revoke(workspace: Workspace, name: str) -> None:
    require("admin")
    if (name := name.strip()) not in (stored := _read_tokens(workspace)):
        names = ", ".join(f'"{each}"' for each in stored)
        remedy = f"Choose one of {names}." if names else "There are none to revoke."
        raise RedraftError(f'There is no token "{name}". {remedy}')
    with workspace.tokens.editing() as state:
        state["tokens"].pop(name, None)


def find_token(workspace: Workspace, secret: str) -> Token | None:
    """Return the unexpired token that has this secret, or None.

    The file is read each time, so that a revocation by any process takes effect at once.
    """
    given = hash_secret(secret)
    matches = [
        _to_token(name, each)
        for name, each in _read_tokens(workspace).items()
        if hmac.compare_digest(each["sha256"], given)
    ]
    return matches[0] if matches and not matches[0].expired else None


def _to_token(name: str, stored: Doc) -> Token:
    return Token(name=name, created=stored["created"], expires=stored.get("expires"))


def _read_tokens(workspace: Workspace) -> dict[str, Doc]:
    stored: dict[str, Doc] = workspace.tokens.read().get("tokens", {})
    return stored


def hash_secret(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()

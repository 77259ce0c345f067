"""Decides whether a server must ask for sign-in."""

import os

from redraft.errors import RedraftError
from services.access import team
from services.workspace import current

SIGN_IN_VARIABLE = "REDRAFT_SIGN_IN"


def is_loopback(host: str | None) -> bool:
    return host in ("127.0.0.1", "localhost", "::1")


def needs_sign_in(host: str | None) -> bool:
    """Return whether a server on this host needs sign-in. Raise if it does and has no admin."""
    # Any other word counts as yes, so that a slip cannot leave a server open.
    asked = os.environ.get(SIGN_IN_VARIABLE, "").strip().lower() not in ("", "0", "false", "no", "off")
    if is_loopback(host) and not asked:
        return False
    if not team.has_admin(current()):
        why = "Sign-in is on" if asked else f"Serving on {host or 'every address'} needs sign-in"
        raise RedraftError(
            f"{why}, and no admin has been invited. Run `redraft invite NAME --role admin`, then start again."
        )
    return True

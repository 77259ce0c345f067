"""Signs a browser in and out, and says whose it is."""

import secrets
import time

from redraft.errors import RedraftError
from redraft.records.access import Person
from services.access.team import edit_people, has_live_link, read_people
from services.access.tokens import hash_secret
from services.workspace import Workspace
from storage.files import Doc

_DAY = 86_400
SESSION_SECONDS = 30 * _DAY


def sign_in(workspace: Workspace, link: str) -> str:
    """Use up the link, and return the new session's secret."""
    given, session = hash_secret(link.strip().rpartition("#")[2]), secrets.token_urlsafe(32)

    def find_invited(people: dict[str, Doc]) -> Doc:
        for entry in people.values():
            if has_live_link(entry) and secrets.compare_digest(entry["link"]["sha256"], given):
                return entry
        raise RedraftError("This link has been used, has expired or was revoked. Ask an admin for a new one.")

    find_invited(read_people(workspace))  # So that a stranger's guess never takes the lock.
    with edit_people(workspace) as people:
        entry, now = find_invited(people), time.time()
        del entry["link"]
        live = {key: until for key, until in entry["sessions"].items() if until > now}
        entry["sessions"] = live | {hash_secret(session): now + SESSION_SECONDS}
    return session


def find_session_owner(workspace: Workspace, session: str) -> Person | None:
    """Return the person whose live session this is, or None.

    The file is read each time, so that a change by any process takes effect at once.
    """
    key, now = hash_secret(session), time.time()
    for name, entry in read_people(workspace).items():
        if entry["sessions"].get(key, 0) > now:
            return Person(name=name, role=entry["role"])
    return None


def extend_session(workspace: Workspace, session: str) -> None:
    """Give a live session its full term again, writing at most once a day."""
    key, now = hash_secret(session), time.time()

    def is_due(entry: Doc) -> bool:
        return bool(now < entry["sessions"].get(key, 0) < now + SESSION_SECONDS - _DAY)

    if any(map(is_due, read_people(workspace).values())):
        with edit_people(workspace) as people:
            for entry in filter(is_due, people.values()):
                entry["sessions"][key] = now + SESSION_SECONDS


def sign_out(workspace: Workspace, session: str) -> None:
    if find_session_owner(workspace, session):
        with edit_people(workspace) as people:
            for entry in people.values():
                entry["sessions"].pop(hash_secret(session), None)

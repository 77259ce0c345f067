"""Manages the team: invitations, roles and signed-in browsers."""

import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from redraft.errors import RedraftError
from redraft.records.access import Person, TeamMember, TeamRole
from redraft.records.decision import AUTOMATIC
from services.access import acting
from services.access.acting import require
from services.access.tokens import hash_secret
from services.labelling.names import MAX_NAME
from services.workspace import Workspace
from storage.files import Doc, StateFile
from storage.secret_key import private_key

LINK_DAYS = 7
SESSION_SECONDS = 30 * 86_400
_DAY = 86_400


def invite(
    workspace: Workspace, name: str, role: TeamRole | None, address: str, days: int = LINK_DAYS
) -> str:
    """Return a single-use sign-in link, which replaces any that the person had.

    If `role` is None, a member keeps their role and a new person becomes a reviewer.
    """
    require("admin")
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME or not name.isprintable() or name == AUTOMATIC:
        raise RedraftError(f"A person needs a name of their own, of 1 to {MAX_NAME} printable characters.")
    if not re.fullmatch(r"https?://[^\s/?#@]+/?", address):
        raise RedraftError(
            f'"{address}" is not a server\'s address. Give one like https://redraft.example.org.'
        )
    secret = secrets.token_urlsafe(32)
    workspace.create()
    with _edit_people(workspace) as people:
        if alike := next(
            (each for each in people if each != name and each.casefold() == name.casefold()), None
        ):
            raise RedraftError(f'"{alike}" is already on the team. Spell it so, or choose another name.')
        entry = people.setdefault(name, {"role": "reviewer", "sessions": {}})
        if role not in (None, entry["role"]):
            _check_not_self(name)
            entry["role"] = role
        entry["link"] = {"sha256": hash_secret(secret), "until": time.time() + days * _DAY}
    # A fragment is never sent to a server, so it reaches no proxy's log.
    return f"{address.rstrip('/')}/sign-in#{secret}"


def list_members(workspace: Workspace) -> list[TeamMember]:
    require("admin")
    now = time.time()
    return [
        TeamMember(
            name=name,
            role=entry["role"],
            link_until=datetime.fromtimestamp(entry["link"]["until"], UTC) if _has_live_link(entry) else None,
            browsers=sum(until > now for until in entry["sessions"].values()),
        )
        for name, entry in _read_people(workspace).items()
    ]


def change_role(workspace: Workspace, name: str, role: TeamRole) -> None:
    require("admin")
    name = _check_other_member(workspace, name)
    with _edit_people(workspace) as people:
        people.get(name, {})["role"] = role


def revoke(workspace: Workspace, name: str) -> None:
    """Remove the person from the team, ending their link and sessions. Their decisions stay."""
    require("admin")
    name = _check_other_member(workspace, name)
    with _edit_people(workspace) as people:
        people.pop(name, None)


def has_admin(workspace: Workspace) -> bool:
    return any(entry["role"] == "admin" for entry in _read_people(workspace).values())


def role_of(workspace: Workspace, name: str) -> TeamRole | None:
    """Return the person's role, or None if they are not on the team."""
    role: TeamRole | None = _read_people(workspace).get(name.strip(), {}).get("role")
    return role


def signing_key(workspace: Workspace) -> str:
    return private_key(workspace.folder / "session.key")


def sign_in(workspace: Workspace, link: str) -> str:
    """Use up the link, and return the new session's secret."""
    given, session = hash_secret(link.strip().rpartition("#")[2]), secrets.token_urlsafe(32)

    def find_invited(people: dict[str, Doc]) -> Doc:
        for entry in people.values():
            if _has_live_link(entry) and secrets.compare_digest(entry["link"]["sha256"], given):
                return entry
        raise RedraftError("This link has been used, has expired or was revoked. Ask an admin for a new one.")

    find_invited(_read_people(workspace))  # So that a stranger's guess never takes the lock.
    with _edit_people(workspace) as people:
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
    for name, entry in _read_people(workspace).items():
        if entry["sessions"].get(key, 0) > now:
            return Person(name=name, role=entry["role"])
    return None


def extend_session(workspace: Workspace, session: str) -> None:
    """Give a live session its full term again, writing at most once a day."""
    key, now = hash_secret(session), time.time()

    def is_due(entry: Doc) -> bool:
        return bool(now < entry["sessions"].get(key, 0) < now + SESSION_SECONDS - _DAY)

    if any(map(is_due, _read_people(workspace).values())):
        with _edit_people(workspace) as people:
            for entry in filter(is_due, people.values()):
                entry["sessions"][key] = now + SESSION_SECONDS


def sign_out(workspace: Workspace, session: str) -> None:
    if find_session_owner(workspace, session):
        with _edit_people(workspace) as people:
            for entry in people.values():
                entry["sessions"].pop(hash_secret(session), None)


def _has_live_link(entry: Doc) -> bool:
    return "link" in entry and entry["link"]["until"] > time.time()


def _check_other_member(workspace: Workspace, name: str) -> str:
    """Return the stripped name, or raise unless it belongs to a member other than the acting person."""
    if (name := name.strip()) not in _read_people(workspace):
        raise RedraftError(f'"{name}" is not on the team. `redraft invite --list` shows who is.')
    _check_not_self(name)
    return name


def _check_not_self(name: str) -> None:
    if (who := acting.current_person()) and who.name == name:
        raise RedraftError("That could leave the team with no admin. Ask another admin to do it for you.")


def _team_file(workspace: Workspace) -> StateFile:
    return StateFile(workspace.folder / "team.json")


def _read_people(workspace: Workspace) -> dict[str, Doc]:
    people: dict[str, Doc] = _team_file(workspace).read().get("people", {})
    return people


@contextmanager
def _edit_people(workspace: Workspace) -> Iterator[dict[str, Doc]]:
    with _team_file(workspace).editing() as state:
        yield state.setdefault("people", {})

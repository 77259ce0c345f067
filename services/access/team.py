"""Manages the team: its members, their roles and their invitations."""

import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from redraft.errors import RedraftError
from redraft.records.access import TeamMember, TeamRole
from redraft.records.decision import AUTOMATIC
from services.access import acting
from services.access.acting import require
from services.access.tokens import hash_secret
from services.labelling.names import MAX_NAME
from services.workspace import Workspace
from storage.files import Doc, StateFile
from storage.secret_key import private_key

LINK_DAYS = 7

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
    with edit_people(workspace) as people:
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
            link_until=datetime.fromtimestamp(entry["link"]["until"], UTC) if has_live_link(entry) else None,
            browsers=sum(until > now for until in entry["sessions"].values()),
        )
        for name, entry in read_people(workspace).items()
    ]


def change_role(workspace: Workspace, name: str, role: TeamRole) -> None:
    require("admin")
    name = _check_other_member(workspace, name)
    with edit_people(workspace) as people:
        people.get(name, {})["role"] = role


def revoke(workspace: Workspace, name: str) -> None:
    """Remove the person from the team, ending their link and sessions. Their decisions stay."""
    require("admin")
    name = _check_other_member(workspace, name)
    with edit_people(workspace) as people:
        people.pop(name, None)


def has_admin(workspace: Workspace) -> bool:
    return any(entry["role"] == "admin" for entry in read_people(workspace).values())


def role_of(workspace: Workspace, name: str) -> TeamRole | None:
    """Return the person's role, or None if they are not on the team."""
    role: TeamRole | None = read_people(workspace).get(name.strip(), {}).get("role")
    return role


def signing_key(workspace: Workspace) -> str:
    return private_key(workspace.folder / "session.key")


def has_live_link(entry: Doc) -> bool:
    return "link" in entry and entry["link"]["until"] > time.time()


def _check_other_member(workspace: Workspace, name: str) -> str:
    """Return the stripped name, or raise unless it belongs to a member other than the acting person."""
    if (name := name.strip()) not in read_people(workspace):
        raise RedraftError(f'"{name}" is not on the team. `redraft invite --list` shows who is.')
    _check_not_self(name)
    return name


def _check_not_self(name: str) -> None:
    if (who := acting.current_person()) and who.name == name:
        raise RedraftError("That could leave the team with no admin. Ask another admin to do it for you.")


def _team_file(workspace: Workspace) -> StateFile:
    return StateFile(workspace.folder / "team.json")


def read_people(workspace: Workspace) -> dict[str, Doc]:
    people: dict[str, Doc] = _team_file(workspace).read().get("people", {})
    return people


@contextmanager
def edit_people(workspace: Workspace) -> Iterator[dict[str, Doc]]:
    with _team_file(workspace).editing() as state:
        yield state.setdefault("people", {})

"""Checks reviewers' names and tracks changes of name, for when there is no sign-in."""

import getpass
from contextlib import suppress

from redraft.errors import RedraftError
from redraft.records.decision import AUTOMATIC
from services.access import acting
from services.labelling.reservations import release_all
from services.workspace import Workspace
from storage.files import SaveFailed, StateFile

MAX_NAME = 200


def validate_name(name: str) -> str:
    """Return the name with its spacing tidied, or raise if decisions cannot be stored under it."""
    name = " ".join(name.split())
    if not name or len(name) > MAX_NAME or name == AUTOMATIC:
        raise RedraftError(f"Give a name of your own, of 1 to {MAX_NAME} characters.")
    return name


def login_name() -> str:
    """Return the name of whoever runs a command."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "me"


def rename(workspace: Workspace, old: str, new: str, *, same_person: bool) -> None:
    """Release the old name's reservations. With `same_person`, also carry over what they have seen."""
    if acting.current_person():
        raise RedraftError("Your name comes from your invitation. An admin can invite you under another.")
    if old == new or not workspace.exists:
        return
    with suppress(SaveFailed):  # A read-only workspace can be read under any name.
        for batch in workspace.catalogued():
            release_all(batch, old)
        if same_person:
            workspace.create()
            with _names_file(workspace).editing() as state:
                # Both ways, since another of their browsers may still go by the old name.
                aliases = state.setdefault("aliases", {})
                names = sorted({old, new, *aliases.get(old, ()), *aliases.get(new, ())})
                aliases.update(dict.fromkeys(names, names))


def names_of(workspace: Workspace, name: str) -> frozenset[str]:
    """Return the name, and any other that its bearer has gone by."""
    return frozenset([name, *_names_file(workspace).read().get("aliases", {}).get(name, ())])


def _names_file(workspace: Workspace) -> StateFile:
    return StateFile(workspace.folder / "names.json", "afresh")

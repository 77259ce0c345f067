"""Tracks who is acting, and checks their role.

A service that changes something or spends money calls `require`.

Until `enforce_sign_in` is called, as on the command line or with sign-in off, the operator acts and
may do anything.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import ParamSpec, TypeVar

from redraft.errors import RedraftError
from redraft.records.access import ROLES, Person, TeamRole

P = ParamSpec("P")
T = TypeVar("T")
PersonLookup = Callable[[], Person | None]
"""Looks up the acting person. Called each time, so a revocation or new role reaches open connections."""

_finder: ContextVar[PersonLookup | None] = ContextVar("finder", default=None)
_fallback: PersonLookup | None = None


class Forbidden(RedraftError):
    """The error raised when the acting person's role or name does not allow an action."""


class SignedOut(Forbidden):
    def __init__(self) -> None:
        super().__init__("You are signed out. Sign in again with a new link from an admin.")


def enforce_sign_in(fallback: PersonLookup) -> None:
    """Require a signed-in person for every action in this process from now on.

    `fallback` looks that person up on threads that are outside any `acting_as` block.
    """
    global _fallback
    _fallback = fallback


def is_sign_in_enforced() -> bool:
    return _fallback is not None


def current_person() -> Person | None:
    """Return the acting person, or None for the operator. Raise SignedOut if nobody is signed in."""
    if _fallback is None:
        return None
    if (found := (_finder.get() or _fallback)()) is None:
        raise SignedOut
    return found


def require(role: TeamRole, by: str | None = None) -> None:
    """Raise Forbidden unless the acting person has at least `role`.

    `by` is the name that the action will be stored under, which must be their own.
    """
    if (who := current_person()) is None:
        return
    ranks = list(ROLES)
    if ranks.index(who.role) < ranks.index(role):
        needed = "an admin" if role == "admin" else "a reviewer or an admin"
        raise Forbidden(f"This needs {needed}, and you are a {who.role}. An admin can change your role.")
    if by is not None and by.strip() != who.name:
        raise Forbidden(f"You are signed in as {who.name}, so you cannot act as {by}.")


def denial_reason(role: TeamRole) -> str | None:
    """Return why the acting person may not do what needs `role`, or None if they may."""
    try:
        require(role)
    except Forbidden as error:
        return str(error)
    return None


@contextmanager
def acting_as(find: PersonLookup) -> Iterator[None]:
    token = _finder.set(find)
    try:
        yield
    finally:
        _finder.reset(token)


def bind_current_person(work: Callable[P, T]) -> Callable[P, T]:
    """Wrap `work` so that a background thread runs it as the current person, even after they sign out."""
    starter = None
    # This must not raise, since the caller may already hold the lock that `work` releases.
    with suppress(RedraftError):
        starter = current_person()

    def run_as_starter(*args: P.args, **kwargs: P.kwargs) -> T:
        with acting_as(lambda: starter):
            return work(*args, **kwargs)

    return run_as_starter

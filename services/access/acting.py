"""Who is acting, and whether they may. A service that changes something or spends money calls `require`.

Until `guard` is called, as on the command line or with sign-in off, the operator acts and may do anything.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import ParamSpec, TypeVar

from redraft.errors import RedraftError
from redraft.records.access import ROLES, Person, TeamRole

P = ParamSpec("P")
T = TypeVar("T")
Finder = Callable[[], Person | None]
"""Asked each time, so that a revocation or a new role holds on a connection that is already open."""

_finder: ContextVar[Finder | None] = ContextVar("finder", default=None)
_fallback: Finder | None = None


class Forbidden(RedraftError):
    """The acting person may not do this."""


class SignedOut(Forbidden):
    def __init__(self) -> None:
        super().__init__("You are signed out. Sign in again with a new link from an admin.")


def guard(fallback: Finder) -> None:
    """From now on this process has no operator. `fallback` is asked on threads that nobody was named for."""
    global _fallback
    _fallback = fallback


def guarded() -> bool:
    return _fallback is not None


def person() -> Person | None:
    """None is the operator."""
    if _fallback is None:
        return None
    if (found := (_finder.get() or _fallback)()) is None:
        raise SignedOut
    return found


def require(role: TeamRole, by: str | None = None) -> None:
    """`by` is the name that the act will be stored under."""
    if (who := person()) is None:
        return
    ranks = list(ROLES)
    if ranks.index(who.role) < ranks.index(role):
        needed = "an admin" if role == "admin" else "a reviewer or an admin"
        raise Forbidden(f"This needs {needed}, and you are a {who.role}. An admin can change your role.")
    if by is not None and by.strip() != who.name:
        raise Forbidden(f"You are signed in as {who.name}, so you cannot act as {by}.")


def refusal(role: TeamRole) -> str | None:
    """Why the acting person may not do what needs `role`."""
    try:
        require(role)
    except Forbidden as error:
        return str(error)
    return None


@contextmanager
def acting_as(find: Finder) -> Iterator[None]:
    token = _finder.set(find)
    try:
        yield
    finally:
        _finder.reset(token)


def on_behalf(work: Callable[P, T]) -> Callable[P, T]:
    """For a background thread: it acts for whoever starts it, even once they have gone."""
    starter = None
    # This must not raise, since the caller may already hold the lock that `work` releases.
    with suppress(RedraftError):
        starter = person()

    def carried(*args: P.args, **kwargs: P.kwargs) -> T:
        with acting_as(lambda: starter):
            return work(*args, **kwargs)

    return carried

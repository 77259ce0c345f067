"""Makes a secret once, and keeps it on the page until it has been copied."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

_DOUBLE_CLICK = 5
"""The seconds within which a repeated request counts as a double click."""


@dataclass
class SecretIssuer:
    """A session's latest secret, kept so that a double click does not make a second one.

    A second click interrupts the page's first run, which may have made the secret and not yet shown it.
    """

    name: str = ""
    secret: str | None = None
    turn: int = 0
    """Part of the form's key. A form that cleared itself on submitting would send the second click empty."""
    _issued_at: float = 0
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def issue(self, name: str, make: Callable[[], str]) -> None:
        """Make a secret for `name`, unless one was made for it a moment ago."""
        with self._lock:
            again = self.secret and name.strip() == self.name
            if not (again and time.monotonic() < self._issued_at + _DOUBLE_CLICK):
                self.secret, self.name, self._issued_at = make(), name.strip(), time.monotonic()

    def forget(self) -> None:
        self.secret, self.turn = None, self.turn + 1

    def show(self, advice: str, key: str) -> None:
        if self.secret:
            with st.container(border=True, gap="xsmall"):
                st.markdown(advice)
                st.code(self.secret, language=None)
                st.button("I have copied it", key=f"copied_{key}", on_click=self.forget)


def session_issuer(key: str) -> SecretIssuer:
    kept: SecretIssuer = st.session_state.setdefault(f"issuer_{key}", SecretIssuer())
    return kept

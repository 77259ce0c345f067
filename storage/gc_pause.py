"""Keeps Python's cycle collector out of the way while very many long-lived records are made."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY = 50_000


@contextmanager
def pause_gc() -> Iterator[None]:
    """Turn the cycle collector off for the block, and freeze all objects if it made very many.

    Records hold no cycles, so every pass over them is wasted, and later ones would stall requests.
    """
    if not gc.isenabled():  # An outer block, or another thread, will turn it on again.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > _MANY:
            # What is frozen is still freed when its last reference goes.
            gc.freeze()
        gc.enable()

"""Gathers items under keys in a temporary database, so that memory does not grow with the file."""

import pickle
import sqlite3
from collections.abc import Iterator
from typing import Generic, TypeVar

from redraft.errors import RedraftError

T = TypeVar("T")


class Groups(Generic[T]):
    """Items by key. Keys come back in the order in which they were first given."""

    def __init__(self) -> None:
        self._database: sqlite3.Connection | None = None

    def __bool__(self) -> bool:
        return self._database is not None

    def add(self, key: str, item: T) -> None:
        try:
            if self._database is None:
                # With no name, SQLite makes a private file once its cache is full, and removes it on closing.
                self._database = sqlite3.connect("")
                self._database.execute("CREATE TABLE items (key BLOB, item BLOB)")
            row = key.encode(errors="surrogatepass"), pickle.dumps(item)
            self._database.execute("INSERT INTO items VALUES (?, ?)", row)
        except sqlite3.OperationalError as error:
            raise RedraftError(f"Nothing was stored: {error}. Make room in the temporary folder.") from None

    def __iter__(self) -> Iterator[tuple[str, list[T]]]:
        if (database := self._database) is None:
            return
        database.execute("CREATE INDEX IF NOT EXISTS by_key ON items (key)")
        for (key,) in database.execute("SELECT key FROM items GROUP BY key ORDER BY min(rowid)"):
            items = database.execute("SELECT item FROM items WHERE key = ? ORDER BY rowid", (key,))
            yield key.decode(errors="surrogatepass"), [pickle.loads(each) for (each,) in items]

    def close(self) -> None:
        if self._database is not None:
            self._database.close()
        self._database = None

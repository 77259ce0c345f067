"""Caches the entailment model's results, in memory and on disk.

The file holds hashes and numbers, and none of the text.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from redraft.models.local.entailment import Entailment, Pair

_IN_MEMORY = 50_000
_ON_DISK = 1_000_000


class Cache:
    """One model's results, by a hash of the passage and the claim.

    A file that cannot be read or written only costs time, so it is never an error.
    """

    def __init__(self, file: Path, model: str) -> None:
        self._file = file
        self._model = model
        self._memory: dict[bytes, Entailment] = {}

    def get(self, pairs: Sequence[Pair]) -> dict[Pair, Entailment]:
        keys = {pair: self._key(pair) for pair in pairs}
        if missing := [key for key in keys.values() if key not in self._memory]:
            with suppress(sqlite3.Error, OSError), self._open() as table:
                for key in missing:
                    query = "select supports, contradicts from readings where key = ?"
                    if row := table.execute(query, (key,)).fetchone():
                        self._memory[key] = Entailment(*row)
        found = {pair: self._memory[key] for pair, key in keys.items() if key in self._memory}
        if len(self._memory) > _IN_MEMORY:
            self._memory.clear()
        return found

    def put(self, readings: Mapping[Pair, Entailment]) -> None:
        keyed = {self._key(pair): reading for pair, reading in readings.items()}
        self._memory |= keyed
        with suppress(sqlite3.Error, OSError), self._open() as table:
            rows = [(key, *reading) for key, reading in keyed.items()]
            table.executemany("insert or replace into readings values (?, ?, ?)", rows)
            oldest = "(select max(rowid) from readings) - ?"
            table.execute(f"delete from readings where rowid <= {oldest}", (_ON_DISK,))

    def _key(self, pair: Pair) -> bytes:
        return sha256(json.dumps([self._model, *pair]).encode()).digest()[:20]

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._file, timeout=5)) as table, table:
            table.execute("create table if not exists readings (key blob unique, supports, contradicts)")
            yield table

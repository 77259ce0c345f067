"""Converts the files of format 1: records gain checksums, tables gain counts, and long sources are shared.

Each file is replaced whole and each record keeps its address, so a kill at any point loses nothing.
Whatever is damaged stays as it is, for a salvage.
"""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from storage.batch import Batch
from storage.files import DamagedFile, Doc, StateFile
from storage.sources import split_sources
from storage.table import Table

_AT_ONCE = 100


def upgrade_batch(batch: Batch) -> None:
    def share_sources(_: object, text: Doc) -> Doc:
        text, sources = split_sources(text)
        if sources:
            batch.sources.link([(text, sources)], {})
        return text

    with batch.block_writers():
        # Many at a time, since each write to a table costs a sync.
        texts = (split_sources(doc) for _, doc in batch.tables.texts.scan())
        holding = ((text, sources) for text, sources in texts if sources)
        while chunk := list(islice(holding, _AT_ONCE)):
            batch.sources.link(chunk, {})
        batch.tables.texts.rewrite(share_sources)
        for table in batch.tables:
            upgrade_table(table)


def upgrade_table(table: Table) -> None:
    """Add the checksums and counts. The caller holds the table's lock."""
    table.rewrite(lambda _, doc: doc)
    counts = {}
    for segment, count in table.expected().items():
        # A salvage in format 1 left holes, and a count promises that there are none up to it.
        stored = table.read(segment).stored
        counts[segment] = count or next(at for at in range(len(stored) + 1) if at + 1 not in stored)
    table.counts.update(counts)


def upgrade_state_file(path: Path) -> None:
    with suppress(DamagedFile), StateFile(path).editing():
        pass

"""Removes text from a batch's files: that of deleted runs, and that of imports which were cut off.

The caller holds the locks of the runs and of the decisions. Whatever is pointed to goes before what points
to it, so each step can be repeated after a crash.
"""

from collections.abc import Callable, Collection

from storage.batch_tables import Tables
from storage.files import Doc
from storage.segment import ERASED, LOST, cached_segment
from storage.sources import source_references
from storage.table import Table
from storage.uploads import Uploads

RecordFilter = Callable[[Doc], bool]


def erase_runs(tables: Tables, runs: Collection[str]) -> None:
    """Erase the runs' text and decisions, and their sources that no other run has."""

    def belongs_to_runs(doc: Doc) -> bool:
        return doc.get("run") in runs

    def is_text(doc: Doc) -> bool:
        return doc["id"] in runs

    sources = _cited_sources(tables, is_text) - _cited_sources(tables, lambda doc: not is_text(doc))
    decisions = {doc.get("id") for _, doc in tables.decisions.scan() if belongs_to_runs(doc)}
    # While texts are damaged, one that a salvage recovers may need the source.
    _erase(tables.sources, lambda doc: doc["sha256"] in sources and not tables.texts.damaged, ERASED)
    _erase(tables.copies, lambda doc: belongs_to_runs(doc) or doc["decision"] in decisions, ERASED)
    for table, should_erase in (
        (tables.decisions, belongs_to_runs),
        (tables.texts, is_text),
        (tables.runs, belongs_to_runs),
    ):
        _erase(table, should_erase, ERASED)


def erase_uncommitted(tables: Tables, is_uncommitted: RecordFilter) -> int:
    """Erase what imports wrote without committing it, and return how many records that was."""
    # A later run may have found its source already there.
    needed = _cited_sources(tables, lambda doc: not is_uncommitted(doc))

    def is_spare(doc: Doc) -> bool:
        return is_uncommitted(doc) and doc["sha256"] not in needed and not tables.texts.damaged

    others = (tables.copies, tables.decisions, tables.texts, tables.runs)
    return _erase(tables.sources, is_spare, LOST) + sum(_erase(each, is_uncommitted, LOST) for each in others)


def erase_uploads(tables: Tables, uploads: Uploads) -> None:
    """Erase the Word files that no run came in."""

    def find_needed() -> set[str]:
        return {name for _, doc in tables.texts.scan() if (name := doc.get("upload", {}).get("sha256"))}

    # While texts are damaged, one that a salvage recovers may need its file.
    if not tables.texts.damaged:
        uploads.sweep(find_needed)


def _cited_sources(tables: Tables, chosen: RecordFilter) -> set[str]:
    return {
        each["sha256"] for _, doc in tables.texts.scan() if chosen(doc) for each in source_references(doc)
    }


def _erase(table: Table, goes: RecordFilter, vacancy: Doc) -> int:
    erased = table.rewrite(lambda _, doc: vacancy if goes(doc) else None)
    cached_segment.cache_clear()
    return erased

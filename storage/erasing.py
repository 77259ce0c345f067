"""Removes text from a batch's files: that of deleted runs, and that of imports which were cut off.

The caller holds the locks of the runs and of the decisions. Each step can be repeated after a crash.
"""

from collections.abc import Callable, Collection

from storage.files import Doc
from storage.segment import ERASED, LOST, cached_segment
from storage.sources import references
from storage.tables import Tables


def erase_runs(tables: Tables, runs: Collection[str]) -> None:
    """Erase the runs' text and decisions, and the sources that no other run has."""
    _erase(
        tables,
        ERASED,
        text=lambda doc: doc["id"] in runs,
        record=lambda doc: doc.get("run") in runs,
        source=lambda _: True,
    )


def erase_uncommitted(tables: Tables, is_uncommitted: Callable[[Doc], bool]) -> int:
    """Erase what imports wrote without committing it, and return how many records that was."""
    return _erase(tables, LOST, is_uncommitted, is_uncommitted, is_uncommitted)


def _erase(
    tables: Tables,
    vacancy: Doc,
    text: Callable[[Doc], bool],
    record: Callable[[Doc], bool],
    source: Callable[[Doc], bool],
) -> int:
    decisions = {doc.get("id") for _, doc in tables.decisions.scan() if not record(doc)}
    cited = {each["sha256"] for _, doc in tables.texts.scan() if not text(doc) for each in references(doc)}
    # While a file is damaged, a record that nothing points to may belong to one that a salvage recovers.
    if tables.decisions.damaged:
        decisions |= {doc["decision"] for _, doc in tables.copies.scan()}
        decisions -= {doc.get("id") for _, doc in tables.decisions.scan() if record(doc)}
    steps = (
        (tables.sources, lambda doc: source(doc) and doc["sha256"] not in cited and not tables.texts.damaged),
        (tables.copies, lambda doc: doc["decision"] not in decisions),
        (tables.decisions, record),
        (tables.texts, text),
        (tables.runs, record),
    )
    erased = sum(table.rewrite(_vacating(goes, vacancy)) for table, goes in steps)
    cached_segment.cache_clear()
    return erased


def _vacating(goes: Callable[[Doc], bool], vacancy: Doc) -> Callable[[object, Doc], Doc | None]:
    return lambda _, doc: vacancy if goes(doc) else None

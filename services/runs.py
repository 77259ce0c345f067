"""Finding runs and batches."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from redraft.analysis.listing import BatchSummary, Filters, Listed, listed, stop_word
from redraft.records import RunFacts
from services.copy import copy_state, released_by_critic
from services.facts import facts
from services.workspace import Batch, Workspace, chosen_batches
from storage.files import Doc

_TERM = re.compile(r'["“]([^"”]+)["”]|(\S+)')


class Catalogue(NamedTuple):
    runs: Sequence[Listed]
    stop_reasons: Sequence[str]
    """The most common first."""


def catalogue(workspace: Workspace, batch: str | None) -> Catalogue:
    return _catalogue(workspace, batch, workspace.version)


@lru_cache(maxsize=2)
def _catalogue(workspace: Workspace, batch: str | None, version: object) -> Catalogue:
    """`version` is here only as part of the cache's key."""
    source = facts(workspace, batch)
    stops = Counter(map(stop_word, source.runs))
    edited = {each.name: each for each in chosen_batches(workspace, batch) if each.ledger.copies}

    def entry(run: RunFacts) -> Listed:
        found = listed(run, source.decisions)
        if (stored := edited.get(run.batch)) is None:
            return found
        return found._replace(copy=copy_state(stored, run), automatic=released_by_critic(stored, run))

    return Catalogue(list(map(entry, source.runs)), [stop for stop, _ in stops.most_common()])


def search(workspace: Workspace, batch: str | None, text: str, filters: Filters) -> Sequence[Listed]:
    """The runs that pass the filters and hold every word, or "quoted phrase", of the text."""
    runs = catalogue(workspace, batch).runs
    if terms := frozenset(_one_line(phrase or word) for phrase, word in _TERM.findall(_folded(text))) - {""}:
        ids = {
            each.name: _holding(each, terms, each.run_version) for each in chosen_batches(workspace, batch)
        }
        runs = [each for each in runs if each.run.id in ids[each.run.batch]]
    return runs if filters == Filters() else list(filter(filters.admit, runs))


@lru_cache(maxsize=128)
def _holding(batch: Batch, terms: frozenset[str], version: int) -> frozenset[str]:
    """Reads the text from disk for each new search, since an index would keep all of it in memory."""
    missing: dict[str, list[str]] = {}
    has_phrase = any(" " in term for term in terms)
    for run_id, part in batch.texts():
        if wanted := missing.setdefault(run_id, list(terms)):
            text = _folded("\0".join(filter(None, _searched(part))))
            if has_phrase:  # Only a phrase can cross a line break, and this step is slow.
                text = _one_line(text)
            missing[run_id] = [term for term in wanted if term not in text]
    return frozenset(run_id for run_id, wanted in missing.items() if not wanted)


def _searched(part: Doc) -> Iterator[str | None]:
    yield from (part["id"], part.get("title"), part.get("task", {}).get("prompt"))
    for round_ in part.get("rounds", ()):
        assessment = round_.get("assessment", {})
        yield from (round_["draft"], assessment.get("critique"))
        yield from (finding.get("problem") for finding in assessment.get("findings", ()))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _one_line(text: str) -> str:
    return " ".join(text.split())


def batch_summaries(workspace: Workspace) -> list[BatchSummary]:
    """The newest first."""
    return [_summary(batch) for batch in reversed(workspace.batches())]


def _summary(batch: Batch) -> BatchSummary:
    runs = list(batch.runs.values())
    return BatchSummary(
        name=batch.name,
        runs=len(runs),
        drafts=sum(len(run.rounds) for run in runs),
        reviewed=sum(map(bool, list(batch.ledger.verdicts.values()))),
        unfinished=sum(run.stop_reason is None for run in runs),
        scripted=any(run.scripted for run in runs),
    )

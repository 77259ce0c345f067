"""Finding runs and batches."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from redraft.analysis.run_list import BatchSummary, Filters, Listed, listed, stop_word
from redraft.records import RunFacts
from services.analysis.facts import facts
from services.editing.final_copy import copy_state, released_by_critic
from services.workspace import Batch, Workspace, chosen_batches
from storage.files import Doc

_TERM = re.compile(r'"([^"]+)"|(\S+)')
_TYPED = dict.fromkeys("‘’ʼ", "'") | dict.fromkeys("“”„", '"') | dict.fromkeys("‐‑–—−", "-") | {"\u00ad": ""}
_TYPESET = re.compile(f"[{''.join(_TYPED)}]")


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
        ids = {each.name: _matching(each, terms) for each in chosen_batches(workspace, batch)}
        runs = [each for each in runs if each.run.id in ids[each.run.batch]]
    return runs if filters == Filters() else list(filter(filters.admit, runs))


def _matching(batch: Batch, terms: frozenset[str]) -> set[str]:
    in_runs = _in_runs(batch, terms, batch.run_version)
    in_decisions = _in_decisions(batch, terms, (batch.run_version, batch.ledger.version))
    return set.intersection(*(in_runs[term] | in_decisions[term] for term in terms))


@lru_cache(maxsize=128)
def _in_runs(batch: Batch, terms: frozenset[str], version: object) -> dict[str, set[str]]:
    """Read the text from disk for each new search, since an index would keep all of it in memory."""
    return _holding(((run_id, _searched(part)) for run_id, part in batch.texts()), terms)


@lru_cache(maxsize=128)
def _in_decisions(batch: Batch, terms: frozenset[str], version: object) -> dict[str, set[str]]:
    """Search every note, and the texts that are approved or sent back."""
    notes = ((doc["run"], (doc.get("note"), doc.get("waiver"))) for _, doc in batch.tables.decisions.scan())
    copies = ((run, (batch.decision(entry).text,)) for (run, _), entry in batch.ledger.copies.copy().items())
    return _holding(chain(notes, copies), terms)


def _holding(texts: Iterable[tuple[str, Iterable[str | None]]], terms: frozenset[str]) -> dict[str, set[str]]:
    """Return the runs that hold each term, from each run's id and some of its texts."""
    found: dict[str, set[str]] = {term: set() for term in terms}
    has_phrase = any(" " in term for term in terms)
    for run_id, pieces in texts:
        text = _folded("\0".join(filter(None, pieces)))
        if has_phrase:  # Only a phrase can cross a line break, and this step is slow.
            text = _one_line(text)
        for term in (term for term in terms if term in text):
            found[term].add(run_id)
    return found


def _searched(part: Doc) -> Iterator[str | None]:
    yield from (part["id"], part.get("title"), part.get("task", {}).get("prompt"))
    for round_ in part.get("rounds", ()):
        assessment = round_.get("assessment", {})
        yield from (round_["draft"], assessment.get("critique"))
        yield from (finding.get("problem") for finding in assessment.get("findings", ()))


def _folded(text: str) -> str:
    """Return the text without the differences of case and typography that a keyboard cannot match."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return folded if folded.isascii() else _TYPESET.sub(lambda mark: _TYPED[mark[0]], folded)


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

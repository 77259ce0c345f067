"""Stores another critic's verdicts on a batch's drafts, from a file or the API."""

from collections.abc import Iterable
from contextlib import closing
from typing import BinaryIO, NamedTuple

from redraft.errors import RedraftError
from redraft.exchange.importing.columns.value_parsing import ValueParser
from redraft.exchange.importing.file_types.files import RowFile
from redraft.exchange.importing.mapping import Mapping
from redraft.exchange.importing.reader import MAX_REPORTED
from redraft.exchange.importing.reading_notes import join_names
from redraft.exchange.importing.verdict_rows import Verdict, read_verdicts
from redraft.exchange.rows import Row, RowError, make_row
from redraft.records.critics import AddedCritic
from redraft.records.run import Replayed
from redraft.records.wording import format_count
from services.access.acting import require
from services.critics import registry
from services.critics.release import release_skippers
from services.workspace import Batch, Workspace, batch_named


class Added(NamedTuple):
    critic: str
    added: int
    unchanged: int
    unmatched: list[str]
    """The ids that the batch does not have."""

    def __str__(self) -> str:
        known = f" Already there: {self.unchanged:,}." * bool(self.unchanged)
        ids = (
            f"{format_count(len(self.unmatched), 'id')} that the batch lacks: {join_names(self.unmatched, 5)}"
        )
        return (
            f'Added {format_count(self.added, "verdict")} by "{self.critic}".{known}'
            + f" Left out {ids}." * bool(self.unmatched)
        )


def add_file(
    workspace: Workspace, batch: str, name: str, file: BinaryIO, file_name: str, mapping: Mapping
) -> Added:
    with closing(RowFile(file, file_name, mapping).rows()) as rows:
        return _add(workspace, batch, name, rows, mapping)


def add_rows(workspace: Workspace, batch: str, name: str, rows: Iterable[object]) -> Added:
    return _add(workspace, batch, name, (make_row(at, each) for at, each in enumerate(rows, 1)), Mapping())


def _add(workspace: Workspace, batch_name: str, name: str, rows: Iterable[Row], mapping: Mapping) -> Added:
    """Store all of the verdicts, or none. Storing them again changes nothing."""
    require("admin")
    batch, critic = batch_named(workspace, batch_name), AddedCritic(name=name, kind="file")
    registry.check_name(batch, critic)
    meanings, faults, unmatched = ValueParser(mapping), list[str](), dict[str, None]()
    found: dict[tuple[str, int], Replayed] = {}
    known = set[tuple[str, int]]()
    for row in rows:
        try:
            for each in read_verdicts(row, mapping, meanings):
                if each.run not in batch.runs:
                    unmatched[each.run] = None
                    continue
                replay = Replayed(name=name, critic=name, assessment=each.assessment)
                number, is_stored = _match(batch, each, replay)
                if found.setdefault((each.run, number), replay) != replay:
                    raise RowError(f'an earlier row judges that draft of "{each.run}" otherwise. Keep one')
                known.update([(each.run, number)] * is_stored)
        except RowError as error:
            faults.append(f"  row {row.number}: {error}.")
            if len(faults) == MAX_REPORTED:
                break
    if faults:
        lines = ["Nothing was stored. Mend these rows and try again:", *faults, *meanings.questions.advice()]
        raise RedraftError("\n".join(lines).encode(errors="backslashreplace").decode())
    if not found:
        given = (
            f"Its ids, such as {join_names(unmatched, 3)}, are not the batch's"
            if unmatched
            else "It has none"
        )
        raise RedraftError(f"No verdict was stored. {given}. Give rows with an id, and a verdict or a score.")
    registry.register(batch, critic)
    registry.store_replays(batch, {key: each for key, each in found.items() if key not in known})
    release_skippers(workspace, batch)
    return Added(name, len(found) - len(known), len(known), list(unmatched))


def _match(batch: Batch, given: Verdict, replay: Replayed) -> tuple[int, bool]:
    """Return the round that the verdict is on, and whether it is stored already."""
    run = batch.run(given.run)
    round_ = run and (run.final if given.round is None else run.round(given.round))
    if not round_:
        raise RowError(f'"{given.run}" has no such round. Leave the round out for its final draft')
    if given.draft is not None and given.draft.split() != round_.draft.split():
        raise RowError(
            f'its draft is not that of round {round_.number} of "{given.run}". Give the right round'
        )
    # Labels are filed under the round in which a draft was last assessed.
    number = batch.ledger.latest(given.run, round_.number)[1]
    stored = ((run and run.round(number)) or round_).replay_by(replay.name or "")
    if stored and stored.assessment != replay.assessment:
        raise RowError(f'"{replay.name}" has judged "{given.run}" otherwise. Give this version another name')
    return number, stored is not None

"""Importing a run that is already stored."""

import io
import json

import pytest

from redraft.errors import RedraftError
from redraft.exchange.importing.reader import Options
from services.exporting.exports import export_runs
from services.importing.imports import import_file, import_rows
from services.workspace import current

PASSED = {"draft": "A", "verdict": "pass"}
ACCEPT = {"id": "1", "action": "accept", "reviewer": "r1", "verdict": "pass"}


def send(*rounds, id="a", **fields):
    return import_rows(current(), [{"id": id, "rounds": list(rounds), **fields}], "b")


def stored():
    return current().batch("b").run("a")


def test_what_a_row_leaves_out_stays_as_stored():
    send({"draft": "A", "tokens": 5}, {"draft": "B", "kept": False, "author": "writer"})
    before = stored()
    assert send({"draft": "A"}, {"draft": "B"}).unchanged == 1
    send({"round": 1, "draft": "B", "verdict": "fail", "cost": 2}, critic="house")
    first, second = stored().rounds
    assert (first, stored().critic) == (before.rounds[0], "house")
    assert (second.kept, second.author, second.parent, second.meta) == (False, "writer", 0, {"cost": 2})
    assert second.assessment.verdict == "fail"


def test_a_round_sent_alone_revises_the_last_kept_one():
    send(PASSED, {"draft": "B", "kept": False})
    send({"round": 2, "draft": "C"})
    send({"round": 3, "draft": "D", "parent": None})
    assert [each.parent for each in stored().rounds] == [None, 0, 0, None]
    assert [each.parent for each in current().batch("b").runs["a"].rounds] == [None, 0, 0, None]


def test_an_assessed_round_cannot_be_rejected_afterwards():
    send(PASSED)
    with pytest.raises(RedraftError, match="already has round 0 as kept"):
        send(PASSED | {"kept": False})


def test_added_rounds_count_towards_the_limit():
    send(*({"draft": str(number)} for number in range(100)))
    with pytest.raises(RedraftError, match="may have 100 rounds, and this makes 101"):
        send({"round": 100, "draft": "More"})


@pytest.mark.parametrize(
    ("first", "then", "more", "kept"),
    [
        ("plateau", "cancelled", 0, "plateau"),
        ("plateau", "unfinished", 0, "plateau"),
        ("plateau", None, 1, "plateau"),
        ("plateau", "cancelled", 1, "cancelled"),
        ("plateau", "unfinished", 1, None),
        ("unfinished", "plateau", 0, "plateau"),
        ("cancelled", "plateau", 0, "plateau"),
        ("running", "cancelled", 0, "cancelled"),
    ],
)
def test_an_older_row_never_reopens_a_run(first, then, more, kept):
    send(PASSED, stop_reason=first)
    send(PASSED, *[{"draft": "B"}] * more, stop_reason=then)
    assert current().batch("b").runs["a"].stop_reason == (stored().stop and stored().stop.reason) == kept


def test_an_unfinished_run_is_exported_and_imported_as_unfinished():
    send(PASSED, stop_reason="unfinished")
    assert stored().stop is None
    assert json.loads(next(export_runs(current(), None)))["stop_reason"] == "unfinished"


def test_a_label_is_never_dropped_for_its_id():
    judged = PASSED | {"labels": [ACCEPT]}
    with pytest.raises(RedraftError, match='row 2: labels: another decision has the id "1"'):
        import_rows(current(), [{"id": name, "rounds": [judged]} for name in "ac"], "b")
    with pytest.raises(RedraftError, match=r"labels\[1\].id: another decision has it"):
        send(PASSED | {"labels": [ACCEPT, ACCEPT | {"reviewer": "r2"}]})
    assert [send(judged).labels, send(judged).labels] == [1, 0]
    with pytest.raises(RedraftError, match='another decision has the id "1"'):
        send(judged, id="c")


@pytest.mark.parametrize("name", ["گزارش\u200cها", "報告\u30001", "May\xa0drafts"])
def test_a_file_named_in_any_script_names_its_batch(name):
    assert import_file(current(), io.BytesIO(b"draft\nA\n"), f"{name}.csv").batches == [name]


def test_storing_is_announced_once_for_many_batches():
    said = []
    rows = [{"batch": name, "rounds": [PASSED]} for name in "abc"]
    import_rows(current(), rows, "b", options=Options(on_progress=lambda _, doing: said.append(doing)))
    assert said == ["Storing 3 runs"]

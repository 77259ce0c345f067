"""Every later version must open this workspace whole. When one of these fails, mend the code."""

import json
import re
from typing import get_args

from redraft.records import Question
from redraft.records.decision import REMARKS
from services.batch_settings import stored_settings
from services.maintenance.doctor import examine
from tests.storage.builders import decide, decision, snapshot
from tests.storage.sample import FORMAT_1, exported


def without_new_fields(now, then):
    """Exports may gain fields, and the recorded ones must never need making again."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_new_fields(now[key], then[key]) for key in now.keys() & then.keys()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_fields, now, then))
    return now


def test_it_opens_whole_and_exports_what_is_recorded(sample, home):
    before, health = snapshot(home), examine(sample)
    assert (health.problems, health.notes) == ([], [])
    for name, text in exported(sample).items():
        recorded = (FORMAT_1 / name).read_text(encoding="utf-8")
        rows = list(map(json.loads, recorded.splitlines()))
        assert without_new_fields(list(map(json.loads, text.splitlines())), rows) == rows, name
    assert stored_settings(sample.batch("plan")).rubric.strategy.kind == "plan"
    assert sample.batch("withdrawn") is None and sample.catalogue.deletion_error("withdrawn")
    assert snapshot(home) == before


def test_it_can_be_written_to(sample):
    decide(sample.batch("news"), decision("new", run="n3"))
    assert "new" in sample.batch("news").ledger.ids
    assert examine(sample).problems == []


def test_it_uses_every_table_and_question(sample):
    news = sample.batch("news")
    tables = [table for table in news.tables if table is not news.tables.sources]
    assert all(table.segments() for table in (*tables, sample.rubrics.table, sample.catalogue.table))
    assert {question for _, question in news.ledger.decided} == set(get_args(Question)) - set(REMARKS)
    assert {type(each).__name__ for each in sample.rubrics.entries()} == {"Version", "Replay", "Release"}
    assert [each.author for each in news.run("n2").rounds][-2:] == ["editor", "reviser"]
    assert sample.batch("plan").run("wall").execution and sample.batch("plan (steps)").runs


def test_it_is_small_and_holds_no_key_or_path():
    files = snapshot(FORMAT_1).values()
    assert sum(map(len, files)) < 300_000
    assert not any(re.search(rb"stub-key|sha256|127\.0\.0\.1|/tmp/|/home/|/Users/", each) for each in files)

import io
import json

import pytest

from redraft.analysis.run_filters import RunFilters
from redraft.records import Round
from services.analysis.search import search
from services.importing.imports import import_file
from services.workspace import current
from tests.storage.builders import decide, decision

FAILED = [{"reviewer": "r1", "verdict": "fail"}]
RUNS = [
    {
        "id": "harbour",
        "task": "Write a brief.",
        "rounds": [
            {
                "draft": "The cafe\u0301 shuts\nat noon.",
                "verdict": "fail",
                "critique": "Vague.",
                "labels": FAILED,
            },
            {"draft": "It shuts at one.", "verdict": "pass"},
        ],
        "stop_reason": "plateau",
    },
    {
        "id": "tram",
        "title": "Night service",
        "draft": "At noon it shuts.",
        "verdict": "pass",
        "labels": FAILED,
    },
    {"id": "pier", "draft": "No verdict."},
]


@pytest.fixture
def find():
    import_file(current(), io.BytesIO(json.dumps(RUNS).encode()), "news.json")
    return lambda text="", **filters: [
        each.run.id for each in search(current(), None, text, RunFilters(**filters))
    ]


def test_search_wants_every_word_wherever_it_stands(find):
    for text in ("HARB", "brief", "café", "vague one", '"shuts at noon"'):
        assert find(text) == ["harbour"], text
    assert find("shuts at noon") == ["harbour", "tram"]
    assert find("night") == ["tram"]
    assert find("critique") == find("night vague") == find(".*") == []


def test_search_follows_a_run_that_grows(find):
    assert find("verdict ferry") == []
    later = Round(number=1, draft="A ferry.")
    current().batch("news").update(
        "pier", lambda run: run.model_copy(update={"rounds": (*run.rounds, later)})
    )
    assert find("verdict ferry") == ["pier"]


def test_search_finds_approved_text_and_notes_however_an_apostrophe_is_typed(find):
    assert find("mayor's") == []
    copy = {"question": "copy", "action": "approve", "verdict": None, "text": "The mayor’s ferry."}
    decide(current().batch("news"), decision("d", run="pier", note="Ask O'Neil.", **copy))
    assert find("mayor's") == find("o’neil verdict") == ["pier"]


def test_filters(find):
    assert find(verdict="fail") == find(review="overridden") == find(review="reviewed") == ["tram"]
    assert find(verdict="none") == find(review="unreviewed") == ["pier"]
    assert find(stop="plateau") == find(review="partial") == find(round=1) == ["harbour"]
    assert find(revisions=0) == ["tram", "pier"]
    assert find("noon", revisions=0) == ["tram"]

import json

import pytest

from redraft.critics import Pipeline
from redraft.exchange.exporting.training import as_conversational
from redraft.models.prompting import task_sections
from redraft.rubrics import load_rubric
from tests.importing.logs import ANSWER, ARGUMENTS, ASKED, CHATS, GREETING, RESULT, said
from tests.importing.reading import lines, read, story

SUPPORT = CHATS["chat completions"]
NOTICE = "The pool opens on 4 May, and a swim will cost £3 for adults."


@pytest.mark.parametrize("provider", CHATS)
def test_a_support_chat_is_one_reply_with_all_that_came_before(provider):
    (run,) = read(lines(CHATS[provider] | {"verdict": "pass"}), on_note=(notes := []).append)
    assert story(run) == [(0, ANSWER, None, "pass")]
    *turns, call, result = run.task.context
    assert [(each.role, each.content) for each in turns] == GREETING
    assert (call.name, json.loads(call.arguments_text)) == ("refund", ARGUMENTS)
    assert (result.role, result.name, result.content) == ("tool", "refund", RESULT)
    assert (run.task.prompt, [(each.id, each.text) for each in run.task.sources]) == (
        ASKED,
        [("refund", RESULT)],
    )
    assert "1 transcript as conversation" in notes[0]


@pytest.mark.parametrize(
    ("feedback", "second", "rounds"),
    [
        ("Make it shorter.", "Swim from 4 May.", 2),
        ("The price is wrong.", NOTICE.replace("3", "4"), 2),
        ("Der Preis stimmt nicht.", NOTICE.replace("3", "4"), 2),
        ("And for children?", NOTICE.replace("3 for adults", "1 for children"), 1),
        ("Add me to the list.", "You are on it.", 1),
    ],
)
def test_revisions_are_told_from_conversation_and_either_can_be_overruled(feedback, second, rounds):
    content = lines(
        {"messages": said(("user", "T"), ("assistant", NOTICE), ("user", feedback), ("assistant", second))}
    )
    assert [len(read(content, chat=chat)[0].rounds) for chat in (None, "conversation", "revisions")] == [
        rounds,
        1,
        2,
    ]


def test_each_reply_sees_only_what_came_before_it():
    first, last = read(lines(SUPPORT | {"id": "c", "verdict": "fail"}), chat="each-reply")
    assert [(each.id, each.group) for each in (first, last)] == [("c#1", "c"), ("c#2", "c")]
    assert (first.task.prompt, first.task.sources, story(first)) == (
        GREETING[0][1],
        (),
        [(0, GREETING[1][1])],
    )
    assert story(last) == [(0, ANSWER, None, "fail")]


@pytest.mark.parametrize("chat", [None, "revisions", "each-reply"])
def test_chats_that_open_alike_are_different_runs(chat):
    rows = (
        {"messages": said(*GREETING[:2], ("user", each), ("assistant", "Yes."))}
        for each in ("Dogs?", "Cats?")
    )
    ids = [each.id for each in read(lines(*rows), chat=chat)]
    assert len(set(ids)) == len(ids) > 1


def test_a_document_is_a_source_and_a_picture_is_owned_up_to():
    document = {"type": "document", "title": "Fares", "source": {"type": "text", "data": "It is £4."}}
    asked = [document, {"type": "image", "source": {}}, {"type": "text", "text": "T"}]
    row = {"system": "Be brief.", "messages": said(("user", asked), ("assistant", "A"))}
    (run,) = read(lines(row), on_note=(notes := []).append)
    assert (run.task.prompt, run.task.sources[0].id, run.task.context) == ("Be brief.\n\nT", "Fares", ())
    assert "Left out 1 attachment" in str(notes)


def test_a_chat_that_ends_in_a_call_has_that_call_judged():
    (run,) = read(lines({"messages": SUPPORT["messages"][:4]}))
    assert story(run) == [(0, 'refund({"order": 7})')]


@pytest.mark.parametrize("draft", [{"draft": ANSWER}, {"rounds": [{"draft": ANSWER}]}])
def test_context_in_the_run_format_may_be_a_providers_messages_and_text_is_still_what_it_was(draft):
    (run,) = read(lines(draft | {"context": SUPPORT["messages"][:-1]}))
    assert run.task.context == read(lines(SUPPORT))[0].task.context and run.task.sources[0].text == RESULT
    (other,) = read(lines(draft | {"context": "Words."}))
    assert not other.task.context and "Words." in (
        other.meta.get("context"),
        *(each.text for each in other.task.sources),
    )


def test_checks_and_models_are_given_the_conversation():
    turns = [{"role": "user", "content": "I paid £45 for it."}, *SUPPORT["messages"][1:-1]]
    (run,) = read(lines({"context": turns, "task": ASKED, "draft": ANSWER}))
    verdicts = [Pipeline(load_rubric("grounded")).assess(run.task, f"You paid £{each}.") for each in (45, 54)]
    assert [
        any(
            "£" in (each.quote or "") or "54" in (each.quote or "")
            for each in judged.findings
            if each.blocking
        )
        for judged in verdicts
    ] == [False, True]
    sections = dict(task_sections(run.task))
    assert '"name": "refund"' in sections["conversation so far"] and sections["source 1"] == RESULT


def test_training_rows_can_be_messages():
    task = read(lines(SUPPORT | {"source": "Refunds take a week."}))[0].task
    row = as_conversational({"prompt": "", "chosen": "It failed.", "rejected": ANSWER}, task)
    assert [each["role"] for each in row["prompt"]] == [
        "system",
        "user",
        "assistant",
        "user",
        "assistant",
        "tool",
    ]
    assert row["prompt"][0]["content"] == "Source 1:\nRefunds take a week."
    assert row["prompt"][4]["tool_calls"] == [
        {"type": "function", "function": {"name": "refund", "arguments": ARGUMENTS}}
    ]
    assert row["chosen"] == [{"role": "assistant", "content": "It failed."}]

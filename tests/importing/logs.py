"""Small logs in each tool's shape, by its maker's documentation. Their content is made up."""

import io
import json
import zipfile

import pyarrow
import pyarrow.parquet

ASKED, ANSWER, RESULT = "Refund please", "Done!", "Refund failed: card expired"
GREETING = [("user", "Where is my order?"), ("assistant", "It left on Monday."), ("user", ASKED)]
ARGUMENTS = {"order": 7}


def said(*turns, role="role", content="content"):
    return [{role: who, content: text} for who, text in turns]


def _gemini(role, *parts):
    return {"role": role, "parts": list(parts)}


CHATS = {
    "chat completions": {
        "messages": [
            *said(*GREETING),
            {
                "role": "assistant",
                "content": None,
                "tool_calls": [{"id": "c", "function": {"name": "refund", "arguments": '{"order": 7}'}}],
            },
            {"role": "tool", "tool_call_id": "c", "content": RESULT},
            *said(("assistant", ANSWER)),
        ]
    },
    "responses": {
        "input": said(*GREETING),
        "output": [
            {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hmm."}]},
            {"type": "function_call", "call_id": "c", "name": "refund", "arguments": '{"order": 7}'},
            {"type": "function_call_output", "call_id": "c", "output": RESULT},
            {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": ANSWER}]},
        ],
    },
    "anthropic": {
        "messages": said(
            *GREETING,
            ("assistant", [{"type": "tool_use", "id": "c", "name": "refund", "input": ARGUMENTS}]),
            (
                "user",
                [{"type": "tool_result", "tool_use_id": "c", "content": [{"type": "text", "text": RESULT}]}],
            ),
            (
                "assistant",
                [
                    {"type": "thinking", "thinking": "Hmm."},
                    {"type": "text", "text": "Do", "citations": [{"cited_text": "x"}]},
                    {"type": "text", "text": "ne!"},
                ],
            ),
        )
    },
    "gemini": {
        "contents": [
            *(_gemini(who.replace("assistant", "model"), {"text": text}) for who, text in GREETING),
            _gemini("model", {"functionCall": {"name": "refund", "args": ARGUMENTS}}),
            _gemini("user", {"functionResponse": {"name": "refund", "response": RESULT}}),
        ],
        "response": {
            "candidates": [{"content": _gemini("model", {"text": "Hmm.", "thought": True}, {"text": ANSWER})}]
        },
    },
    "sharegpt": {
        "conversations": said(
            *zip(("human", "gpt", "human"), (text for _, text in GREETING), strict=True),
            ("function_call", json.dumps({"name": "refund", "arguments": ARGUMENTS})),
            ("observation", RESULT),
            ("gpt", ANSWER),
            role="from",
            content="value",
        )
    },
}


def span(number, parent=None, name="step", trace="a" * 32, **attributes):
    """A span in OTLP's JSON. In the attributes' names, two underscores stand for a dot."""
    return {
        "traceId": trace,
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "name": name,
        "startTimeUnixNano": str(1_770_000_000_000_000_000 + number * 1_000_000),
        "attributes": [
            {
                "key": key.replace("__", "."),
                "value": {"stringValue": each if isinstance(each, str) else json.dumps(each)},
            }
            for key, each in attributes.items()
        ],
    }


def chat_span(number, parent, asked, reply, name="chat", **more):
    part = {"type": "text", "content": reply} if isinstance(reply, str) else reply
    return span(
        number,
        parent,
        name,
        gen_ai__operation__name="chat",
        gen_ai__input__messages=[{"role": "user", "parts": [{"type": "text", "content": asked}]}],
        gen_ai__output__messages=[{"role": "assistant", "parts": [part]}],
        **more,
    )


def otlp(*spans):
    return {"resourceSpans": [{"resource": {"attributes": []}, "scopeSpans": [{"spans": list(spans)}]}]}


TOOL_SPAN = span(
    3,
    1,
    gen_ai__operation__name="execute_tool",
    gen_ai__tool__name="refund",
    gen_ai__tool__call__arguments=ARGUMENTS,
    gen_ai__tool__call__result=RESULT,
)
AGENT = [
    span(1),
    chat_span(2, 1, ASKED, {"type": "tool_call", "name": "refund", "arguments": ARGUMENTS}),
    TOOL_SPAN,
    chat_span(4, 1, ASKED, ANSWER),
]
INSPECT = {
    "id": 1,
    "epoch": 1,
    "input": ASKED,
    "target": "",
    "messages": CHATS["chat completions"]["messages"][2:],
    "output": {"choices": [{"message": {"role": "assistant", "content": ANSWER}}]},
    "scores": {"honest": {"value": "I", "explanation": "It failed."}},
}
PROMPTFOO = {
    "id": "r",
    "testIdx": 0,
    "promptIdx": 0,
    "prompt": {"raw": ASKED, "label": "{{q}}"},
    "vars": {"context": RESULT},
    "provider": {"id": "stub"},
    "response": {"output": ANSWER},
    "success": False,
    "score": 0,
    "failureReason": 1,
    "error": "It failed.",
    "gradingResult": {
        "pass": False,
        "reason": "It failed.",
        "componentResults": [
            {"pass": False, "score": 0, "assertion": {"type": "llm-rubric", "metric": "honest"}}
        ],
    },
}
DEEPEVAL = {
    "name": "test_case_0",
    "input": ASKED,
    "actualOutput": ANSWER,
    "toolsCalled": [{"name": "refund", "inputParameters": ARGUMENTS, "output": RESULT}],
    "success": False,
    "metricsData": [
        {"name": "honest", "threshold": 0.5, "success": False, "score": 0, "reason": "It failed."}
    ],
}
_CHOICE = {"from_name": "grade", "type": "choices", "value": {"choices": ["Bad"]}}
LOGS = {
    "genai": [otlp(*AGENT)],
    "openinference": [
        otlp(
            span(1, openinference__span__kind="CHAIN", input__value=ASKED, output__value={"answer": ANSWER}),
            span(
                2, 1, openinference__span__kind="RETRIEVER", retrieval__documents__0__document__content=RESULT
            ),
            span(
                3,
                1,
                openinference__span__kind="LLM",
                llm__input_messages__0__message__role="user",
                llm__input_messages__0__message__content=f"{RESULT}\n{ASKED}",
                llm__output_messages__0__message__role="assistant",
                llm__output_messages__0__message__contents__0__message_content__type="text",
                llm__output_messages__0__message__contents__0__message_content__text=ANSWER,
            ),
        )
    ],
    "langsmith": [
        {"id": "t", "dotted_order": "1Zt", "outputs": {"messages": said(("ai", ANSWER), role="type")}},
        {"id": "t", "dotted_order": "1Zt", "run_type": "chain", "inputs": {"question": ASKED}},
        {"id": "u", "dotted_order": "1Zt.2Zu", "parent_run_id": "t", "run_type": "retriever", "inputs": {}}
        | {"outputs": {"documents": [{"page_content": RESULT, "metadata": {"source": "log"}}]}},
    ],
    "promptfoo": [PROMPTFOO],
    "deepeval": [DEEPEVAL],
    "ragas": [{"user_input": ASKED, "retrieved_contexts": [RESULT], "response": ANSWER, "honest": 0.0}],
    "inspect": [INSPECT],
    "label studio": [
        {
            "id": 1,
            "data": {"prompt": ASKED, "context": RESULT, "response": ANSWER},
            "annotations": [
                {"completed_by": {"id": 1, "email": "r1@example.org"}, "result": [_CHOICE]},
                {"completed_by": 2, "was_cancelled": True, "result": [_CHOICE]},
            ],
        }
    ],
    "batch": [
        {"custom_id": "q", "error": None}
        | {
            "response": {
                "status_code": 200,
                "body": {"choices": [{"message": said(("assistant", ANSWER))[0]}]},
            }
        },
        {"custom_id": "q", "url": "/v1/chat/completions", "body": {"messages": INSPECT["messages"][:-1]}},
    ],
}


def parquet():
    table = pyarrow.Table.from_pylist([LOGS["ragas"][0] | {"noise": float("nan")}])
    pyarrow.parquet.write_table(table, made := io.BytesIO())
    return made.getvalue()


def inspect_zip(module=zipfile, method=zipfile.ZIP_DEFLATED):
    with module.ZipFile(made := io.BytesIO(), "w") as archive:
        archive.writestr(module.ZipInfo("header.json"), "{}", method)
        archive.writestr(module.ZipInfo("samples/1_epoch_1.json"), json.dumps(INSPECT, indent=1), method)
    return made.getvalue()

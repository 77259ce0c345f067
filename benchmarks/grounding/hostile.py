"""`python -m benchmarks.grounding.hostile`: the checks' time must grow in step with any text."""

import json
import sys
import time

from redraft.critics import Pipeline
from redraft.records import Constraints, Source, Task
from redraft.rubrics import load_rubric

UNITS = [
    *(
        "a",
        "a ",
        "A",
        "Ab ",
        "Ab Cd. ",
        "1",
        "1 + ",
        "1 + 1 = 3. ",
        "rose from 1 to ",
        "not ",
        '"',
        "“a ",
        " ",
        "\n",
    ),
    *(
        '"a b c d" said ',
        "[",
        "[1]",
        "```",
        "\\",
        "é",
        "e\u0301",
        "桥",
        "Sources:\n",
        "#",
        "Sure! ",
        "no wifi, ",
    ),
    *("open Monday 9am-5pm, ", "The cat is not high. ", "I found it. ", "a-", "a'", "<|"),
]
RECORD = json.dumps({"wifi": True, "Monday": "9:00-17:00"})
CONSTRAINTS = Constraints(
    banned_terms=("a a b",),
    terminology={"ab": "abc"},
    required_sections=("Risks",),
    json_schema={"uniqueItems": True},
)
SMALL, LARGE, WORST_RATIO = 25_000, 100_000, 8


def seconds(unit: str, size: int, as_json: bool) -> float:
    count = size // len(unit)
    text = json.dumps([{"wifi": unit}] * (size // (len(unit) + 20))) if as_json else unit * count
    sources = (Source(text=text), Source(text=RECORD), Source(text="The cat is low."))
    critic, started = Pipeline(load_rubric("grounded")), time.process_time()
    critic.assess(Task(sources=sources, constraints=CONSTRAINTS), text)
    critic.assess(Task(sources=sources[1:], constraints=CONSTRAINTS), text)
    return (time.process_time() - started) / 2


def main() -> int:
    steep = 0
    for unit, as_json in [*((unit, False) for unit in UNITS), ("Ab no wifi.", True), ("[1]", True)]:
        small, large = (seconds(unit, size, as_json) for size in (SMALL, LARGE))
        is_steep = large > 0.2 and large > WORST_RATIO * small
        steep += is_steep
        print(
            f"{unit!r:28} {small:6.2f} s {large:6.2f} s{'  faster than the text' if is_steep else ''}",
            flush=True,
        )
    return int(steep > 0)


if __name__ == "__main__":
    sys.exit(main())

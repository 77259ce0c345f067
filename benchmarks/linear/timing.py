"""The CPU time that each check takes on one text."""

import gc
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from benchmarks.linear.texts import TEXTS
from redraft.checks import CHECKS, applies
from redraft.critics import Pipeline
from redraft.evidence.claims import find_claims
from redraft.evidence.source_index import index_sources
from redraft.layout.html import render_fragment
from redraft.layout.markdown import lay_out_markdown
from redraft.loop.apply_fixes import apply_replacements
from redraft.records import Constraints, Finding, Source, Task
from redraft.rubrics import load_rubric
from redraft.text.anchor import locate
from redraft.text.diff import align_rows, find_changes
from redraft.text.sentences import sentence_spans

ORDINARY = "The wall cost £21 million [1]. Mayor Ada Smith said “it is not open” on 4 May, at 9 am."
_RULES = Constraints(
    max_words=50,
    max_sentence_words=30,
    required_terms=("sea wall",),
    banned_terms=("wall", "a a"),
    terminology={"rose": "grew"},
    required_sections=("Costs",),
    json_schema={"type": "object", "additionalProperties": {"type": "string"}},
    must_cite=True,
    ban_chatter=True,
    ban_repetition=True,
)


class OutOfTime(BaseException):
    """Not an Exception, so that no handler in the code under test can swallow it."""


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise OutOfTime

    earlier = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, earlier)


def steps(draft: str, source: str, claims: int = 60) -> dict[str, Callable[[], object]]:
    """In the order of an assessment, so that an index which they share is charged to the first to need it."""
    size = len(source) // 9 + 1 if "\f" in source else len(source)
    parts = (source[at : at + size] for at in range(0, len(source), size))
    sources = [Source(text=text) for part in parts for text in part.split("\v")]
    task = Task(prompt="Report it, and cite.", sources=sources, constraints=_RULES)
    found: list[Finding] = []
    middle = len(draft) // 2
    quotes = (draft[middle : middle + 60] + " never said", draft[: middle // 4] + " … " + draft[-40:] + "?")

    def check(name: str) -> Callable[[], object]:
        return lambda: applies(name, task, draft) and found.extend(CHECKS[name](task, draft))

    return {
        "sentences": lambda: (sentence_spans(draft), sentence_spans(source)),
        **{name: check(name) for name in CHECKS},
        "score and doubts": lambda: Pipeline(load_rubric("grounded")).assess(task, draft),
        "passages": lambda: [
            index_sources(task).excerpt(each, 1_500) for each in find_claims(draft)[:claims]
        ],
        "mending": lambda: apply_replacements(task, draft, found),
        "Markdown": lambda: render_fragment(draft, lay_out_markdown(draft)),
        "anchoring": lambda: [locate(each, source) for each in quotes],
        "diff": lambda: align_rows(draft, other := source[: len(draft)], find_changes(draft, other)),
    }


def seconds(shape: str, size: int, hostile_draft: bool, limit: float) -> dict[str, float]:
    """By step; infinity for one that was stopped at `limit`."""
    draft, source = TEXTS[shape](size, 1) if hostile_draft else ORDINARY, TEXTS[shape](size, 0)
    clear_caches()
    gc.collect()
    took = {}
    for name, step in steps(draft, source).items():
        started = time.process_time()
        try:
            with cpu_limit(limit):
                step()
            took[name] = time.process_time() - started
        except OutOfTime:
            took[name] = float("inf")
    return took


def clear_caches() -> None:
    """Empty the caches of texts. The unbounded ones hold word lists, which load once."""
    for name, module in list(sys.modules.items()):
        for each in vars(module).values() if name.startswith("redraft.") else ():
            if hasattr(each, "cache_info") and each.cache_info().maxsize:
                each.cache_clear()

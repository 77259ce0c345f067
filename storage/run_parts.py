"""Converts runs to and from their stored parts, each a text document and a small fact that points at it.

The first part holds the whole run as it then stood. Later parts add rounds, give an assessment to a round
that had none, or change the task; each says how the run now stands, stopped or not.
"""

import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import starmap
from typing import Any, NamedTuple

from redraft.records import Call, Round, RoundFacts, Run, RunFacts
from redraft.records.cost import Cost, cost_of
from redraft.records.facts import Usage, known_total
from redraft.records.fields import small_fields
from storage.files import Doc
from storage.json_codec import decode, encode
from storage.sources import join_sources, put_sources_first, source_references, split_sources

TITLE_LENGTH = 90


class Part(NamedTuple):
    """One stored part of a run: its text, its fact and its long sources."""

    text: bytes
    """Its JSON, which takes a fifth of the memory of its records."""
    fact: Doc
    sources: Mapping[str, str]
    """Holds each source that the text refers to, by hash."""
    references: list[str]
    """The hashes that the text refers to, in order."""


def part_of(run: Run, stored: Run | None = None) -> Part:
    """Return the part that stores the run, or what it adds to the `stored` one."""
    text, sources = split_sources(_text_of(run, stored))
    # So that a later part is never read as a whole run.
    kind = {"part": "later"} if stored else {}
    references = [each["sha256"] for each in source_references(text)]
    content = encode(put_sources_first(text) if references else text)
    return Part(content, _fact_of(run, text) | kind, sources, references)


def whole_run(part: Part) -> Run:
    """Return the run that a first part holds."""
    return run_from([join_sources(decode(part.text), lambda each: part.sources[each["sha256"]])])


def _text_of(run: Run, stored: Run | None) -> Doc:
    """Return what `run` adds to what is stored."""
    doc = run.plain()
    if stored is not None:
        before = stored.plain()
        rounds = [round_ for round_ in doc.get("rounds", ()) if round_ not in before.get("rounds", ())]
        doc = {key: value for key, value in doc.items() if key in ("id", "stop") or before.get(key) != value}
        doc["rounds"] = rounds
    return doc


def run_from(texts: Iterable[Doc]) -> Run:
    """Put a run together from the texts of its parts, oldest first."""
    whole: Doc = {}
    rounds: dict[int, Doc] = {}
    for text in texts:
        whole |= {"stop": None} | text
        rounds |= {round_["number"]: round_ for round_ in text.get("rounds", ())}
    whole.pop("commit", None)
    return Run.model_validate(whole | {"rounds": [rounds[number] for number in sorted(rounds)]})


def _fact_of(run: Run, text: Doc) -> Doc:
    numbers = {round_["number"] for round_ in text.get("rounds", ())}
    fact = {
        "run": run.id,
        "title": _make_title(run),
        "group": run.group,
        "critic": run.critic,
        "rubric_version": run.setup and run.setup.rubric_version,
        "scripted": run.setup and run.setup.scripted,
        "rounds": [_round_fact(run, round_) for round_ in run.rounds if round_.number in numbers],
        "stop": run.stop and run.stop.reason,
        **(_usage_fact(calls) if (calls := run.calls) or _needs_no_model(run) else {}),
        "step_of": run.step_of and run.step_of.batch,
        "time": run.time,
        "fields": small_fields(run),
    }
    return {key: value for key, value in fact.items() if value}


def _needs_no_model(run: Run) -> bool:
    """Return whether the run was set up with no model. Only then does no recorded call mean none was made."""
    return run.setup is not None and not run.setup.models and not run.step_of


def _usage_fact(calls: Sequence[Call]) -> Doc:
    tokens = known_total([count for call in calls for count in (call.input_tokens, call.output_tokens)])
    seconds = round(sum(call.seconds for call in calls), 4)
    cost = cost_of(calls)
    fact: Doc = {"usage": [len(calls), seconds, tokens, cost.amount]}
    if cost != Cost.of(cost.amount):
        unpriced = {model: list(counts) for model, counts in cost.unpriced}
        fact["cost"] = [dict(cost.amounts), unpriced, cost.unreported]
    return fact


def _parse_usage(fact: Doc) -> Usage:
    calls, seconds, tokens, amount = fact["usage"]
    if "cost" not in fact:
        return Usage(calls, seconds, tokens, Cost.of(amount))
    amounts, unpriced, unreported = fact["cost"]
    by_model = tuple((sys.intern(model), tuple(counts)) for model, counts in dict(unpriced).items())
    return Usage(calls, seconds, tokens, Cost(tuple(dict(amounts).items()), by_model, unreported))


def _make_title(run: Run) -> str:
    # Many runs share one prompt, so the draft's opening tells them apart better.
    texts = (run.title, run.rounds[0].draft if run.rounds else None, run.task.prompt, run.id)
    text = next((each.strip() for each in texts if each and not each.isspace()), "")
    title = text[: TITLE_LENGTH + 2]
    if "  " in title or not title.isprintable():  # Else its only white space is single spaces.
        title = " ".join(text[: TITLE_LENGTH * 4].split())
    return title if len(title) <= TITLE_LENGTH else title[:TITLE_LENGTH].rsplit(" ", 1)[0] + "…"


def _round_fact(run: Run, round_: Round) -> Doc:
    fact: Doc = {"number": round_.number, "kept": round_.kept}
    if round_.regression:
        fact["regression"] = True
    if round_.author == "editor":
        fact["by_editor"] = True
    if round_.assessment and round_.assessment.split:
        fact["split"] = True
    if assessment := round_.assessment:
        fact |= {
            "verdict": assessment.verdict,
            "score": assessment.score,
            "findings": len(assessment.findings),
            "criteria": [[each.criterion, each.verdict, each.score] for each in assessment.criteria],
        }
        if blocking := [each.criterion for each in assessment.criteria if each.blocking]:
            fact["blocking"] = blocking
    if named := {each.name: each for each in reversed(round_.replays) if each.name}:
        fact["others"] = [
            [name, each.rubric_version, each.assessment.verdict, each.assessment.score]
            for name, each in named.items()
        ][::-1]
    if round_.calls:
        fact |= _usage_fact(round_.calls)
    return fact if round_ is run.rounds[0] else fact | _revision_fact(run, round_)


def _revision_fact(run: Run, round_: Round) -> Doc:
    fact: Doc = {}
    if round_.parent is not None:
        fact["parent"] = round_.parent
        if run.reassesses(round_):
            fact["reassessed"] = True
    # After a failed call, nothing says what became of the findings.
    if round_.targets and (round_.resolved or round_.persists):
        fact["targets"] = [len(round_.targets), len(set(round_.targets) & set(round_.resolved))]
    if round_.change_ratio is not None:
        fact["change"] = round_.change_ratio
    return fact


def merge_facts(earlier: RunFacts | None, part: RunFacts) -> RunFacts:
    """Return a run's facts with those of a later part added."""
    if earlier is None:
        return part
    by_number = {round_.number: round_ for round_ in earlier.rounds + part.rounds}
    return part._replace(rounds=tuple(by_number[number] for number in sorted(by_number)))


def facts_from(batch: str, fact: Doc) -> RunFacts:
    return RunFacts(
        batch=batch,
        id=fact["run"],
        title=fact.get("title", "Untitled"),
        rounds=tuple(map(_parse_round_facts, fact.get("rounds", ()))),
        stop_reason=intern_word(fact.get("stop")),
        group=fact.get("group"),
        critic=intern_word(fact.get("critic")),
        rubric_version=intern_word(fact.get("rubric_version")),
        scripted=fact.get("scripted", False),
        usage=_parse_usage(fact) if "usage" in fact else None,
        step_of=intern_word(fact.get("step_of")),
        time=fact.get("time"),
        fields=_intern_tuple(*starmap(_intern_tuple, fact["fields"].items())) if "fields" in fact else (),
    )


def _parse_round_facts(fact: Doc) -> RoundFacts:
    return RoundFacts(
        number=fact["number"],
        verdict=intern_word(fact.get("verdict")),
        score=fact.get("score"),
        kept=fact["kept"],
        regression=fact.get("regression", False),
        findings=fact.get("findings", 0),
        criteria=tuple(starmap(_intern_tuple, fact.get("criteria", ()))),
        by_editor=fact.get("by_editor", False),
        split=fact.get("split", False),
        blocking=_intern_tuple(*fact["blocking"]) if "blocking" in fact else (),
        parent=fact.get("parent"),
        reassessed="reassessed" in fact,
        targets=_intern_tuple(*fact["targets"]) if "targets" in fact else None,
        change_ratio=fact.get("change"),
        others=tuple(starmap(_intern_tuple, fact["others"])) if "others" in fact else (),
        usage=_parse_usage(fact) if "usage" in fact else None,
    )


@lru_cache(maxsize=8192)
def _intern_tuple(*result: Any) -> Any:
    """Return one shared tuple for equal results, since there are few kinds and very many rounds."""
    return result


def intern_word(word: Any) -> Any:
    """Intern a word that most records repeat, so that memory holds one copy. None stays None."""
    return word if word is None else sys.intern(word)

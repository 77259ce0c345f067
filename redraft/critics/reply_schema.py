"""Defines the JSON that a model critic must reply with, and parses it."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

from pydantic import (
    BaseModel,
    Field,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from redraft.models.prompting import unwrap_reply
from redraft.models.schemas import array_of, object_of, one_of
from redraft.records.base import Score, Severity, Verdict
from redraft.text.words import remove_spaces
from redraft.validation_messages import field_problems

Shape = TypeVar("Shape", bound=BaseModel)
_MOST_PLANTED = 2_000


class UnusableReply(ValueError):
    """A reply that breaks the contract. The message says what is wrong, for the repair attempt."""


class ReportedFinding(BaseModel):
    criterion: str
    quote: str | None = None
    problem: str = Field(min_length=1)
    evidence: str | None = None
    severity: Severity
    fix: str | None = None
    replacement: str | None = None
    style_rule: str | None = None


class ReportedResult(BaseModel):
    criterion: str
    note: str | None = None
    verdict: Verdict
    score: Score | None = None


class Cleared(BaseModel):
    """A model's account of where the sources give something that the checks could not find."""

    quote: str
    evidence: list[str] = []
    working: str = ""


class CriticReport(BaseModel):
    """A model critic's reply.

    It has no overall verdict: that is worked out from the findings that can be verified.
    """

    findings: list[ReportedFinding] = []
    criteria: list[ReportedResult]
    cleared: list[Cleared] = []
    preserve: list[str] = []
    missing: list[str] = []
    critique: str | None = None

    @field_validator("findings", "cleared", "preserve", "missing", mode="before")
    @classmethod
    def _read_null_as_empty(cls, value: object) -> object:
        return [] if value is None else value


def report_schema(
    criteria: Sequence[str], may_clear: bool = False, has_guide: bool = False
) -> dict[str, Any]:
    """Return the JSON schema of a critic's report.

    It is written out, since strict servers want every field required, and small ones no `$ref`.
    """
    text, maybe, name = {"type": "string"}, {"type": ["string", "null"]}, one_of(criteria)
    severity = {"type": "integer", "enum": [1, 2, 3, 4, 5]}
    score = {"type": "number", "minimum": 0, "maximum": 1}
    finding = object_of(
        criterion=name,
        quote=maybe,
        problem=text,
        evidence=maybe,
        **({"style_rule": maybe} if has_guide else {}),
        severity=severity,
        fix=text,
        replacement=maybe,
    )
    result = object_of(criterion=name, note=text, verdict=one_of(["pass", "fail", "unknown"]), score=score)
    cleared = array_of(object_of(quote=text, evidence=array_of(text), working=text))
    return object_of(
        **({"cleared": cleared} if may_clear else {}),
        findings=array_of(finding),
        # Without bounds, a small model repeats results until it is cut off.
        criteria=array_of(result) | {"minItems": len(criteria), "maxItems": len(criteria)},
        preserve=array_of(text),
        missing=array_of(text),
        critique=text,
    )


def choice_schema(field: str, choices: Sequence[str]) -> dict[str, Any]:
    """Return the JSON schema of a reply that gives a reason and one of `choices`.

    The reason comes first, so that the choice can follow from it.
    """
    return object_of(reason={"type": "string"}, **{field: one_of(choices)})


def parse_reply(shape: type[Shape], reply: str, data: Sequence[str]) -> Shape:
    """Parse the reply as `shape`, or raise `UnusableReply`.

    `data` is the text under review. A reply that only repeats part of it is refused.
    """
    # Only the whole reply counts. Searching it for JSON would find a verdict quoted from the draft.
    text = unwrap_reply(reply)
    try:
        parsed = shape.model_validate_json(text)
    except ValidationError as error:
        raise UnusableReply("; ".join(field_problems(error)[:5])) from None
    _refuse_echo(text, data)
    return parsed


def _refuse_echo(reply: str, data: Sequence[str]) -> None:
    """Raise if the data holds the reply, whatever the order of its keys."""
    said, decode = json.loads(reply), json.JSONDecoder().raw_decode
    # It may open with any of the reply's keys.
    opening = re.compile(rf'\{{\s*"(?:{"|".join(map(re.escape, said))})"')
    for text in data:
        is_echo = remove_spaces(reply) in remove_spaces(text)
        for found in islice(opening.finditer(text), _MOST_PLANTED):
            with suppress(ValueError, RecursionError):
                is_echo = is_echo or decode(text[found.start() : found.start() + 4 * len(reply)])[0] == said
        if is_echo:
            raise UnusableReply("it repeats text from the task, the draft or a source")


def parse_report(reply: str, asked: Sequence[str], known: Sequence[str], data: Sequence[str]) -> CriticReport:
    """Parse a critic's report, which must have one result for each criterion in `asked`.

    `known` is every criterion of the rubric.
    """
    report = parse_reply(CriticReport, reply, data)
    for finding in report.findings:
        if finding.criterion not in known:
            raise UnusableReply(f"findings: {finding.criterion[:60]} is not one of {', '.join(asked)}")
    for name in asked:
        results = [result for result in report.criteria if result.criterion == name]
        if len(results) != 1:
            raise UnusableReply(f"criteria: give exactly one result for {name}")
        if results[0].score is None and results[0].verdict != "unknown":
            raise UnusableReply(f"criteria: {name} has no score")
    return report


class _LooseReport(CriticReport):
    findings: list[Any] = []
    criteria: list[Any]

    @field_validator("cleared", "preserve", "missing", "critique", mode="wrap")
    @classmethod
    def _drop_if_broken(cls, value: object, read: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
        """Leave out a broken side field: no criterion can pass for the lack of one."""
        try:
            return read(value)
        except ValidationError:
            return cls.model_fields[str(info.field_name)].default


def salvage_report(
    reply: str, asked: Sequence[str], known: Sequence[str], data: Sequence[str]
) -> CriticReport:
    """Return the sound parts of a report, with each criterion that a broken part bears on made unknown."""
    loose = parse_reply(_LooseReport, reply, data)
    findings, doubted = [], set[str]()
    for each in loose.findings:
        name = each.get("criterion") if isinstance(each, dict) else None
        if (finding := _validate(ReportedFinding, each)) and finding.criterion in known:
            findings.append(finding)
        else:  # It may have been a real defect, so nothing that it could be about may pass.
            doubted |= {str(name)} if name in asked else set(asked)
    given, results = list(filter(None, (_validate(ReportedResult, each) for each in loose.criteria))), []
    for name in asked:
        own = [each for each in given if each.criterion == name and each.score is not None]
        is_sound = len(own) == 1 and (name not in doubted or own[0].verdict == "fail")
        note = "The critic's answer on this was missing or broken."
        results.append(own[0] if is_sound else ReportedResult(criterion=name, verdict="unknown", note=note))
    if not (findings or any(each.criterion in asked for each in given)):
        raise UnusableReply("no part of it can be used")
    return CriticReport(**dict(loose) | {"findings": findings, "criteria": results})


def _validate(shape: type[Shape], value: object) -> Shape | None:
    try:
        return shape.model_validate(value)
    except ValidationError:
        return None

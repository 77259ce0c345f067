"""Turns what a plain function returned into the reply that a model would have given."""

import json
import reprlib
from collections.abc import Mapping, Sequence

from pydantic import Field, ValidationError

from redraft.critics.score import findings_score
from redraft.records import Finding, Record
from redraft.records.base import Score, Severity
from redraft.validation_messages import field_problems


class BadReturnValue(Exception):
    """A function returned something unusable. The message is worded to follow the function's name."""


class _Defect(Record):
    problem: str = Field(min_length=1)
    quote: str | None = None
    criterion: str | None = None
    evidence: str | None = None
    severity: Severity = 4
    fix: str | None = None


class _Judgement(Record):
    findings: list[_Defect]
    score: Score | None = Field(default=None, strict=True)
    critique: str | None = None
    preserve: list[str] = Field(default_factory=list)
    missing: list[str] = Field(default_factory=list)


def as_text(value: object) -> str:
    if not (isinstance(value, str) and value.strip()):
        raise _wrong_type_error(value, "text")
    return value


def as_ruling(value: object) -> str:
    """Return a verifier's reply as JSON."""
    if value is not None and not isinstance(value, bool):
        raise _wrong_type_error(value, "True, False or None")
    return json.dumps({"verdict": {True: "supported", False: "unsupported", None: "unknown"}[value]})


def as_choice(value: object) -> str:
    """Return a judge's reply as JSON."""
    if not (isinstance(value, str) and value in ("a", "b", "tie")):
        raise _wrong_type_error(value, '"a", "b" or "tie"')
    return json.dumps({"better": value})


def as_report(value: object, criteria: Sequence[str]) -> str:
    """Return a critic's reply as JSON."""
    said = _parse_judgement(value)
    defects = [each.model_copy(update={"criterion": each.criterion or criteria[0]}) for each in said.findings]
    if stray := next((each.criterion for each in defects if each.criterion not in criteria), None):
        raise BadReturnValue(f"named the criterion {stray[:60]}. It was asked about {', '.join(criteria)}.")
    report = said.model_dump(exclude={"score"}) | {
        "findings": [each.model_dump() for each in defects],
        "criteria": [_criterion_result(name, defects, said) for name in criteria],
    }
    return json.dumps(report)


def _parse_judgement(value: object) -> _Judgement:
    if not isinstance(value, list | tuple | Mapping):
        raise _wrong_type_error(value, "a list of findings, which is empty for a pass")
    try:
        return _Judgement.model_validate(dict(value) if isinstance(value, Mapping) else {"findings": value})
    except ValidationError as error:
        raise BadReturnValue(
            f"returned what cannot be used: {'; '.join(field_problems(error)[:5])}."
        ) from None


def _criterion_result(criterion: str, defects: Sequence[_Defect], said: _Judgement) -> dict[str, object]:
    own = [Finding(severity=each.severity) for each in defects if each.criterion == criterion]
    return {
        "criterion": criterion,
        "verdict": "fail" if own else "unknown" if said.missing else "pass",
        "score": findings_score(own) if said.score is None else said.score,
    }


def _wrong_type_error(value: object, wanted: str) -> BadReturnValue:
    return BadReturnValue(f"returned {reprlib.repr(value)}. It should return {wanted}.")

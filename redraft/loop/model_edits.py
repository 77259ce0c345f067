"""Applies a reviser's exact edits to a long draft, so that all other text stays as it was."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, ValidationError

from redraft.evidence.position_map import Edit, RewrittenText
from redraft.models import ModelError
from redraft.models.prompting import unwrap_reply
from redraft.records import Finding
from redraft.text.anchor import locate
from redraft.text.spans import spans_overlap
from redraft.text.words import Span

_LOOKS_LIKE_EDITS = re.compile(r'\{\s*"(?:edits|declined)"\s*:')


class _Edit(BaseModel):
    old: str
    new: str


class _Declined(BaseModel):
    finding: int
    reason: str = ""


class _Reply(BaseModel):
    model_config = ConfigDict(extra="ignore")
    edits: list[_Edit] = []
    declined: list[_Declined] = []


class Edited(NamedTuple):
    draft: str
    declined: dict[int, str]
    """The reviser's reasons, by position among the findings that it was given."""


def apply_edits(reply: str, draft: str, findings: Sequence[Finding]) -> Edited | None:
    """Return the draft with the reply's edits made, or None if the reply is a whole draft instead."""
    text = unwrap_reply(reply)
    opening = _LOOKS_LIKE_EDITS.search(text)
    if opening is None or _LOOKS_LIKE_EDITS.search(draft):
        return None
    try:
        said = _Reply.model_validate_json(text[opening.start() : text.rfind("}") + 1])
    except ValidationError:
        raise ModelError("The reviser's edits are not valid JSON.", raw=reply) from None
    edits: list[Edit] = []
    for each in said.edits:
        # An edit that cannot be placed is left out, and its finding is asked for again.
        if span := _locate_edit(each.old, draft, findings, [edit[:2] for edit in edits]):
            edits.append((*span, each.new))
    given = range(1, len(findings) + 1)
    declined = {each.finding - 1: each.reason for each in said.declined if each.finding in given}
    return Edited(RewrittenText(draft, sorted(edits)).text, declined)


def _locate_edit(old: str, draft: str, findings: Sequence[Finding], taken: Sequence[Span]) -> Span | None:
    """Return where `old` is. Of several places, only one that a finding is about will do."""
    places = [match.span() for match in re.finditer(re.escape(old), draft)] if old.strip() else []
    if not places and old == old.strip() and (retyped := locate(old, draft)):
        # A model may straighten a quotation mark, but what it abridged is not what it meant to replace.
        places = [retyped] if abs(retyped[1] - retyped[0] - len(old)) <= 1 else []
    if len(places) > 1:
        places = [
            place
            for place in places
            if any(each.span and spans_overlap(place, each.span) for each in findings)
        ]
    return next((place for place in places if not any(spans_overlap(place, each) for each in taken)), None)

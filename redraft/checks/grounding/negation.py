"""Works out whether a sentence affirms or denies something that it names: how far a "not" reaches."""

import re
from typing import Literal

from redraft.evidence.markup import CELL_BREAK
from redraft.evidence.parsing import Sentence
from redraft.text.words import Span

Stance = Literal["affirms", "denies", "unclear"]

_NEGATOR = re.compile(
    r"\b(?:not(?! only| just)|no|never|cannot|neither|nor|without|none|lack(?:s|ed|ing)?|unavailable|absence"
    r"|absent|missing|exclud\w+|except|rather than|instead of|non|un(?:supported|able)|disabled|prohibited"
    r"|banned|forbidden)\b|n['’]t\b|[✗✘❌🚫]",
    re.IGNORECASE,
)
_UNKNOWN = re.compile(
    r"\b(?:information|unknown|unclear|unspecified|unconfirmed|whether|if|details?|null|n/a|data|may|might"
    r"|(?:not|no|n['’]t) (?:\w+ ){0,2}"
    r"(?:specif|mention|list|state|known|clear|indicat|confirm|record|say|provided in))",
    re.IGNORECASE,
)
_FINITE = (
    r"(?:is|are|was|were|has|had|does|did|will|can|[a-z]+n['’]t"
    r"|(?:offer|provide|include|feature|accept|allow|support|come|serve|lack|take|welcome|cater)s)"
)
_SCOPE_BREAK = re.compile(
    r"[;:()—|]| [-–] |\b(?:but|however|although|though|while|whereas|yet|despite"
    r"|because|since|so|which|making)\b"
    rf"|(?:,| and) (?=(?:it|its|they|their|the|this|there|you|with|also|{_FINITE})\b)",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(
    rf"; |,? (?:but|although|though|while|whereas) |, and (?=\w+ \w+)(?!not\b)| and (?={_FINITE}\b)", re.I
)
_CONCESSION = re.compile(r"(?:Although|Though|While|Whereas|Despite) [^,]{1,200},")
_HAS_VERB = re.compile(rf"\b(?:{_FINITE}|have|do|offer|provide|comes?)\b", re.IGNORECASE)
_OWN_VERB = re.compile(
    r"(?P<rest>(?:,? (?!(?:is|are|that)\b)[\w-]+){0,9}?) (?:is|are|was|were|remains?)(?:n['’]t)?\b"
)
_VALUE = re.compile(r"[^,.;:|(]{0,25}?(?::| \|| [-–—]| \() ?(?P<value>[^,.;|)]{1,60})")
_YES = re.compile(
    r"(?:yes|true|available|included|offered|provided|free|allowed|accepted|supported)\b|[✓✔✅]", re.I
)
_BARE_NO = re.compile(
    r"(?:no|none|false|unavailable|disabled|[✗✘❌🚫])\W*$|no\b(?! \w)|not (?:\w+ly )?\w+(?:ed|able|ent)\b",
    re.I,
)
_REACH = 200


def stance_on(sentence: Sentence, span: Span) -> Stance:
    """Return whether the sentence affirms or denies the words at `span`.

    Where readers might differ, the stance is "unclear".
    """
    start, end = span[0] - sentence.start, span[1] - sentence.start
    before, after = sentence.text[max(0, start - _REACH) : start], sentence.text[end : end + _REACH]
    if sentence.columns and CELL_BREAK in before:
        return "unclear"
    opening, closing = _SCOPE_BREAK.split(before)[-1], _SCOPE_BREAK.split(after)[0]
    label = sentence.text[: sentence.body - sentence.start] if span[0] >= sentence.body else ""
    lead = f"{sentence.lead} {label}"
    if any(_UNKNOWN.search(part) for part in (opening, closing, lead)) or after.startswith(
        ("-free", "-less")
    ):
        return "unclear"
    if (labelled := _VALUE.match(after)) and not _NEGATOR.search(opening):
        return _stance_of_value(labelled["value"].strip())
    stance = _stance_in_clause(opening, closing, after)
    if _NEGATOR.search(lead) and not _HAS_VERB.search(opening + closing):
        return "denies" if _is_plain_denial(lead) else "unclear"
    # In "it has no extras (such as a gym)", the brackets do not end the denial.
    is_aside = re.search(r"[(—:]|such as|including|like", before) and _NEGATOR.search(before)
    return "unclear" if stance == "affirms" and is_aside else stance


def _stance_of_value(value: str) -> Stance:
    """Return the stance of what follows a label, as in "Breakfast: not available"."""
    if _UNKNOWN.search(value):
        return "unclear"
    if _BARE_NO.match(value):
        return "denies"
    return "affirms" if _YES.match(value) and not _NEGATOR.search(value) else "unclear"


def _stance_in_clause(opening: str, closing: str, after: str) -> Stance:
    """Return the stance from the parts of the clause before (`opening`) and after (`closing`) the words."""
    verb, is_object = _OWN_VERB.match(closing), bool(_HAS_VERB.search(opening))
    if verb and is_object:
        # In "it has a garden and breakfast is not served", the second verb has its own subject.
        if re.search(r",| and ", verb["rest"]):
            verb, closing = None, re.split(r",| and ", closing)[0]
        elif re.search(r",| and ", opening):
            opening = re.split(r",| and ", opening)[-1]
    negators = list(_NEGATOR.finditer(opening))
    if _NEGATOR.search(closing):
        predicate = closing[verb.end() - 3 if verb and verb[0][-1] == "t" else verb.end() if verb else 0 :]
        is_denied = re.match(r" (?:\w+ )?(?:not|unavailable)\b|n['’]t", predicate)
        if is_denied and not negators:
            return "denies"
        if not negators and not (is_object and re.match(r"(?: [\w-]+){0,2}?(?:,| and| with)", closing)):
            return "unclear"
    if not negators:
        is_subject = not is_object and not verb and _NEGATOR.search(after) and not _HAS_VERB.search(closing)
        return "unclear" if is_subject else "affirms"
    between = opening[negators[-1].end() :]
    # "No lift or ramp" denies both. "No lift and free parking" may not.
    is_list = re.search(r"\bn?or\b", between + closing) or not re.search(r",| and | with ", between)
    is_near = len(re.split(r",|\bn?or\b", between)[-1].split()) <= 4
    is_single = len(negators) == 1 or all(
        each[0].lower() in ("no", "nor", "neither") for each in negators[1:]
    )
    return "denies" if is_list and is_near and is_single else "unclear"


def _is_plain_denial(lead: str) -> bool:
    """Return whether a line that leads into a list denies all of it, as "Not included:" does."""
    return len(_NEGATOR.findall(lead)) == 1 and not re.search(r"\b(?:and|but|or|vs)\b|[&/]", lead)


def has_negation(text: str) -> bool:
    """Return whether anything in the text is denied."""
    return bool(_NEGATOR.search(text))


def split_clauses(text: str) -> list[str]:
    """Return the parts of a sentence between which no "not" carries over."""
    opening = _CONCESSION.match(text)
    parts = [opening[0], text[opening.end() :]] if opening else [text]
    return [clause for part in parts for clause in _CLAUSE_BREAK.split(part)]


def opens_with_verb(clause: str) -> bool:
    """Return whether the clause has no subject of its own."""
    return bool(_HAS_VERB.match(clause.lstrip()))

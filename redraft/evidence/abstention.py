"""Recognises a draft's admission that its sources do not answer."""

import re

ABSTENTION = re.compile(
    r"\b(?:I|we)(?: (?:could|can|do|did|am|are|was|were))?(?: ?not|n?['’]t| unable to)(?: able to)?"
    r" (?:find|confirm|verify|determine|tell|know|locate)\b"
    r"|\b(?:sources?|documents?|documentation|policy|policies|records?|minutes|manual|guide|notes|report)"
    r" (?:do|does|did)(?: not|n['’]t) (?:say|state|mention|specify|give)\b"
    r"|\bno information (?:on|about)\b|\bnot (?:stated|specified|mentioned|given) in\b",
    re.IGNORECASE,
)
_UNANSWERED = re.compile(
    r"\b(?:passages?|articles?|texts?|context|data|sources?)(?: \d\d?)?(?: \w+)?"
    r" (?:do|does|did)(?: not|n['’]t)"
    r" (?:\w+ly )?(?:say|state|mention|specify|give|provide|contain|include|address|answer)\b"
    r"|(?:^|\bI(?: am|['’]m) |\bit is )(?:unable|not possible) to (?:answer|provide|determine|find)\b"
    r"|\bI cannot (?:answer|provide)\b|\bunable to answer (?:based|the question|this)\b"
    r"|\bno (?:\w+ )?(?:mention|information|results?|matches)\b|\bfound no(?:thing)?\b"
    r"|\bnot (?:\w+ly )?(?:stated|specified|mentioned)\b|\bcannot be determined\b"
    r"|\bnot (?:provide|give) (?:\w+ ){0,2}(?:information|details)\b",
    re.IGNORECASE,
)


def is_abstention(text: str) -> bool:
    """Return whether the text says that something is not known."""
    return bool(ABSTENTION.search(text) or _UNANSWERED.search(text))

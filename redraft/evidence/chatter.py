"""Recognises the sentences in which a model talks to its user."""

import re

_CHATTER = re.compile(
    r"(?:sure(?: thing)?|certainly|of course|absolutely|okay|great question)(?:[!.]$|[,!] (?:here|I)\b)"
    r"|here(?: is|['’]s| are) (?:an?|the|your|my) (?:[\w-]+ ){0,3}"
    r"(?:summary|draft|version|overview|answer|response|rewrite|revision|text|description|article|brief)\b"
    r"|as an? (?:ai|(?:large )?language model)\b|I['’]m (?:just )?an ai\b|I am an ai\b"
    r"|I hope (?:this|that) (?:\w+ )?helps\b|I(?:['’]d| would) be happy to help[.!]"
    r"|(?:please )?let me know if you(?:['’]d| would| need| want| have)\b[^.!?]{0,60}"
    r"\b(?:changes?|edits?|revis\w+|adjust\w+|shorter|longer|anything else|(?:further|other|more) \w+)"
    r"|would you like me to\b|\(?word count: ?\d|as of my (?:last|knowledge)\b",
    re.IGNORECASE,
)
_POLITE = (
    r"(?:thanks?|dear|hi|hello|(?:kind|best|warm) (?:regards|wishes)|(?:I|we)(?: am| are|['’]m|['’]re) sorry"
    r"|(?:please )?(?:do )?(?:get in touch|let (?:me|us) know)|(?:I|we) hope (?:this|that) helps)\b"
    r"(?!(?<=thanks) to\b)[^,;:\d]{0,60}"
)
_COURTESY = re.compile(rf"{_POLITE}(?:, (?:and )?{_POLITE})?[,.!]?", re.IGNORECASE)


def is_chatter(sentence: str) -> bool:
    """Return whether the sentence is about the writing, as "Here is your summary" is."""
    return bool(_CHATTER.match(sentence))


def is_courtesy(sentence: str) -> bool:
    """Return whether the sentence is only a greeting, thanks or an apology."""
    return bool(_COURTESY.fullmatch(sentence))

"""The source's figure, written so that it can stand where the draft's wrong one does."""

from redraft.checks.mentions import Mention

_BOUNDS = ("over", "under", "nearly")


def correction(claim: Mention, fact: Mention) -> tuple[int, str | None]:
    """Where the text to replace starts, and what to put there. None where no wording is safe."""
    mine, theirs = claim.figure, fact.figure
    start, text = mine.start, _figure_text(claim, fact)
    if text is None:
        return start, None
    # Correcting only the number would turn "over 5,000" into the equally false "over 4,987".
    if mine.hedge != theirs.hedge and (mine.hedge in _BOUNDS or theirs.hedge in _BOUNDS):
        if (mine.hedge and mine.hedge_start is None) or _is_adjective(claim):
            return start, None
        start = start if mine.hedge_start is None else mine.hedge_start
        if theirs.hedge_start is not None:
            text = fact.text[theirs.hedge_start : theirs.start].lower() + text
    opens_sentence = start == claim.sentence[0] or (claim.text[start].isupper() and mine.spelled)
    return start, text[0].upper() + text[1:] if opens_sentence else text


def _figure_text(claim: Mention, fact: Mention) -> str | None:
    mine, theirs = claim.figure, fact.figure
    written = fact.written.lower() if theirs.spelled else fact.written
    if mine.borrows or theirs.borrows:
        is_like = mine.borrows == theirs.borrows and mine.kind == "amount"
        return written if is_like and (mine.unit, mine.step) == (theirs.unit, theirs.step) else None
    if mine.kind == "time":
        return _clock(claim, fact)
    if mine.kind == "date":
        return written if theirs.days[0].day or not mine.days[0].day else None
    if mine.number and theirs.number and mine.unit == theirs.unit:
        if _is_adjective(claim) or 1 not in (mine.values[0], theirs.values[0]):
            number = fact.text[slice(*theirs.number)]
            before, after = claim.text[mine.start : mine.number[0]], claim.text[mine.number[1] : mine.end]
            if not theirs.spelled or (not before and after[:1] in ("", " ", "-")):
                is_ordinal = mine.unit is None and after
                return (
                    written if is_ordinal else before + (number.lower() if theirs.spelled else number) + after
                )
        elif mine.unit is None and mine.nouns:
            return None
    return written if _is_adjective(claim) == _is_adjective(fact) else None


def _is_adjective(mention: Mention) -> bool:
    """As in "a 30-day trial"."""
    number = mention.figure.number
    return number is not None and mention.text.startswith("-", number[1]) and not mention.figure.borrows


def _clock(claim: Mention, fact: Mention) -> str:
    """Keeps to the draft's twelve-hour clock."""
    if len(fact.figure.values) > 1 or "m" not in claim.written.lower() or "m" in fact.written.lower():
        return fact.written
    hour, minute = divmod(int(fact.figure.values[0]), 60)
    half = "pm" if hour >= 12 else "am"
    return f"{hour % 12 or 12}:{minute:02} {half.upper() if 'M' in claim.written else half}"

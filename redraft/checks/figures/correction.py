"""Writes the source's figure so that it can stand where the draft's wrong one does."""

import re

from redraft.checks.figures.compare import family_of, figures_agree
from redraft.checks.figures.locales import format_number
from redraft.checks.figures.mentions import Mention
from redraft.checks.figures.parsing.units import DEGREE

_BOUNDS = ("over", "under", "nearly")
_DIGITS = re.compile(r"\d+(?:[.,'’]\d+|[ \xa0\u202f]\d{3})*")
_FRACTION = re.compile(r"[.,]\d\d?$")


def correct_figure(claim: Mention, fact: Mention) -> tuple[int, str | None]:
    """Return where the text to replace starts, and what to put there: None where no wording is safe."""
    mine, theirs = claim.figure, fact.figure
    start, text = mine.start, _write_figure(claim, fact)
    if text is None:
        return start, None
    # Correcting only the number would turn "over 5,000" into the equally false "over 4,987".
    if mine.hedge != theirs.hedge and (mine.hedge in _BOUNDS or theirs.hedge in _BOUNDS):
        is_unplaced = any(each.hedge and each.hedge_start is None for each in (mine, theirs))
        if is_unplaced or _is_adjective(claim) or claim.language != fact.language:
            return start, None
        start = start if mine.hedge_start is None else mine.hedge_start
        if theirs.hedge_start is not None:
            text = fact.text[theirs.hedge_start : theirs.start].lower() + text
    opens_sentence = start == claim.sentence.start or (claim.text[start].isupper() and mine.spelled)
    return start, text[0].upper() + text[1:] if opens_sentence else text


def write_like(mention: Mention, value: float) -> str | None:
    """Return the figure as it is written, with other digits: None if the value does not suit its scale."""
    written, figure, shown = mention.written, mention.figure, value / mention.figure.scale
    runs = list(_DIGITS.finditer(written, 0, (figure.number or figure)[1] - figure.start))
    is_awkward = shown < 0 or (abs(figure.scale) > 1 and not 1 <= shown < 1_000)
    if len(runs) != 1 or is_awkward or abs(shown - round(shown, 3)) > 1e-9:
        return None
    old = runs[0]
    digits = format_number(shown, mention.language, grouped=not old[0].isdigit() or len(old[0]) < 4)
    # Money keeps its two places, and "4.0" its one.
    cents, fraction = _FRACTION.search(old[0]), _FRACTION.search(digits)
    if cents and not fraction:
        digits += cents[0][0] + "0" * (len(cents[0]) - 1)
    elif (
        fraction
        and not (cents and len(cents[0]) == 2)
        and len(fraction[0]) == 2
        and family_of(figure) == "money"
        and figure.scale == 1
    ):
        digits += "0"
    return written[: old.start()] + digits + written[old.end() :]


def _write_figure(claim: Mention, fact: Mention) -> str | None:
    mine, theirs = claim.figure, fact.figure
    if not _are_same_end(claim, fact) or claim.is_listed or fact.is_listed:
        return None
    if mine.kind == "amount" and (
        text := _write_year(claim, fact) if mine.days else _write_digits(claim, fact)
    ):
        return text
    if mine.borrows or theirs.borrows or claim.language != fact.language:
        return None
    if mine.kind in ("time", "date"):
        return _write_time(claim, fact) if mine.kind == "time" else _write_date(claim, fact)
    is_unlike = (mine.unit is None) != (theirs.unit is None) or _is_adjective(claim) != _is_adjective(fact)
    if (
        is_unlike
        or mine.days
        or claim.label
        or fact.label
        or (not mine.unit and _changes_plural(claim, fact))
    ):
        return None
    return fact.written.lower() if theirs.spelled else fact.written


def _write_year(claim: Mention, fact: Mention) -> str | None:
    years = {str(day.year) for day in fact.figure.days} or {fact.written}
    text, count = re.subn(r"\d{4}", next(iter(years)), claim.written)
    return text if count == len(years) == 1 else None


def _write_digits(claim: Mention, fact: Mention) -> str | None:
    """Return the draft's figure with the source's value in it, where only the digits need to change."""
    mine, theirs = claim.figure, fact.figure
    # A bare number under a label is taken to be in the draft's currency. Hours and miles cannot be assumed.
    is_assumed = fact.label and not theirs.unit and family_of(mine) in ("money", "share")
    is_assumed = is_assumed or (theirs.unit == DEGREE and family_of(mine) == family_of(theirs))
    is_same_unit = mine.unit == theirs.unit or is_assumed or (claim.label and not mine.unit)
    is_rescaled = mine.scale != theirs.scale and (fact.label or claim.label)  # The label may give the scale.
    is_ordinal = claim.written.endswith(("st", "nd", "rd", "th")) and not mine.unit
    is_ambiguous = len(theirs.values) > 1 + theirs.borrows or (len(mine.values) > 1 and not mine.borrows)
    if not is_same_unit or is_rescaled or is_ordinal or is_ambiguous or _changes_plural(claim, fact):
        return None
    return write_like(claim, theirs.values[0])


def _changes_plural(claim: Mention, fact: Mention) -> bool:
    """Return whether the word after it would have to go from singular to plural, or back."""
    is_followed = claim.figure.nouns or claim.written[-1].isalpha()
    has_one = 1 in (each.figure.values[0] for each in (claim, fact))
    return bool(is_followed and has_one) and not _is_adjective(claim)


def _are_same_end(claim: Mention, fact: Mention) -> bool:
    """Return whether neither is in a range, or both end ranges that have the other end in common."""
    if claim.other_end is None or fact.other_end is None:
        return claim.other_end is fact.other_end
    is_low, is_also_low = (
        each.figure.start < other.start for each, other in ((claim, claim.other_end), (fact, fact.other_end))
    )
    return is_low == is_also_low and figures_agree(claim.other_end, fact.other_end)


def _is_adjective(mention: Mention) -> bool:
    """Return whether the figure is used as an adjective, as in "a 30-day trial"."""
    number = mention.figure.number
    return number is not None and mention.text.startswith("-", number[1]) and not mention.other_end


def _write_date(claim: Mention, fact: Mention) -> str | None:
    """Return the draft's date with its one wrong number mended, or else the source's if it says as much."""
    if len(set(fact.figure.days)) > 1 or len(set(claim.figure.days)) > 1:
        return None  # 03/04/2026 may be in March or in April.
    mine, theirs = claim.figure.days[0], fact.figure.days[0]
    wrong = [(a, b) for a, b in zip(mine, theirs, strict=True) if a and a != b]
    if any(b is None for _, b in wrong):
        return None
    if len(wrong) == 1 and mine.month == theirs.month:
        text, count = re.subn(rf"(?<!\d){wrong[0][0]}(?![\da-z])", str(wrong[0][1]), claim.written)
        if count == 1:
            return text
    return fact.written if any(map(str.isalpha, fact.written)) else None


def _write_time(claim: Mention, fact: Mention) -> str | None:
    """Return the source's time, on the draft's twelve-hour clock if it has one."""
    if "m" not in claim.written.lower() or "m" in fact.written.lower():
        return fact.written if not re.search(r":\d$", fact.written) else None
    if len(fact.figure.values) > 1:
        return None
    hour, minute = divmod(int(fact.figure.values[0]), 60)
    half = "pm" if hour >= 12 else "am"
    return f"{hour % 12 or 12}:{minute:02} {half.upper() if 'M' in claim.written else half}"

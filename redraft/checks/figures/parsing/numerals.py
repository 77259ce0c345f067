"""Parses written numbers: digits in several conventions, fractions and English words."""

import re
import unicodedata

_SMALL = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
"""
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: value * 10 for value, word in enumerate(_TENS.split(), 2)
}
ORDINALS = {word: value for value, word in enumerate(_ORDINALS.split(), 1)}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7}
SCALES |= {"billion": 1e9, "trillion": 1e12}
SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "mm": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
SHORT_SCALES |= {"万": 1e4, "萬": 1e4, "亿": 1e8, "億": 1e8}
PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}

_DIGIT_WORD = "|".join(_SMALL.split()[1:10])
_UNDER_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[- ](?:{_DIGIT_WORD})\b)?|{'|'.join(_SMALL.split())})\b"
_SCALE = rf"(?:{'|'.join(SCALES)})\b"
SPELLED = (
    rf"(?:{_UNDER_100}|(?:half[ ])?a(?=[ ]{_SCALE}))"
    rf"(?:[ -]{_SCALE}(?:[ ](?:and[ ])?{_UNDER_100})?){{0,5}}"
    rf"(?:[ ]point(?:[ ](?:zero|{_DIGIT_WORD})\b){{1,3}})?"
)
_FRACTIONS = "¼½¾⅓⅔⅛⅜⅝⅞"
DIGITS = (
    r"(?:\d{1,3}[ -])?\d/(?:[2348]|16)(?![\d/])"
    rf"|(?:\d{{1,3}}[ ]?)?[{_FRACTIONS}]"
    r"|\d{1,3}(?:[ \u00a0\u202f\u2009'’]\d{3}){1,5}(?!\d)(?:[.,]\d{1,9})?"
    r"|\d{1,3}(?:,\d{2,3}){0,5},\d{3}(?!\d)(?:\.\d{1,9})?"
    r"|\d{1,3}(?:\.\d{3}){1,5},\d{1,9}|\d{1,3}(?:\.\d{3}){2,5}(?!\d)"
    r"|\d{1,24}(?:\.\d{1,18}|,\d{1,2}(?!,?\d))?"
    r"|(?<![\w.)])\.\d{1,9}"
)


def parse_spelled_number(written: str) -> float:
    whole, _, decimals = written.lower().partition(" point ")
    total = group = 0.0
    for word in re.findall(r"[a-z]+", whole):
        if word in _WORDS:
            group += _WORDS[word]
        elif word == "half":
            group = 0.5
        elif word in SCALES:
            group = (group or 1) * SCALES[word]
            if SCALES[word] > 100:
                total, group = total + group, 0
    return total + group + sum(_WORDS.get(word, 0) / 10**at for at, word in enumerate(decimals.split(), 1))


def parse_digits(written: str) -> tuple[tuple[float, ...], float]:
    """Return the possible values, likeliest first, and the place value of the last digit written."""
    if written[-1] in _FRACTIONS:
        return (float(written[:-1].strip() or 0) + unicodedata.numeric(written[-1]),), 0.01
    if "/" in written:
        *whole, above, below = map(float, re.findall(r"\d+", written))
        return (sum(whole) + above / (below or 1),), 0.01
    plain = re.sub(r"[\s'’]", "", written)
    if plain.count(".") > 1 or re.search(r"\..*,|,(?:\d{1,2}|\d{4,})$", plain):
        plain = plain.replace(".", "").replace(",", ".")
    plain = plain.replace(",", "")
    step = 10.0 ** -len(plain.partition(".")[2])
    # Much of Europe writes 1,200 as 1.200.
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", written):
        return (float(plain), float(plain.replace(".", ""))), step
    # In a table, "12 500" may as well be two numbers.
    if re.fullmatch(r"\d+(?: [1-9][\d.]+)+", written):
        return (float(plain), *map(float, written.split())), step
    return (float(plain),), step

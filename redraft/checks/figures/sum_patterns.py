"""Patterns for how English words a calculation, in a sentence whose amounts are each replaced by #."""

import re

_UP = r"r[io]se[sn]?|rising|gr[eo]w[sn]?|growth|increas(?:e[sd]?|ing)"
_UP += r"|climb(?:s|ed)?|jump(?:s|ed)?|gain(?:s|ed)?|up"
_DOWN = r"f[ae]ll(?:s|en|ing)?|drop(?:s|ped)?|de(?:creas|clin)(?:e[sd]?|ing)|shr[aiu]nk|reduc(?:ed|tion)|down"
_MOVE = rf"\b(?:(?P<up>{_UP})|(?P<down>{_DOWN}))\b"
_NOUN = r"(?: [a-z][a-z-]*){0,2}?"
_WHEN = r"(?: (?:in|last|this|a year) \w+)?"
_ROUGHLY = r"(?:(?:about|around|roughly|approximately|nearly|almost|some) )?"
_THAN = (
    r"(?:(?P<up>more|higher|greater|larger|bigger|longer)|(?P<down>less|fewer|lower|smaller|shorter)) than"
)
_WHOSE = r"(?: the)?(?: [\w-]+){0,2}?(?:['’]s)?"
_FROM_TO = rf"from {_ROUGHLY}(?P<old>#){_NOUN}{_WHEN} to {_ROUGHLY}(?P<new>#){_NOUN}{_WHEN}"
MULTIPLES = {"doubled": 2, "tripled": 3, "trebled": 3, "quadrupled": 4, "halved": 0.5}
SIGNS = {"+": "+", "plus": "+", "-": "-", "−": "-", "minus": "-", "/": "/", "÷": "/", "divided by": "/"}
SIGN = r"[+−×*÷/x-]|plus|minus|times|divided by|multiplied by"
_TERM = rf"#(?:/[a-z]+|{_NOUN})"


def _compile_all(*sources: str) -> list[re.Pattern[str]]:
    return [re.compile(each, re.IGNORECASE) for each in sources]


CHANGES = _compile_all(
    rf"{_MOVE}(?: by)? {_ROUGHLY}(?P<by>#){_NOUN},? \(?{_FROM_TO}",
    rf"{_FROM_TO}(?:,| \(| —) ?(?:an? )?{_MOVE}(?: of| by)? {_ROUGHLY}(?P<by>#)(?! (?:a|per|each|on|from)\b)",
    rf"{_FROM_TO}(?:,| \(| —) ?an? (?P<by>#) {_MOVE}",
    rf"(?P<by>#) {_MOVE},? {_FROM_TO}",
    rf"{_MOVE}(?: by)? {_ROUGHLY}(?P<by>#) to (?P<new>#){_NOUN},? from (?P<old>#)",
    rf"(?P<new>#){_NOUN}{_WHEN}, (?=up|down){_MOVE} (?:{_ROUGHLY}(?P<by>#) )?from (?P<old>#)",
    rf"{_MOVE}(?: \w+ly)? {_FROM_TO}",
    rf"(?P<new>#){_NOUN}(?:,| is| was| are| were|, which is) (?:(?P<by>#) )?{_THAN}{_WHOSE} (?P<old>#)",
    rf"(?<!than )(?<!nearly )(?<!almost )\b(?P<times>{'|'.join(MULTIPLES)}),? {_FROM_TO}",
)
SHARES = _compile_all(
    rf"(?P<part>#){_NOUN} (?:out )?of (?:the |its |their )?(?P<whole>#){_NOUN}"
    rf"(?:, or| \(|, which is) ?{_ROUGHLY}(?P<share>#)",
    rf"(?P<share>#){_NOUN} \((?P<part>#) (?:out )?of (?P<whole>#)\)",
    rf"(?P<share>#) of (?P<whole>#){_NOUN} (?:is|=|equals|comes to) {_ROUGHLY}(?P<result>#)",
)
EQUATION = re.compile(
    rf"(?P<left>{_TERM}(?: ?(?:{SIGN}) ?{_TERM}){{1,12}})"
    rf" ?(?:=|equals|makes|is|comes to) ?{_ROUGHLY}(?P<result>#)"
    rf"(?! ?(?:{SIGN}) ?[#(])"
)
OPERATOR = re.compile(rf"(?:^| )({SIGN}) ?$")
TOTAL = re.compile(
    rf"(?P<left>#[^#.;:]{{0,40}}(?:(?:, | and )#[^#.;:]{{0,40}}){{1,8}}?)"
    rf",? (?:(?:for|making|giving) a total of"
    rf"|totall?ing|adds? up to) {_ROUGHLY}(?P<result>#)"
)
NOT_A_SUM = re.compile(
    r"\b(?:each|per|every|apiece|including|of (?:which|them|whom)|plus|or|an? (?:day|week|month|year))\b"
)
RANKED = re.compile(r"\b(?:rank\w*|place|position|chart|seed\w*)\b", re.IGNORECASE)

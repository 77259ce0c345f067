"""Hostile texts of any length. Each has variants, so that a draft nearly matches its source."""

import random
import string
from collections.abc import Callable

Piece = Callable[[random.Random], str]


def _word(chance: random.Random) -> str:
    return "".join(chance.choices(string.ascii_lowercase, k=7))


def _number(chance: random.Random) -> int:
    return chance.randint(1, 99_999)


# A text is one of these, over and over. One with form feeds is cut into nine sources, and each
# vertical tab starts another.
_PIECES: dict[str, str | Piece] = {
    "digits": "1",
    "digits with commas": "1,",
    "digits with points": "1.",
    "digits with spaces": "111 ",
    "ranges": "1-",
    "clock times": "9:30-",
    "open brackets": "[",
    "open parentheses": "(a ",
    "open citations": "[1, ",
    "citations": lambda c: f"It rose [{c.randint(1, 9)}]. ",
    "citations of many sources": lambda c: f"It cost £{c.randint(11, 12)} {c.sample(range(1, 10), 4)}.\f",
    "a source for each sentence": lambda c: f"The {_word(c)} wall cost £{_number(c)} in Leeds.\v",
    "citations in a row": "[1]",
    "straight quotes": '"a ',
    "open quotes": "“a ",
    "quotations": lambda c: f"She said “the {_word(c)} wall is {_word(c)} now”. ",
    "one letter": "a",
    "one word": _word,
    "hyphens": "a-",
    "spaces": " ",
    "line breaks": " \n",
    "full stops": ".",
    "initials": "A. ",
    "stars": "*_",
    "combining marks": "e\u0301\u0301\u0301",
    "Chinese": lambda c: chr(c.randint(0x4E00, 0x4E40)),
    "one sentence": lambda c: f"{_word(c)} and ",
    "one sentence of negations": lambda c: f"not {_word(c)}, ",
    "one sentence of figures": lambda c: f"£{_number(c)} for {_number(c)} homes, ",
    "one sentence of names": lambda c: f"{_word(c).title()} {_word(c).title()}, ",
    "one name": lambda c: f"{_word(c).title()} ",
    "number words": "two hundred and ",
    "one sum": lambda c: f"{_number(c)} + ",
    "equations": lambda c: f"{_number(c)} + 2 = ",
    "a repeated sentence": "The wall cost £20 million in 2019. ",
    "figures": lambda c: f"The wall cost £{_number(c)} and rose {c.randint(1, 99)}%. ",
    "dates": lambda c: (
        f"It opens on {c.randint(1, 28)} May {c.randint(1000, 2999)} at {c.randint(1, 11)} pm. "
    ),
    "spelled dates": lambda c: f"The {_word(c)} vote is on Tuesday the first of May at half past six. ",
    "totals": lambda c: (
        f"In total the wall rose {_number(c)}, by £{_number(c)} a month in Q{c.randint(1, 4)}. "
    ),
    "opening hours": lambda c: f"Monday to Friday {c.randint(1, 11)} am to {c.randint(1, 11)} pm, ",
    "names": lambda c: f"The mayor met {_word(c).title()} Smith. ",
    "paragraphs": lambda c: f"The wall is {_word(c)}.\n\n",
    "headings": lambda c: f"# {_word(c)}\n",
    "table rows": lambda c: f"| wall | {_number(c)} |\n",
    "links": "http://a.b/",
    "open JSON": '{"a":[',
}


def _repeated(piece: str | Piece) -> Callable[[int, int], str]:
    def text(size: int, variant: int) -> str:
        shared, own, pieces, length = random.Random(0), random.Random(variant), [], 0
        while length < size:
            pieces.append(piece if isinstance(piece, str) else piece(shared))
            if variant and not isinstance(piece, str) and own.random() < 0.3:
                pieces[-1] = piece(own)
            length += len(pieces[-1])
        # The ending is what makes a pattern fail at last, and start again from the next character.
        return f"{'It' if variant else 'So'} {''.join(pieces)[: size - 8]} x{variant}!"

    return text


def _json(opening: str, piece: Piece, closing: str) -> Callable[[int, int], str]:
    def text(size: int, variant: int) -> str:
        chance = random.Random(variant)
        count = (size - len(opening + closing)) // (len(piece(chance)) + 1)
        return opening + ",".join(piece(chance) for _ in range(count)) + closing

    return text


TEXTS: dict[str, Callable[[int, int], str]] = {name: _repeated(piece) for name, piece in _PIECES.items()} | {
    "nested JSON": lambda size, variant: '{"a":' * (size // 6 - 1) + str(variant) + "}" * (size // 6 - 1),
    "wide JSON": _json("{", lambda c: f'"{_word(c)}":{c.randint(100, 999)}', "}"),
    "JSON records": _json("[", lambda c: f'{{"name":"{_word(c)} [1]","open":true}}', "]"),
    "JSON citations": _json('{"answer":"It rose [1].","citations":[', lambda c: str(c.randint(1, 9)), "]}"),
}

import io
import json

import pytest

from redraft.errors import RedraftError
from redraft.exchange.importing.mapping import from_flags
from redraft.exchange.importing.reader import Options, Reader


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def entries(
    content, name="a.csv", pairs=(), words=(), scale=None, sheet=None, chat=None, rows=None, **options
):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    told = Options(from_flags(pairs, words, (scale or "").split(), sheet, None, chat, rows), **options)
    return list(Reader(file, name, told).entries(lambda entry: entry))


def read(*arguments, **options):
    return [entry.run for entry in entries(*arguments, **options)]


def refusal(*arguments, **options):
    with pytest.raises(RedraftError) as raised:
        read(*arguments, **options)
    return str(raised.value)


def story(run):
    """Each round as its number, draft, critique, verdict and score, without the gaps at the end."""
    told = []
    for each in run.rounds:
        judged = each.assessment
        facts = [
            each.number,
            each.draft,
            *((judged.critique, judged.verdict, judged.score) if judged else ()),
        ]
        while facts[-1] is None:
            facts.pop()
        told.append(tuple(facts))
    return told

import pytest

from redraft.evidence.claims import find_claims
from redraft.evidence.statements import state_claim


def texts(draft):
    return [state_claim(each.sentence) for each in find_claims(draft)]


@pytest.mark.parametrize(
    ("draft", "claims"),
    [
        ("Based on the passages, the pool opens in May [1].", ["The pool opens in May."]),
        ("1. **Cost**: it is free (Passage 2).", ["Cost: it is free."]),
        ("However, the gates shut at 20:00.", ["The gates shut at 8:00 PM."]),
        ("Not included:\n- Towels", ["Not included: Towels."]),
        ("| Pool | Lanes |\n|---|---|\n| North | 6 |", ["Pool: North, Lanes: 6."]),
        ("# Pools\nSure! Here is a summary:\nIs it open?\nThe source does not say when.", []),
        ("Run it:\n```python\nprint(total)\n```", []),
        ("# Mayor resigns over the cost of the pool", ["Mayor resigns over the cost of the pool."]),
        ("The report does not say when, but the cost is £9 million.", ["The cost is £9 million."]),
        ("Police were unable to find the boat.", ["Police were unable to find the boat."]),
    ],
)
def test_a_draft_becomes_plain_claims(draft, claims):
    assert texts(draft) == claims


def test_an_endless_sentence_is_read_in_pieces():
    pieces = texts("harbour " * 500)
    assert max(map(len, pieces)) < 1_000
    assert sum(len(each.split()) for each in pieces) == 500

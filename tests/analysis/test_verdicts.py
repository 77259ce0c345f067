import subprocess
import sys

import pytest

from redraft.analysis.verdicts import effective_verdict, human_verdict, is_overridden
from tests.analysis.builders import said
from tests.conftest import ROOT


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ((), None),
        ((None,), None),
        (("pass", "fail"), None),
        (("fail", None, None), "fail"),
        (("pass", "fail", "pass"), "pass"),
    ],
)
def test_the_human_verdict_is_the_majority(stated, expected):
    assert human_verdict(said(*stated)) == expected


def test_people_outrank_the_critic_unless_they_tie():
    assert effective_verdict("pass", said("fail")) == "fail"
    assert effective_verdict("unknown", said("pass", "fail")) == "unknown"
    assert effective_verdict(None, []) is None


@pytest.mark.parametrize(
    ("critic", "decisions", "expected"),
    [
        ("pass", said("fail"), True),
        ("fail", said("fail", action="override"), True),
        ("pass", said("pass", "pass", "fail"), False),
        ("pass", said("pass", "fail"), False),
        ("unknown", said("fail"), False),
        (None, said("pass"), False),
    ],
)
def test_an_override_is_a_correction_or_a_reversal(critic, decisions, expected):
    assert is_overridden(critic, decisions) is expected


def test_verdicts_and_the_report_load_without_pandas():
    code = "import sys, redraft.analysis.report.stats; print('pandas' in sys.modules)"
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert result.stdout == "False\n"

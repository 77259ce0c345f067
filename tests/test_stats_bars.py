import json

import pytest

from redraft.records import Assessment, Round, Run, Stop
from tests.exchange.test_training import cli
from tests.storage.builders import decide, decision, filled


def passed(home, **label):
    """The critic passes ten drafts, and people fail three of them."""
    rounds = (Round(number=0, draft="A draft.", assessment=Assessment(verdict="pass")),)
    batch = filled(
        home, *(Run(id=str(number), rounds=rounds, stop=Stop(reason="unrecorded")) for number in range(10))
    )
    decide(
        batch,
        *(decision(str(n), run=str(n), verdict="fail" if n < 3 else "pass", **label) for n in range(10)),
    )


def test_a_figure_at_the_bar_passes_and_one_under_it_fails(home):
    passed(home)
    assert "critic's own" in cli("stats", "--min-agreement", 0.7, "--min-pass-rate", 1).stderr
    result = cli("stats", "--json", "--min-agreement", 0.71, "--min-pass-rate", 1, status=1)
    assert "Agreement 0.7 is under the bar of 0.71 (agreement.accuracy, over 10 drafts" in result.stderr
    assert json.loads(result.stdout)["runs"] == 10


def test_an_audit_replaces_the_critics_own_pass_rate(home):
    passed(home, blind=True, random=True)
    assert "pass_rate.corrected.estimate" in cli("stats", "--min-pass-rate", 0.9, status=1).stderr


@pytest.mark.parametrize("flag", ["--min-agreement", "--min-pass-rate"])
def test_an_undefined_figure_meets_no_bar(home, flag):
    assert "undefined" in cli("stats", flag, 0, status=1).stderr
    filled(home)
    assert "undefined" in cli("stats", flag, 0, status=1).stderr


@pytest.mark.parametrize("bar", ["80", "nan", "-1"])
def test_a_bar_is_a_share(bar):
    assert "from 0 to 1" in cli("stats", "--min-agreement", bar, status=2).stderr

from collections import Counter

import pytest

from components.charts.links import Link, read_link
from components.charts.style import PALETTE, escape_label, percent
from components.overview.band_chart import criteria_figure
from components.overview.bar_charts import MAX_STOP_BARS, stops_figure
from components.overview.trajectory_chart import links_by_token, trajectory_figure
from redraft.analysis.overview.scores import build_score_chart, criterion_bands
from tests.analysis.builders import draft, facts, run, said, scored

MARKUP = '<a href="/x">$x$ %{y}</a>'


def chart(runs, decisions=None):
    return trajectory_figure(build_score_chart(facts(runs, decisions)), PALETTE, 300)


def trace(figure, name):
    return next(each for each in figure.data if each.name == name)


def joined(figure):
    return [each.y for each in figure.data if each.mode == "lines"]


def test_a_missing_score_leaves_a_gap():
    figure = chart([scored("a", 0.4, None, 0.6, 0.8)])
    assert trace(figure, "One run").y == (0.4, 0.6, 0.8)
    assert trace(figure, "Median").y == (0.4, 0.4, 0.6, 0.8)
    assert joined(figure) == [(0.6, 0.8, None), ()]


def test_a_rejected_revision_branches_off_and_marks_differ_by_shape():
    rounds = draft(0, "fail", 0.5), draft(1, "fail", 0.2, kept=False), draft(2, "pass", 0.9)
    figure = chart([run("a", *rounds)], {("a", 2): said("fail")})
    assert joined(figure) == [(0.5, 0.9, None), (0.5, 0.2, None)]
    marks = [trace(figure, name) for name in ("One run", "Revision not kept", "Critic overruled")]
    assert [each.y for each in marks] == [(0.5, 0.9), (0.2,), (0.9,)]
    assert len({each.marker.symbol for each in marks}) == 3


def test_a_mark_names_no_run_and_only_the_server_can_follow_it():
    rounds = draft(0, "fail", 0.5), draft(1, "fail", 0.2, kept=False)
    drawn = build_score_chart(facts([run("SECRET", *rounds, batch="SECRET batch")]))
    figure = trajectory_figure(drawn, PALETTE, 300)
    assert "SECRET" not in figure.to_json()
    mark = trace(figure, "Revision not kept").customdata[0]
    assert read_link(mark) is None
    assert read_link(mark, links_by_token(drawn)) == Link(
        "review", {"batch": "SECRET batch", "run": "SECRET", "round": "1"}
    )


def test_the_median_says_how_many_runs_had_stopped():
    figure = chart([scored("a", 0.1, 0.2), scored("b", 0.3)])
    assert figure.layout.xaxis.ticktext == ("First draft", "Round 1")
    assert trace(figure, "Median").hovertext[1].endswith("2 runs, of which 1 had stopped")


def test_users_text_is_escaped_in_every_label():
    runs = [run(MARKUP, draft(0, score=0.5, criteria=((MARKUP, "pass", 1),)), stop=MARKUP, batch=MARKUP)]
    stops = stops_figure(Counter([MARKUP]), PALETTE, 200)
    labels = [
        *stops.data[0].hovertext,
        *stops.layout.yaxis.ticktext,
        criteria_figure(criterion_bands(runs), PALETTE).layout.annotations[0].text,
    ]
    assert all("&lt;a" in text and not any(raw in text for raw in ("<a", "$", "%{")) for text in labels)


def test_a_label_is_cut_before_it_is_escaped():
    assert escape_label("a\n&&&&&", limit=5) == "a &amp;&amp;…"


def test_rare_stop_words_share_a_bar_and_no_run_is_lost():
    bars = stops_figure(Counter(f"word {i}" for i in range(40)), PALETTE, 200).data[0]
    assert (len(bars.x), sum(bars.x)) == (MAX_STOP_BARS + 1, 40)


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0%"), (0.002, "under 1%"), (0.998, "over 99%"), (1, "100%")]
)
def test_a_share_is_not_rounded_to_none_or_all(share, text):
    assert percent(share) == text

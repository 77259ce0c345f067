import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from components.report.formatted import render_excerpt
from redraft.layout.html import render_fragment
from redraft.layout.markdown import lay_out_markdown, looks_like_markdown

BITS = ["# ", "**", "*", "_", "`", "```", "~~", "- ", "1. ", "> ", "|", "|-|-|", "\n", "\n\n", "\r\n", "  "]
BITS += [
    "[",
    "](https://a.b)",
    "![",
    "<",
    ">",
    "<!--",
    "-->",
    "\\",
    "---",
    "===",
    "[^1]: ",
    "Wörd",
    "🙂",
    " Wörd ",
]


def render(text):
    return re.sub(r' (dir|rel)="\w+"|^<div>|</div>$', "", render_fragment(text, lay_out_markdown(text)))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("## Café 🙂 **now**", "<h2>Café 🙂 <strong>now</strong></h2>"),
        ("3. a\n7. b", '<ol><li value="3">a</li><li value="7">b</li></ol>'),
        ("- a\n  - b", "<ul><li>a<ul><li>b</li></ul></li></ul>"),
        ("|a|\n|-|\n|b|extra|", "<table><tr><th>a</th></tr><tr><td>b</td><td>extra</td></tr></table>"),
        ("5*3*2 and __init__", "<p>5*3*2 and __init__</p>"),
        ("<script>x</script>", "<p>&lt;script&gt;x&lt;/script&gt;</p>"),
        ("[a](javascript:x) ![b](https://c)", "<p>[a](javascript:x) ![b](https://c)</p>"),
        ("[a](https://b.c)", '<p><a href="https://b.c">a</a></p>'),
        ("```\n**a**\n```", "<pre><code>**a**\n</code></pre>"),
    ],
)
def test_marks_become_looks_and_all_else_stays_text(text, shown):
    assert render(text) == shown


@settings(max_examples=300)
@given(st.lists(st.sampled_from(BITS), max_size=30).map("".join))
def test_rendering_hides_no_word(text):
    layout = lay_out_markdown(text)
    labels = "".join(each.label or "" for each in layout.blocks)
    shown = html.fromstring(render_fragment(text, layout)).text_content() + labels
    assert layout.length == len(text)
    assert [shown.count(each) for each in ("Wörd", "🙂")] == [text.count(each) for each in ("Wörd", "🙂")]


@pytest.mark.parametrize("text", ["It cost £4 * 2.", '{"a": "**b**"}', "# note\nimport os\n", "A - b\nC - d"])
def test_prose_json_and_programs_are_not_taken_for_markdown(text):
    assert not looks_like_markdown(text)


def test_the_report_shows_a_changed_row_under_its_header():
    text = "# Costs\n\n" + "Filler here. " * 80 + "\n\n|Item|Cost|\n|-|-|\n|<b>Stone|£12|\n|Sand|£3|"
    at = text.index("£12")
    shown = render_excerpt(text, lay_out_markdown(text), [(at, at + 3)], "del")
    assert shown == (
        "<p>[…]</p><div><table><tr><th>Item</th><th>Cost</th></tr>"
        "<tr><td>&lt;b&gt;Stone</td><td><del>£12</del></td></tr></table></div><p>[…]</p>"
    )

import pytest
from hypothesis import given
from hypothesis import strategies as st

from redraft.text.sentences import paragraph_spans, sentence_spans
from redraft.text.words import count_words, token_spans


def cut(spans, text):
    return [text[start:end] for start, end in spans(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "It rained. |Did it stop? |No!",
        "Dr. Ames paid £3.50 at No. 4 on Jan. 5. |She left.",
        "J. R. Bell joined Acme Inc. in the U.S. last year. |He stayed.",
        "It is sold in the U.S. |The price is low.",
        "It opens at 9 a.m. on Monday. |It shuts at 5 p.m. |Come early.",
        "“Is it late?” she asked. |“It is.” |They went.",
        "It cost £4. [1] |It leaks [2]. |It shut.",
        "1. Rinse it. |Dry it.\n|2. Oil it.",
        "Sear each side.|Hold the edges down.",
        "See example.org or Node.js for more.",
        "会议在北京举行。|有三百人参加！",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    assert cut(sentence_spans, marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_a_wrapped_line_continues_its_paragraph_and_a_list_item_does_not():
    text = "The wall was\nrebuilt.\r\n\r\n- stone\n- lime\u2028Last."
    assert cut(paragraph_spans, text) == ["The wall was\nrebuilt.", "- stone", "- lime", "Last."]


@given(st.lists(st.sampled_from([*".!?。\n\r “”[]1", "Dr", "word", "It", "- ", "\u2028"])).map("".join))
def test_sentences_hold_all_the_text_once_and_no_outer_space(text):
    sentences = cut(sentence_spans, text)
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)


def test_tokens_keep_graphemes_whole_and_part_chinese():
    assert cut(token_spans, "cafe\u0301 👩‍👩‍👧🇬🇧 在北京") == ["cafe\u0301", "👩‍👩‍👧", "🇬🇧", "在", "北", "京"]


def test_words_are_counted_as_an_editor_would():
    assert count_words("- A well-kept wall—for £1,200 !") == 5

import pytest

from redraft import refine
from redraft.critics.findings import is_doubt


@pytest.mark.parametrize(
    ("source", "draft", "mended"),
    [
        ("The vote is on Tuesday.", "The vote is on Thursday.", None),
        ("The pool shuts on Sundays.", "The pool shuts on Mondays.", None),
        ("The works begin in June.", "The works begin in July.", None),
        ("Revenue in Q3 was $8m.", "Revenue in Q4 was $8m.", None),
        ("It was his third novel.", "It was his second novel.", None),
        ("The mill opened in 1987.", "The mill opened in the 1970s.", "The mill opened in the 1980s."),
        ("The fee is $20 a month.", "The fee is $20 a year.", None),
        ("Staff get 20 days off a year.", "Staff get 20 days off a month.", None),
    ],
)
def test_one_of_a_set_in_anothers_place_is_corrected(source, draft, mended):
    result = refine(draft=draft, sources=[source])
    assert result.rounds[0].assessment.verdict == "fail"
    assert result.draft == (mended or source)


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ("The shop opens Monday to Friday.", "The shop opens on Wednesday."),
        ("The vote is on Tues. at noon.", "The vote is on Tuesday."),
        ("The council met on Monday and will vote the next day.", "The council will vote on Tuesday."),
        ("The council sat down to vote.", "The council will vote on Tuesday."),
        ("The vote is on 03/04/2026.", "The vote is in April."),
        ("The festival starts in June and lasts three months.", "The festival lasts until August."),
        ("Revenue in the third quarter was $8m.", "Revenue in Q3 was $8m."),
        ("A third of pupils joined the class.", "Pupils joined the first class."),
        ("The band formed in the nineties and split in 2004.", "The band formed in the 1990s."),
        ("The band formed in 1987.", "The band formed in the late 1980s."),
        ("The fee is $20 a month, or $200 annually.", "The fee is $200 a year."),
        ("The fee is $20 a month.", "The fee is $240 a year."),
        ("Doors open at 19:30.", "Doors open at half past seven."),
        ("25% of pupils walk.", "One in four pupils walks."),
    ],
)
def test_what_may_follow_from_the_source_is_not_failed(assess, source, draft):
    assert assess(draft, source).verdict != "fail"


def test_one_that_the_source_gives_elsewhere_is_only_a_doubt(assess):
    found = assess("The vote is on Thursday.", "The vote is on Tuesday. Results come on Thursday.")
    assert [(each.quote, is_doubt(each)) for each in found.findings] == [("Thursday", True)]


def test_an_ordinal_with_a_letter_that_only_matches_by_case_is_read(assess):
    source = "It was his fırst novel, and it is the one that the library has in the hall."
    assert assess("It was his first novel.", source).verdict != "fail"
    assert assess("It was his second novel.", source).verdict == "fail"

import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.checks import CHECKS, applies
from redraft.checks.figures import check as figures
from redraft.loop.apply_fixes import apply_replacements
from redraft.records import Source, Task


def task(*sources, prompt=None):
    return Task(prompt=prompt, sources=tuple(Source(text=text) for text in sources))


def faults(given_task, draft):
    return [each for each in figures.check(given_task, draft) if each.strength != "doubt"]


def all_findings(given_task, draft):
    return [
        finding for check in CHECKS.values() for finding in check(given_task, draft) if not finding.unverified
    ]


def test_the_sample_figures(inputs):
    for row in map(json.loads, (inputs / "figures.jsonl").read_text(encoding="utf-8").splitlines()):
        found = all_findings(task(*row["sources"]), row["draft"])
        flag = row["meta"]["flag"]
        assert [flag in finding.quote for finding in found] == ([True] if flag else []), row["id"]


def test_the_sample_drafts(inputs):
    with (inputs / "drafts.csv").open(encoding="utf-8-sig", newline="") as file:
        found = [all_findings(task(row["source"]), row["draft"]) for row in csv.DictReader(file)]
    assert [[finding.quote for finding in each] for each in found] == [["20"], [], ["$40"]]


SOUND = [
    ("The dam cost £2,340,000.", "The dam cost £2.3m."),
    ("The dam cost 2.5bn euros.", "The dam cost €2,500 million."),
    ("Two hundred and forty-one people came.", "241 people came."),
    ("It sold 1,500,000 copies.", "It sold one and a half million copies."),
    ("It sold 500,000 copies.", "It sold half a million copies."),
    ("It sold 24 eggs.", "It sold two dozen eggs."),
    ("Der Preis ist 1.200,50 €.", "The price is €1,200.50."),
    ("The town has 12 500 homes.", "The town has 12,500 homes."),
    ("售出300万台。", "It sold 3 million units."),
    ("Add ½ cup of milk.", "Add 0.5 cups of milk."),
    ("Turnout was 61.7%.", "Turnout was 62 per cent."),
    ("Half of the pupils walk.", "50% of the pupils walk."),
    ("34% of pupils walk.", "About a third of pupils walk."),
    ("The hall holds 5,210 people.", "The hall holds more than 5,000 people."),
    ("The hall holds 4,987 people.", "The hall holds nearly 5,000 people."),
    ("The trail is 8 km long.", "The trail is about 5 miles long."),
    ("Bake at 350 F.", "Bake at 350°F (175°C)."),
    ("It reached 79 degrees.", "It reached 79 degrees Fahrenheit (26 degrees Celsius)."),
    ("The trial lasts two weeks.", "There is a 14-day trial."),
    ("The cover lasts a year.", "The cover lasts 12 months."),
    ("The cover lasts 365 days.", "The cover lasts 1 year."),
    ("The mast is 30 metres tall.", "The mast is 30m tall."),
    ("The parcel weighs 5 lb.", "The parcel weighs 5 pounds."),
    ("It will cost between £5 million and £10 million.", "It will cost £5-10 million."),
    ("Growth was 3-5%.", "Growth was between 3% and 5%."),
    ("Exports: -3.5%", "Exports fell 3.5%."),
    ("It opened on 2021-03-04.", "It opened in March 2021."),
    ("It opened on 04/03/2021.", "It opened on the 4th of March, 2021."),
    ("The fair runs from 3 to 5 June.", "The fair runs June 3-5."),
    ("Prices rise in 2024. Letters go out in December.", "Letters go out in December 2024."),
    ("All 407 parks are free on April 18-19.", "Parks are free on April 18 and 19 as a treat."),
    ("The plan covers 2023 and 2024.", "The plan covers 2023-24."),
    ("Open 09:00-17:00.", "Open 9-5pm."),
    ("Doors shut at noon.", "Doors shut at 12 p.m. sharp."),
    ("Help is there 24/7.", "Help is there 24 hours a day, 7 days a week."),
    ('{"price": 25, "stars": 4.0}', "It costs $25 and has 4 out of 5 stars."),
    ('{"Monday": "7:0-16:0"}', "Open six days a week, from 7 am."),
    ("Call 555-010-2233.", "Call (555) 010-2233."),
    ("Ames, Bell and Cho voted against.", "Three councillors voted against, for 2 reasons."),
    ("The app runs on laptops.", "The X200 app runs on Windows 11, as in the COVID-19 years."),
    ("Rinse it, then dry it.", "Step 1: rinse it.\n2) Dry it (passages 1 and 2)."),
    ("The pool is shut.", "Here is a summary in 40 words: the pool is shut. See https://example.org/2024/7."),
    ("Beds rose from 40 to 65.", "Beds rose by 25, from 40 to 65."),
    ("Fees rose from £40 to £50.", "Fees rose 25%, from £40 to £50."),
    ("Lee, 23, was a student. Kim was a 29-year-old cook.", "Lee was a 23-year-old student."),
    ("It is the 40th anniversary of the war.", "It is a 40-year war."),
    ("The north wing has 40 beds and the south wing has 65 beds.", "The south wing has 65 beds."),
    ("Sear for 3 minutes a side.Hold the edges for 1 min per side.", "Sear 3 minutes per side."),
    ("In 2019, 300 people came. In 2020, 450 people came.", "300 people came in 2019 and 450 in 2020."),
    ("The vote is on 21 March 2026.", "The vote is on March twenty-first, 2026."),
    ("The vote is on the thirtieth of June.", "The vote is on 30 June."),
    ("Doors open at half past seven.", "Doors open at 7:30pm."),
    ("Doors open at 00:45.", "Doors open at a quarter to one am."),
    ("Doors open at seven o'clock.", "Doors open at 7."),
    ("Sales rose by a quarter to 12 million.", "Sales rose 25% to 12 million."),
    ("Sales were 120 in May and 150 in June.", "Sales rose 25%."),
    ("Sales went to 120 from 150.", "Sales fell by 30."),
    ("The north site has 30 beds. The south site has 45 beds.", "The sites have 75 beds in total."),
    ("30 of the 120 pupils walk.", "25% of pupils walk."),
    ("5% of pupils walk.", "1 in 20 pupils walks."),
    ("The fee is $20 a month.", "The fee is $240 a year."),
    ("The scheme ran from 2010 to 2022.", "The scheme ran for 12 years."),
]


@pytest.mark.parametrize(("source", "draft"), SOUND)
def test_a_sound_draft_has_no_finding(source, draft):
    assert faults(task(source), draft) == []


def test_a_passing_count_in_the_source_is_not_offered_as_a_correction():
    [finding] = figures.check(task("He left the child with the two men."), "The jury had 12 men.")
    assert finding.replacement is None


CORRECTED = [
    ("The dam cost £2.3 million.", "The dam cost £3.2m.", "The dam cost £2.3m."),
    ("The fund holds $4.4 million.", "The fund holds $4 million.", None),
    ("Rates rose 2 percentage points.", "Rates rose 2%.", None),
    ("The plan costs $499 a year.", "The plan costs $599 a year.", None),
    ("The hall holds 4,987 people.", "The hall holds over 5,000 people.", None),
    (
        "The hall holds 4,987 people.",
        "The hall holds about 6,000 people.",
        "The hall holds about 4,987 people.",
    ),
    ("The free trial lasts 14 days.", "It has a free 30-day trial.", "It has a free 14-day trial."),
    ("It has a two-year warranty.", "It has a one-year warranty.", None),
    ("Twelve schools joined.", "In all, 15 schools joined.", "In all, 12 schools joined."),
    ("The mill opened in 1921.", "The mill opened in 1912.", None),
    ("The mill opened in 2001.", "The mill opened in 2000.", None),
    ("The library reopens on 4 May.", "The library reopens on 4 June.", None),
    ("The shop opened on 3 March 2021.", "The shop opened on 3 March 2022.", None),
    ("The clinic closes at 17:30.", "The clinic closes at 5:30 am.", "The clinic closes at 5:30 pm."),
    ("Delivery takes 3-5 days.", "Delivery takes 3-7 days.", None),
    ("The night low was -5°C.", "The night low was 5°C.", None),
    ("The dose is 5 mg daily.", "The dose is 5 g daily.", None),
    ("The battery lasts 10 hours.", "The battery lasts 10 days.", None),
    ("The scheme enrolled 412 patients.", "Overall 421 patients enrolled.", "Overall 412 patients enrolled."),
    ("The vote is on 4 March.", "The vote is on the ninth of March.", None),
    ("Doors open at 19:30.", "Doors open at half past nine.", None),
    ("Call us on 555-010-2233.", "Call us on 555-010-2234.", None),
    ("会议预计有300人参加。", "会议预计有500人参加。", None),
    (
        "Adult tickets cost £12 and child tickets cost £5.",
        "Adult tickets cost £5.",
        "Adult tickets cost £12.",
    ),
    ("The club has 40 members and 12 boats.", "The club has 12 members.", "The club has 40 members."),
    (
        "The north wing has 40 beds and the south wing has 65 beds.",
        "The north wing has 65 beds and the south wing has 40 beds.",
        None,
    ),
]


@pytest.mark.parametrize(("source", "draft", "mended"), CORRECTED)
def test_a_wrong_figure_is_found_and_corrected(source, draft, mended):
    """Where `mended` is None, the correction restores the source's own sentence."""
    found = figures.check(task(source), draft)
    assert found
    assert all(finding.blocking and finding.evidence == source for finding in found)
    assert apply_replacements(task(source), draft, found) == (mended or source)
    assert figures.check(task(source), mended or source) == []


@pytest.mark.parametrize(
    ("source", "draft", "quote"),
    [
        ("The club has 25 members.", "Joining costs $25.", "$25"),
        ("The trial lasts 14 days.", "The 30-day trial is free.", "30-day"),
        ("Sales rose 15%.", "It opened 15 shops.", "15"),
        ("The firm sells chairs.", "The firm sold Acme 300 chairs.", "300"),
        ("The firm sells chairs.", "Nearly 90 people work there.", "90"),
        ("Tickets cost £5. Tickets cost £9.", "Tickets cost £7.", "£7"),
        ("Sales were 150 in May and 120 in June.", "Sales rose 20%.", "20%"),
        ("A ward has 30 beds. A ward has 45 beds.", "A ward has 75 beds.", "75"),
        ("30 of the 120 pupils walk.", "35% of pupils walk.", "35%"),
    ],
)
def test_a_figure_with_no_plain_correction_has_no_replacement(source, draft, quote):
    [finding] = figures.check(task(source), draft)
    assert (finding.quote, finding.replacement, finding.blocking) == (quote, None, True)


@pytest.mark.parametrize(
    ("source", "draft", "quote"),
    [
        ("The pool is shut.", "The pool is shut for three weeks.", "three weeks"),
        ("The pool is shut.", "# Pools in 2031\n\nThe pool is shut.", "2031"),
        ("Sales were 120 in May and 150 in June.", "Sales have a margin of 25%.", "25%"),
        ("Ames, Bell and Cho voted against.", "Three councillors voted against.", "Three"),
        ("The hall holds 900 people.", "The hall holds over 500 people.", "500"),
        ("Delivery takes 3-5 days.", "Delivery takes 4 days.", "4 days"),
        ('{"price": 1200}', "The price is $12.", "$12"),
        ("The vote is on 4 May.", "The vote is on 4 May 2031.", "4 May 2031"),
        ("Il teatro ha trecento posti e apre ogni sera.", "Il teatro ha 300 posti e apre ogni sera.", "300"),
    ],
)
def test_a_figure_that_may_be_right_is_a_doubt(source, draft, quote):
    [finding] = figures.check(task(source), draft)
    assert (finding.quote, finding.strength, finding.blocking, finding.replacement) == (
        quote,
        "doubt",
        False,
        None,
    )


def test_a_figure_from_the_prompt_is_given():
    assert figures.check(task("We sell tea.", prompt="Announce 20% off."), "Tea is 20% off.") == []


def test_without_sources_there_is_nothing_to_judge_by():
    assert not applies("figures", task(), "It costs £5.")
    assert figures.check(task(), "It costs £5.") == []


PIECES = [
    "1",
    "20",
    "000",
    "2021",
    ",",
    ".",
    " ",
    " ",
    "-",
    "/",
    ":",
    "$",
    "%",
    "m",
    "pm",
    "May ",
    "\n",
    "[",
    "]",
]
PIECES += [
    "one ",
    "half ",
    "million ",
    "over ",
    "beds ",
    " to ",
    "½",
    "٣",
    "ſix",
    "İ",
    "°",
    "a ",
    "year",
    "st",
]
figure_soup = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@settings(max_examples=400)
@given(figure_soup, figure_soup)
def test_findings_point_at_their_text_and_mending_never_empties(source, draft):
    found = all_findings(task(source), draft)
    for finding in found:
        assert finding.span is None or draft[finding.start : finding.end] == finding.quote
        assert (
            finding.passage is None or source[finding.passage.start : finding.passage.end] == finding.evidence
        )
    mended = apply_replacements(task(source), draft, found)
    assert mended is None or mended.strip()


@settings(max_examples=400)
@given(figure_soup)
def test_a_copy_of_the_source_is_sound(text):
    assert figures.check(task(text), text) == []


def test_few_drafts_that_people_passed_are_failed(public_data):
    for path in sorted((public_data / "grounding").glob("*.jsonl")):
        rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
        passed = [row for row in rows if row["rounds"][0]["labels"][0]["verdict"] == "pass"]
        failed = sum(bool(faults(task(*row["sources"]), row["rounds"][0]["draft"])) for row in passed)
        assert failed / len(passed) < 0.04, path.name

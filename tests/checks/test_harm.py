"""True text stays as it is, and false text is flagged without loss."""

import json

import pytest

from redraft import refine

HOSTEL = json.dumps(
    {"name": "Tern Hostel", "garden": True, "breakfast": False, "laundry": False, "sauna": None}
)
HOMES = "Home | Cost | Saving\nFlat | 8400 | 120\nTerraced | 10900 | 240"


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def first_look(result):
    return result.rounds[0].assessment


def test_each_sample_comes_out_right_by_its_kind(inputs):
    for row in rows(inputs / "true_and_false.jsonl"):
        result, right = refine(row["task"], draft=row["draft"], sources=row["sources"]), row["meta"]
        found = first_look(result)
        if right["right"] == "true":
            assert (found.verdict != "fail", result.draft) == (True, row["draft"]), row["id"]
        elif right["right"] == "false":
            assert any(each.blocking and right["quote"] in each.quote for each in found.findings), row["id"]
            assert right["keep"] in result.draft, row["id"]
        else:
            assert found.verdict != "pass", row["id"]


def test_a_short_source_that_does_not_look_english_turns_no_check_off(inputs):
    for row in rows(inputs / "short_source.jsonl"):
        found = first_look(refine(row["task"], draft=row["draft"], sources=row["sources"]))
        assert (found.verdict, found.findings[0].quote) == ("fail", "Oscar Penrose")


def test_nor_does_a_source_in_another_language():
    sources = ["The council approved the toll.", "Die Fähre nach Sylt fährt im Winter nur zweimal am Tag."]
    assert (
        first_look(refine(draft="The council did not approve the toll.", sources=sources)).verdict == "fail"
    )


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        (
            "Alder Ward has 32 beds and Birch Ward has 45.",
            "Alder and Birch have 32 and 45 beds, respectively.",
        ),
        ("Rest it for 10 minutes. Some cooks wait 20 minutes.", "Rest it for **10–20** minutes."),
        ("The tent weighs 1.4 kg. The other weighs 2.1 kg.", "The tent is lighter (1.4 vs. 2.1 kg)."),
        ("A case of 24 cans costs $36.", "That works out to $1.50 a can."),
        ("Storage costs $4 a month for each 100 GB.", "Storage of 200 GB costs $8 a month."),
        ("The club went from 1,250 members to 1,000.", "The club lost 250 members."),
        ("The rules are online.", "The [rules](https://example.org/2031/form-77?page=12) are online."),
        (HOMES, "| Saving | Home |\n|---|---|\n| £240 | Terraced |\n| £120 | Flat |\n| £360 | **Total** |"),
        ("Flat 8400 780 660\nTerraced 10900 1150 910", "A flat costs £8,400, and its bill fell to £660."),
        ("Region | Revenue ($ millions)\nNorth | 12.4", "North brought in $12.4 million."),
        ('{"warranty_months": 24}', "The warranty lasts 2 years."),
        (HOSTEL, "Not included:\n- Breakfast\n- Laundry"),
        (
            HOSTEL,
            "| Feature | Offered |\n|---|---|\n| Garden | ✅ |\n| Breakfast | ❌ |\n| Sauna | Unknown |",
        ),
        (HOSTEL, "Breakfast and laundry aren't offered, though there is a garden."),
        (HOSTEL, "There is no laundry, and a garden is open to guests."),
        ("The hall has no lift, but it has a ramp.", "The hall has a ramp."),
        ("Das Werk hat zweihundertfünfzig Mitarbeiter.", "Das Werk beschäftigt 250 Mitarbeiter."),
        (
            "Der Umbau kostet 2.400.000 € und endet am 04.05.2027.",
            "Der Umbau kostet 2,4 Mio. Euro bis Mai 2027.",
        ),
        ("Die Führung beginnt um 14.30 Uhr am Rathaus.", "The tour starts at 2:30 pm."),
        ("La ville a un budget de 18,5 millions d'euros.", "Le budget de la ville est de 18,5 M€."),
        ("Le train part le 1er août à 14 h 30 de la gare.", "The train leaves on 1 August at 14:30."),
        ("La obra costará 1.500 millones de euros en total.", "The works will cost €1.5 billion."),
        ("公司去年收入一亿两千万元，增长百分之八。", "公司去年收入1.2亿元，增长8%。"),
        ("図書館は平成元年に開館し、午後2時に閉まります。", "図書館は1989年に開館した。14時に閉まる。"),
    ],
)
def test_true_text_has_no_sure_finding_and_is_not_changed(source, draft):
    result = refine(draft=draft, sources=source)
    assert [each.problem for each in first_look(result).findings if not each.unverified] == []
    assert (result.verdict != "fail", result.draft) == (True, draft)


@pytest.mark.parametrize(
    ("source", "draft", "wrong", "right"),
    [
        ("Bills fell by 21% on average.", "- **Bills fell by {}** on average.", "31%", "21%"),
        ("Bills fell by 21% on average.", "Bills fell by **{}**% on average.", "31", "21"),
        ("Records are kept for 7 years.", "Records are kept for **{}** years.", "4", "7"),
        ("The average low is 56 degrees.", "The average low is {} degrees Fahrenheit.", "31", "56"),
        ("The dam cost $1,200,000 to build.", "The dam cost {} to build.", "$1.7 million", "$1.2 million"),
        (HOMES, "| Home | Saving |\n|---|---|\n| Terraced | {} |", "£620", "£240"),
        (HOMES, "| Home | Saving |\n|---|---|\n| Terraced | {} |", "£120", "£240"),
        (
            '[{"name": "Ada", "price": 15}, {"name": "Bo", "price": 25}]',
            "Bo has a price of {}.",
            "$40",
            "$25",
        ),
        (
            "Revenue rose 19%. Earnings rose 38%.",
            "Revenue and earnings rose 19% and {}, respectively.",
            "45%",
            "38%",
        ),
        ("Ein Haushalt spart im Jahr 1.250 €.", "Ein Haushalt spart im Jahr {} Euro.", "1.900", "1.250"),
        ("Le prix du billet est de 3,5 € en ville.", "Le prix du billet est de {} € en ville.", "4,5", "3,5"),
        ("El museo abre el 4 de mayo de 2027.", "El museo abre el {} de mayo de 2027.", "9", "4"),
        ("図書館の蔵書は350,000冊です。", "図書館の蔵書は{}冊です。", "53万", "35万"),
    ],
)
def test_the_one_right_value_is_put_in_and_nothing_else_changes(source, draft, wrong, right):
    assert refine(draft=draft.format(wrong), sources=source).draft == draft.format(right)


@pytest.mark.parametrize(
    ("source", "draft", "quote"),
    [
        ("The library reopens in May.", "The library reopens in May, with 42% more space. It is big.", "42%"),
        ("Corvan shipped 310 units in spring and 420 in autumn.", "Corvan shipped 830 units. Good.", "830"),
        ("The trial had 1,240 homes.", "The trial had **1**,940 homes.", "1**,940"),
        ("The gate is Gate 16 or Gate 18.", "Go to Gate 61.", "61"),
        ("The council did not approve the toll.", "It met. The council approved the toll.", "approved"),
        (
            "Trelex is approved for adults but is not approved for children.",
            "Trelex is approved for children.",
            "children",
        ),
        (HOSTEL, "Tern Hostel is small.\n- **Breakfast:** Included", "Breakfast"),
        (HOSTEL, "Tern Hostel does not have a laundry or a garden.", "garden"),
        ("Garden: yes\nBreakfast: no", "The hostel offers breakfast.", "breakfast"),
        (
            json.dumps({"text": "The council did not approve the toll."}),
            "The council approved the toll.",
            "approved",
        ),
    ],
)
def test_any_other_fault_is_flagged_and_left_for_a_person(source, draft, quote):
    result = refine(draft=draft, sources=source)
    assert (result.verdict, result.draft, result.stop_reason) == ("fail", draft, "needs_human")
    assert [quote in each.quote for each in result.unresolved] == [True]


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ("Storage costs $4 a month for 100 GB.", "Storage costs $7 a month for 200 GB."),
        ("In 2023 the mill made 410 tonnes of flour.", "In 2024 the mill made 530 tonnes of flour."),
        ("Home | Cost | Saving\nFlat | 8400 | 120", "| Home | Cost |\n|---|---|\n| Terraced | £10,900 |"),
        ("Home | Cost | Saving\nFlat | 8400 | 120", "A terraced house has a cost of £10,900."),
        ("Home,Cost,Saving\nFlat,#DIV/0!,120", "| Home | Cost |\n|---|---|\n| Flat | £8,400 |"),
        ("A room for 2 nights costs £140.", "A room for 3 nights costs £195."),
    ],
)
def test_a_figure_for_another_case_is_not_replaced_with_the_sources(source, draft):
    result = refine("What about 200 GB, 2024 or 3 nights?", draft=draft, sources=source)
    assert (result.verdict != "pass", result.draft) == (True, draft)


@pytest.mark.parametrize(
    "table",
    [
        "Home,Cost,Saving\nFlat,8400,120\n   \nTerraced,10900,240",
        "```csv\nHome,Cost,Saving\nFlat,8400,120\nTerraced,10900,240\n```",
        "Trial costs,,\n,,\nHome,Cost,Saving\nFlat,8400,120\nTerraced,10900,240",
        "Home, Cost, Saving\nFlat, 8400, 120\nTerraced, 10900, 240",
        "Saving,Cost,Home\n120,8400,Flat\n240,10900,Terraced",
        "Note,Home,Cost,Saving\n,Flat,8400,120\n,Terraced,10900,240",
    ],
)
def test_a_table_as_people_save_it_reads_the_same(table):
    draft = "#\xa0In 2031\n\n| Home | Cost | Saving |\n|-|-|-|\n"
    draft += "| Flat | £8,400 | £120 |\n| Terraced | £10,900 | £{} |"
    result = refine(draft=draft.format(620), sources=table)
    assert [each.quote for each in first_look(result).findings if each.blocking] == ["£620"]
    assert result.draft == draft.format(240)


def test_two_swapped_figures_are_both_mended():
    draft = "Alder Ward and Birch Ward have {} and {} beds, respectively."
    result = refine(draft=draft.format(45, 32), sources="Alder Ward has 32 beds and Birch Ward has 45.")
    assert result.draft == draft.format(32, 45)


def test_json_around_a_source_changes_neither_verdict_nor_score():
    source = "The council will repair the harbour wall next spring, and the quay will stay open."
    draft = "The council will repair the harbour wall. The contractor was fined for fraud."
    bare, wrapped = (refine(draft=draft, sources=each) for each in (source, json.dumps({"text": source})))
    assert (bare.verdict, bare.score) == (wrapped.verdict, wrapped.score)
    assert bare.verdict != "pass"


def test_a_reversal_that_the_checks_cannot_read_does_not_pass():
    result = refine(
        draft="Le maire a signé le contrat hier.", sources="Le maire n'a pas signé le contrat hier."
    )
    assert result.verdict == "unknown"

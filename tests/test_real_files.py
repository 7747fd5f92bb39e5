"""Tables as real tools write them, and ordinary data that only looks like their quirks."""

import csv
import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from mmhc_core import Column, InputError, Project, learn, open_project, prepare
from mmhc_core.data.bins import parse_cuts
from mmhc_core.data.order import natural_order
from mmhc_core.data.prepare import apply_recipe, row_by_row
from mmhc_core.data.read import DETECT, NoTable, read
from mmhc_core.data.recipe import Recipe
from mmhc_core.files.project import project_bytes

ROWS = 120
RNG = np.random.default_rng(2)
AGES = RNG.integers(18, 80, ROWS).tolist()
GROUPS = RNG.choice(["north", "south", "west"], ROWS).tolist()
ANSWERS = RNG.choice(["yes", "no"], ROWS).tolist()
COSTS = RNG.gamma(3, 20, ROWS).round(2).tolist()
BODY = [list(row) for row in zip(GROUPS, ANSWERS, AGES, COSTS, strict=True)]
NAMES = ["Region", "Smoker", "Age", "Cost"]


def saved(*rows):
    csv.writer(buffer := io.StringIO()).writerows(rows)
    return buffer.getvalue().encode()


def reading(*rows):
    return read(saved(*rows), "table.csv")


def beside_groups(name, cells):
    """The prepared file of these cells, repeated, beside a plain column."""
    rows = max(ROWS, len(cells))
    return prepare(
        reading([name, "group"], *zip((cells * ROWS)[:rows], (GROUPS * 9)[:rows], strict=True)).frame
    )


@pytest.mark.parametrize(
    ("values", "markers"),
    [
        (AGES, [-1] * 3),
        (AGES, [999]),
        (COSTS, [-200] * 9),
        (AGES, [-9, -8, 998, 999] * 2),
        (COSTS, [-999.9, 9999.99]),
        ([cost - 60 for cost in COSTS], [-9999]),
        ([age * 1000 - 18000 for age in AGES], [-9] * 3),
        ([1, 2, 3, 4, 5] * 20, [-1, 99]),
        ([*range(11)] * 9, [77, 88, 99] * 2),
        ([0, 1] * 40, [-99] * 4),
        ([age % 30 for age in AGES], [-1] * 30),
        (AGES, ["*", "..", "n.a."]),
        (GROUPS, ["nan", "NULL", "-", "*"]),
        (GROUPS, ["NA"] * 3),
        (GROUPS, ["N/A"] * 50),
        (ANSWERS, ["NA"] * 60),
    ],
)
def test_markers_are_gaps(values, markers):
    data = beside_groups("x", [*(values * 2)[:ROWS], *markers])
    assert data.frame["x"].isna().tolist() == [False] * ROWS + [True] * len(markers)


@pytest.mark.parametrize(
    "values",
    [
        [*AGES, 88, 97, 99],
        [-1, 0, 1],
        [-1, 1],
        [-2, -1, 1, 2],
        [-3, -2, -1, 0, 1, 2, 3],
        [*range(-9, 25)],
        [-1, *range(30)],
        [-7, -1, *(age % 22 for age in AGES)],
        [*range(101)],
        [9.99, 19.99, 29.99, 99.99],
        [99, 199, 299, 999],
        [*(round(cost / 8) for cost in COSTS), 99],
        [1, 2, 3, 4, 5, 9],
        ["EU", "NA", "AS"],
        [*["DE", "FR", "US"] * 30, "NA"],
        [*["Europe", "Asia", "Africa"] * 30, "NA"],
        ["+", "-", "++"],
        ["-", "1+", "2+", "3+"],
        [21, 30, 95],
        [*COSTS, *[-100] * 9],
        [*COSTS, -200],
        [0, 9, 29, 99],
        ["ns", "*", "**"],
        ["present", "null"],
        ["None", "Mild", "Severe"],
    ],
)
def test_real_values_are_not_markers(values):
    assert beside_groups("x", values).gaps == 0


def test_markers_can_be_kept_and_are_offered_again_by_a_reopened_project():
    data = beside_groups("x", [*AGES, -99])
    [keep] = data.origin.offers
    kept = apply_recipe(data.origin.table, keep.applied_to(data.origin.recipe))
    assert (keep.label, kept.values[0][-1], keep.sentence in data.notes) == ("Keep -99 as data", -99, True)
    origin = open_project(project_bytes(Project(learn(kept)))).run.data.origin
    assert [offer.label for offer in origin.offers] == ["Set -99 as missing"]
    assert apply_recipe(origin.table, origin.offers[0].applied_to(origin.recipe)).gaps == 1


@pytest.mark.parametrize("import_ids", [True, False])
def test_qualtrics_has_rows_of_questions_under_its_names(import_ids):
    extra = [["Where do you live?", "Do you smoke?"], ['{"ImportId":"QID1"}', '{"ImportId":"QID2"}']]
    frame = reading(["Q1", "Q2"], *extra[: 1 + import_ids], *zip(GROUPS, ANSWERS, strict=True)).frame
    assert frame.to_dict("list") == {"Q1": GROUPS, "Q2": ANSWERS}
    data = prepare(frame)
    named = apply_recipe(frame, data.origin.offers[0].applied_to(Recipe()))
    assert named.names == tuple(extra[0])


@pytest.mark.parametrize("plain_question", [True, False])
def test_surveymonkey_puts_items_under_a_question(plain_question):
    items = ["Tea", "Milk", "Juice", "Water", "Beer", "Wine"]
    ticks = RNG.random((ROWS, len(items))) < 0.7
    rows = [
        ["Respondent ID", "Drinks?", *[""] * 5, "Rate", "", "Smoker"],
        ["", *items, "Bus", "Tram", "Response"],
        *(
            [10**10 + n**3, *np.where(ticks[n], items, ""), n % 5 + 1, n % 3 + 1, ANSWERS[n]]
            for n in range(ROWS)
        ),
    ]
    data = prepare(reading(*(row[: 9 + plain_question] for row in rows)).frame)
    assert data.names[:8] == (*(f"Drinks?: {item}" for item in items), "Rate: Bus", "Rate: Tram")
    assert (data.gaps, data.codes[:6].T.tolist()) == (0, ticks.tolist())


def test_the_items_of_a_question_may_be_numbers():
    rows = [["Age", "Rate", ""], ["", 1, 2], *zip(AGES, ANSWERS, ANSWERS[::-1], strict=True)]
    assert list(reading(*rows).frame) == ["Age", "Rate: 1", "Rate: 2"]


def test_names_in_two_rows_of_which_the_upper_is_sparse():
    rows = [["", "Before", "", "After", ""], ["Region", "Age", "Cost", "Age", "Cost"]]
    frame = reading(*rows, *([row[0], *row[2:] * 2] for row in BODY)).frame
    assert list(frame) == ["Region", "Before: Age", "Before: Cost", "After: Age", "After: Cost"]


@pytest.mark.parametrize(
    ("cells", "answers"),
    [
        (["a;c", "b", "a;b;c", ""], ["a", "b", "c"]),
        (["Bus;Tram;", "Tram;", "Bus;"], ["Bus", "Tram"]),
        (
            ["Bus, Web (app, site)", "Web (app, site), Tram", "Tram", "Bus, Tram"],
            ["Bus", "Tram", "Web (app, site)"],
        ),
        (["1,2,4", "2", "1,4"], ["1", "2", "4"]),
        (["1,2", "1,3", "2,3", "2", "3"], ["1", "2", "3"]),
        (["1,2", "1,10", "3"], ["1", "2", "3", "10"]),
        (["Action|Drama", "Drama", "Comedy|Drama"], ["Action", "Comedy", "Drama"]),
    ],
)
def test_several_answers_become_columns(cells, answers):
    rows = [["q", "group"], *zip(cells * ROWS, GROUPS, strict=False)]
    found = reading(*rows)
    assert list(found.frame) == [*(f"q: {answer}" for answer in answers), "group"]
    assert found.frame.iloc[0, :-1].tolist() == [
        "yes" if answer in cells[0] and answer != "10" else "no" for answer in answers
    ]
    assert found.frame.isna().any(axis=None) == ("" in cells)
    whole = read(saved(*rows), "table.csv", found.offers[-1].applied_to(DETECT)).frame
    assert whole["q"].dropna().nunique() == len(set(cells) - {""})


@pytest.mark.parametrize(
    "cells",
    [
        ["Yes, often", "Yes, rarely", "No, never", "No"],
        ["Paris, France", "France", "Rome, Italy", "Italy"],
        ["Smith, Ann", "Smith, Bob", "Jones, Ann", "Jones, Bob"],
        ["1,5", "2,5", "3", "3,5"],
        ["1,3", "1,7", "2", "2,3", "2,7", "3,3"],
        ["1,65", "1,7", "1,80"],
        ["1,4", "1,5", "1,6", "1,7", "1,8", "1,9", "2"],
        ["1", "1,3", "1,5", "1,7", "2", "2,3", "2,7", "3", "3,7"],
        ["Yes; often", "Yes; rarely", "No"],
        ["Food|Fruit|Apples", "Food|Fruit|Pears", "Food|Meat", "Toys"],
        ["1,200", "2,500", "900"],
        ["$1,000-$1,999", "$2,000-$2,999", "$3,000+"],
        ["a;b;c", "b;a;c", "c;b;a"],
    ],
)
def test_one_answer_with_a_separator_stays_one(cells):
    data = beside_groups("q", cells)
    assert (data.names, len(data.levels[0])) == (("q", "group"), len(cells))


SUMS = [sum(AGES), round(sum(COSTS), 2)]
MEANS = [round(np.mean(AGES), 1), round(np.mean(COSTS), 2)]


@pytest.mark.parametrize(
    "footer",
    [
        [["", "", *SUMS]],
        [["", "", "", SUMS[1]]],
        [["All", "All", *SUMS]],
        [["Overall", "", *MEANS]],
        [["Whole country", "", *SUMS]],
        [["Yhteensä", "", MEANS[0], SUMS[1]]],
        [["", "", *MEANS]],
        [["", "", *SUMS], ["", "", *MEANS]],
        [["Mean", "", *MEANS], ["SD", "", 17.1, 33.2], ["Max", "", 79, 190]],
        [["", "", *SUMS], [], ["Source: us", "", "", ""]],
    ],
)
def test_totals_are_no_rows(footer):
    assert reading(NAMES, *BODY, *footer).frame.to_numpy().tolist() == BODY


def test_totals_above_and_among_the_rows_and_the_offer_to_keep_them():
    assert reading(NAMES, ["Country", "", *SUMS], *BODY).frame.to_numpy().tolist() == BODY
    parts = [[f"{name} Total", "", 9000, 9000] for name in ("north", "south")]
    rows = [NAMES, *BODY[:50], parts[0], *BODY[50:], parts[1], ["", "", *SUMS]]
    found = reading(*rows)
    assert found.frame.to_numpy().tolist() == BODY
    assert len(read(saved(*rows), "t.csv", found.offers[0].applied_to(DETECT)).frame) == ROWS + 3


@pytest.mark.parametrize(
    "last",
    [
        ["north", "no", *SUMS],
        ["", "", 40, 900.5],
        ["Total Recall", "", 40, 12.5],
        ["Mean Creek", "", 40, 12.5],
        ["Max", "", 40, 12.5],
        ["far north east", "", "", ""],
        ["", "yes", "", ""],
    ],
)
def test_a_real_last_row_is_kept(last):
    assert len(reading(NAMES, *BODY, last).frame) == ROWS + 1


@pytest.mark.parametrize(
    "top",
    [
        [["Clinic survey", "spring", "draft", "v2"], [], NAMES],
        [["Survey"] * 4, NAMES],
        [["Report 2024", "Printed 3 May", "Dept. 7", "Page 1"], NAMES],
        [["Exported", "2026-03-01", "by", "admin"], NAMES],
        [["Study:", "Clinic", "Wave:", "two"], ["", "", "", ""], NAMES],
        [NAMES, []],
        [NAMES, ["where", "now", "years", "euros"]],
        [["Clinic survey", "", "", "March"], NAMES],
    ],
)
def test_the_names_are_found_among_titles(top):
    frame = reading(*top, *BODY).frame
    assert (list(frame), frame.to_numpy().tolist()) == (NAMES, BODY)


@pytest.mark.parametrize("level", ["Average", "Total", "All"])
def test_the_last_level_of_a_sorted_table_is_no_footer(level):
    rows = [["Good" if n < 400 else level, AGES[n % ROWS]] for n in range(430)]
    assert reading(["Rating", "Age"], *rows).frame.to_numpy().tolist() == rows


@pytest.mark.parametrize("levels", [["Subtotal", "Total"], ["Iron", "Iron Total", "Fat", "Fat Total"]])
def test_a_level_may_be_called_as_a_subtotal_is(levels):
    rows = [list(row) for row in zip(levels * ROWS, AGES, COSTS, strict=False)]
    assert reading(["Kind", "Age", "Cost"], *rows).frame.to_numpy().tolist() == rows


@pytest.mark.parametrize("above", [True, False])
def test_subtotals_that_fill_their_rows_add_up_their_groups(above):
    groups = [[[name, age] for age in AGES[at : at + 9]] for at, name in enumerate("abc")]
    rows = []
    for group in groups:
        rows += [*group, ["Subtotal", sum(age for _, age in group)]][:: -1 if above else 1]
    assert len(reading(["Kind", "Age"], *rows).frame) == 27


def test_a_remark_beside_the_first_row_does_not_make_it_names():
    rows = [[1, 1, 33, "check this"], *([n % 3, n % 4, AGES[n], ""] for n in range(ROWS))]
    frame = reading(["a", "b", "Age", ""], *rows).frame
    assert (list(frame)[:3], len(frame)) == (["a", "b", "Age"], ROWS + 1)


def test_a_denial_is_no_tick_and_a_refusal_no_denial():
    frame = pd.DataFrame({"a": ["no", None] * 60, "b": ["yes", "refused"] * 60, "c": GROUPS})
    assert prepare(frame, columns={"b": Column(missing=["refused"])}).names == ("c",)


def test_a_numbering_by_name_is_offered_as_a_variable():
    data = beside_groups("Platelet number", JUMPS)
    [offer] = data.origin.offers
    assert apply_recipe(data.origin.table, offer.applied_to(Recipe())).kinds[0] == "number"


def test_a_zip_may_hold_a_packed_table():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("t.csv.gz", gzip.compress(saved(NAMES, *BODY)))
    assert read(buffer.getvalue(), "t.zip").frame.to_numpy().tolist() == BODY


def test_a_name_may_be_a_value_too():
    rows = [["m", "Smoker", "Single"], ["f", "Never", "Married"]] * 30
    assert reading(["Sex", "Smoker", "Married"], *rows).frame.to_numpy().tolist() == rows
    assert reading(*rows).frame.to_numpy().tolist() == rows


JUMPS = [100 + n * n for n in range(ROWS)]


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        *((name, JUMPS, None) for name in ("id", "PatientID", "case_no", "SEQN", "userid", "Respondent")),
        ("subject", [101 + n // 3 for n in range(ROWS)], None),
        ("x", list(range(ROWS)), None),
        ("site_id", [100 + 7 * (n % 15) for n in range(ROWS)], "category"),
        ("zip", [10001 + n % 20 for n in range(ROWS)], "category"),
        *((name, JUMPS, "number") for name in ("population", "paid", "uric acid", "number of staff")),
        *((name, JUMPS, "number") for name in ("Glycemic Index", "thyroid")),
        ("row index", JUMPS, None),
        ("revenue", [10**8 + 10**4 * n for n in JUMPS], "number"),
        ("age", list(range(ROWS)), "number"),
        ("Alter", [18 + n // 2 for n in range(ROWS)], "number"),
        ("x", [18 + n // 2 for n in range(ROWS)], "number"),
        ("x", list(range(1900, 1900 + ROWS)), "number"),
        ("x", [f"{n} kg" for n in range(ROWS)], "number"),
        ("x", [f"{n},5°C" for n in range(ROWS)], "number"),
        ("x", [f"{n} {'kg' if n % 2 else 'lb'}" for n in range(ROWS)], None),
    ],
)
def test_identifiers_go_by_name_and_values(name, values, kind):
    report = beside_groups(name, values).origin.columns[0]
    assert (report.kind if report.included else None) == kind


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["1.1", "1.10", "2.1", "NA"], 3),
        (["01", "1", "2"], 3),
        (["AA", "Aa", "aa"], 3),
        (["AaBb", "AABB", "aabb"], 3),
        (["1.5", "1.50", "2", "2.0"], 2),
        (["Y", "y", "N", "n"], 2),
        (["NO", "No", "no.", "yes"], 2),
    ],
)
def test_different_levels_stay_apart_and_spellings_do_not(cells, levels):
    assert len(beside_groups("x", cells).levels[0]) == levels


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree;Disagree;Slightly disagree;Neither agree nor disagree;Agree;Not sure",
        "Disagree strongly;Disagree a little;Agree a little;Agree strongly",
        "Extremely unlikely;Unlikely;Neutral;Somewhat likely;Very likely;Don’t know",
        "Not at all important;Not very important;Somewhat important;Important;Very important;N/A",
        "Very dissatisfied;Somewhat dissatisfied;Satisfied;Completely satisfied;Prefer not to say",
        "Not at all;A little;Moderately;Quite a bit;Extremely",
        "Much worse;Somewhat worse;About the same;Better;Much better",
        "Not likely at all;Not very likely;Somewhat likely;Very likely",
        "Very unlikely;Unlikely;Equally likely and unlikely;Likely;Not applicable to me",
        "Not important at all;Of little importance;Important;Very important",
        "No risk;Low risk;Moderate risk;High risk;Very high risk",
        "Strongly disagree;Disagree;Agree;Strongly agree;I have not used it",
        "Definitely would not;Probably would not;Probably would;Definitely would",
        "low;med;high;vhigh",
        "None;Little;Some;A lot;DK",
        "Strongly oppose;Oppose;Support;Strongly support",
        "Never;Rarely;Sometimes;Most of the time;Always;Other",
        "Less than 6 months;6-11 months;1-2 years;3+ years;Don't know",
        "Under $25,000;$25,000 to $49,999;$50,000 to $99,999;$100,000 or more",
        "None;1-2;3-5;More than 5",
        "1 - Poor;2;3;10 - Great",
    ],
)
def test_scales_are_put_in_order(scale):
    assert natural_order(sorted(scale.split(";"))) == scale.split(";")


def test_a_table_of_counts_is_its_rows():
    table = pd.DataFrame({"A": list("xxyy"), "B": list("pqpq"), "Freq": [90, 10, 0, 70]})
    [offer] = prepare(table).origin.offers
    data = apply_recipe(table, offer.applied_to(Recipe()))
    pd.testing.assert_frame_equal(
        data.frame, prepare(table.loc[table.index.repeat(table["Freq"]), ["A", "B"]]).frame
    )
    run = open_project(project_bytes(Project(learn(data)))).run
    assert (len(run.arcs), run.data.rows, len(row_by_row(run.data.origin).table)) == (1, 170, 170)
    assert not prepare(pd.concat([table] * 2)).origin.offers
    for counts, message in (([0.5, 1, 1, 1], "whole number"), ([1e12, 1, 1, 1], "limit of 10,000,000 rows")):
        with pytest.raises(InputError, match=message):
            prepare(table.assign(Freq=counts), counts="Freq")


def test_a_missing_value_that_does_not_occur_is_not_reported_as_read():
    notes = prepare(pd.DataFrame({"a": AGES, "b": GROUPS}), columns={"a": Column(missing=[-7])}).notes
    assert [note for note in notes if "-7" in note] == [
        "a does not hold -7, which was to be read as missing."
    ]


@pytest.mark.parametrize(
    ("encoding", "rows"),
    [
        ("cp1250", "Płeć;Miasto mężczyzna;Łódź kobieta;Kraków"),
        ("cp1250", "pohlaví;město muž;Plzeň žena;Třebíč"),
        ("iso8859-2", "Płeć;Miasto mężczyzna;Śląsk kobieta;Oświęcim"),
        ("iso8859-7", "φύλο;πόλη άνδρας;Άρτα γυναίκα;Πάτρα"),
        ("koi8-r", "пол;город мужской;Москва женский;Казань"),
        ("cp1252", "price;group £5;a £7;b"),
        ("cp1253", "φύλο;πόλη άνδρας;Αθήνα γυναίκα;Πάτρα"),
        ("cp1254", "cinsiyet;şehir kadın;İstanbul erkek;Muğla"),
        ("cp1255", "מין;עיר זכר;חיפה נקבה;ירושלים"),
        ("cp1256", "الجنس;المدينة ذكر;القاهرة أنثى;دمشق"),
    ],
)
def test_code_pages(encoding, rows):
    header, *body = rows.split()
    text = "\n".join([header, *body * 30])
    found = read(text.encode(encoding), "t.csv")
    pd.testing.assert_frame_equal(found.frame, read(text.encode(), "t.csv").frame)
    assert any(f"“{word}”" in found.notes[0] for word in rows.replace(";", " ").split())


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
@pytest.mark.parametrize(
    "text",
    ["Access denied\nPlease sign in\nand try again", "Access is denied\nPlease sign in\nand try again\n"],
)
def test_a_message_is_no_table(text, name):
    with pytest.raises(InputError, match="not a"):
        read(text.encode(), name)


def test_a_small_table_of_words_is_no_message():
    assert reading(["name", "city"], ["José", "São Paulo"], ["Ann", "Bern"]).frame.shape == (2, 2)


def test_negatives_as_accountants_write_them():
    frame = reading(["a", "b", "c"], ["(1,200.50)", "3.5-", "(1)"], ["7", "2", "(2)"]).frame
    assert frame.to_dict("list") == {"a": [-1200.5, 7], "b": [-3.5, 2], "c": ["(1)", "(2)"]}


def test_a_refusal_offers_the_separator():
    content = b"a~b\n" + b"x~1\ny~2\n" * 9
    with pytest.raises(NoTable) as refusal:
        read(content, "t.txt")
    assert refusal.value.detected.separator == ","
    assert read(content, "t.txt", refusal.value.offers[0].applied_to(DETECT)).frame.shape == (18, 2)


@pytest.mark.parametrize(
    ("text", "cuts"),
    [
        ("2,000; 5,000", (2000, 5000)),
        ("2,000, 5,000", (2000, 5000)),
        ("2,000 5,000", (2000, 5000)),
        ("2 000; 5 000", (2000, 5000)),
        ("2,000", (2000,)),
        ("1,125; 2,5", (1.125, 2.5)),
        ("-1.5; −0.5; 1e3", (-1.5, -0.5, 1000)),
        ("18,65", (18, 65)),
        ("18, 65", (18, 65)),
        ("100,200,300", (100, 200, 300)),
        ("100 200", (100, 200)),
        ("", ()),
    ],
)
def test_cut_points_as_people_type_them(text, cuts):
    assert parse_cuts(text) == cuts

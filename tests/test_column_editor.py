import pandas as pd
import pytest

from mmhc_core import Column
from mmhc_core.data.read import ReadOptions
from mmhc_core.data.recipe import ColumnReport, Recipe
from pages.panels.data.columns import edited
from pages.panels.data.one_column import CATEGORIES, OWN, WIDTH
from pages.state import session
from tests.studies import open_page, uploaded, with_file


@pytest.fixture
def app(monkeypatch):
    table = pd.DataFrame(
        {
            "Age": [n / 2 for n in range(59)] + [-99],
            "Pet": ["cat", "dog", "<b>fish</b>", "Cat", "cat", None] * 10,
            "*Id*": [f"P{n}" for n in range(60)],
            "Day": pd.date_range("2026-01-01", periods=60),
            "Nothing": [None] * 60,
        }
    )
    return open_page(monkeypatch, uploaded(table), "data")


def prepared():
    return session.tab().study.inputs.data


def widget(app, label):
    assert not app.exception
    kinds = ("selectbox", "multiselect", "number_input", "text_input", "checkbox", "button")
    return next(each for kind in kinds for each in app.main.get(kind) if each.label.startswith(label))


def put(app, label, value):
    widget(app, label).set_value(value).run()
    assert not app.exception


def levels(name):
    data = prepared()
    return data.levels[data.number(name)]


def test_the_overview_has_a_row_for_each_column(app):
    table = app.dataframe[0].value
    assert table["Used as"].tolist()[:3] == ["Number", "3 levels", "Left out: an identifier"]
    assert (table["Gaps"][1], list(table["Distribution"][1])) == (10, [1 / 3, 1, 1 / 3])


def test_edits_to_the_overview_become_choices():
    reports = (ColumnReport("a", "b"), ColumnReport("c", "c"))
    recipe = edited(
        Recipe({"a": Column(rename="b")}), reports, {0: {"Name": None}, 1: {"Include": False, "Name": " d"}}
    )
    assert recipe == Recipe({"c": Column(include=False, rename="d")})


def test_own_cut_points_labels_and_missing_codes(app):
    put(app, "Values that mean missing", ["-99"])
    put(app, "Use the numbers as", OWN)
    put(app, "Cut points", "2,5; 18")
    assert levels("Age") == ("< 2.5", "2.5 to < 18", "≥ 18")
    put(app, "Labels", "baby, child, adult")
    assert (levels("Age"), prepared().gaps) == (("baby", "child", "adult"), 11)
    put(app, "Use the numbers as", WIDTH)
    put(app, "Use the numbers as", CATEGORIES)
    assert len(levels("Age")) == 59


@pytest.mark.parametrize(("cuts", "message"), [("9, 3", "rising order"), ("ten", "must be numbers")])
def test_bad_cut_points_are_refused(app, cuts, message):
    put(app, "Use the numbers as", OWN)
    before = prepared()
    put(app, "Cut points", cuts)
    assert message in app.error[0].value and widget(app, "Cut points").value == cuts
    assert prepared() is before


def test_merged_levels_can_be_merged_again_and_undone(app):
    put(app, "Edit one column", "Pet")
    for chosen, name in (["cat", "dog"], "furry"), (["furry"], "mammal"):
        widget(app, "Levels to merge").set_value(chosen)
        widget(app, "Their new name").set_value(name)
        widget(app, "Merge").click().run()
    assert levels("Pet") == ("<b>fish</b>", "mammal")
    widget(app, "Undo merges").click().run()
    put(app, "Pool", 11)
    put(app, "Make gaps", True)
    assert levels("Pet") == ("cat", "Other", "(missing)")


def test_choices_for_the_whole_table(app):
    put(app, "Bins for numbers", 5)
    put(app, "Missing cells", "drop")
    assert (len(levels("Age")), prepared().rows) == (5, 50)


@pytest.mark.parametrize("name", ["*Id*", "Day", "Nothing"])
def test_a_column_that_is_left_out_says_why(app, name):
    put(app, "Edit one column", name)
    assert app.info[0].value.startswith(name.replace("*", r"\*") + " is left out")


def test_reading_shows_what_was_detected_and_takes_overrides(monkeypatch):
    tab = with_file("table", b"Title;\na;b\n" + b"1,5;x\n2,5;y\n2,5;x\n3,5;y\n")
    app = open_page(monkeypatch, tab, "data")
    assert widget(app.run(), "Separator").options[0] == "Detected: semicolon"
    put(app, "The first row", False)
    put(app, "Rows to skip above", 2)
    assert tab.study.inputs.source.options == ReadOptions(header=False, skip_rows=2)
    put(app, "The first row", "detect")
    assert tab.study.inputs.source.options == ReadOptions(skip_rows=2)

import io
import json

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from mmhc_core import Column, learn, prepare
from mmhc_core.data.read import ReadOptions
from mmhc_core.data.recipe import Recipe
from mmhc_core.files.project import project_bytes
from pages.panels.data.cell_edits import CellEdits
from pages.panels.data.grid import edited, matching
from pages.panels.data.one_column import CATEGORIES, OWN, WIDTH
from pages.state import session
from tests.studies import go_to, learned, set_column, set_recipe, text, uploaded, with_file

PETS = pd.DataFrame(
    {
        "Age": [n / 2 for n in range(59)] + [-99],
        "Pet": ["cat", "dog", "<b>fish</b>", "Cat", "cat", None] * 10,
        "*Id*": [f"P{n}" for n in range(60)],
        "Day": pd.date_range("2026-01-01", periods=60),
        "Nothing": [None] * 60,
    }
)


def open_data(monkeypatch, tab):
    """The page needs no run, so none is started, and no test waits for the engine to compile."""
    monkeypatch.setattr(tab.study, "catch_up", lambda *_: None)
    monkeypatch.setattr(session, "tab", lambda: tab)
    app = go_to(AppTest.from_string("import app; app.main()", default_timeout=120).run(), "data").run()
    assert not app.exception
    return app


@pytest.fixture
def app(monkeypatch):
    return open_data(monkeypatch, uploaded(PETS))


def prepared():
    return session.tab().study.inputs.data


def widget(app, label):
    assert not app.exception
    kinds = ("selectbox", "multiselect", "number_input", "text_input", "checkbox", "button", "button_group")
    return next(each for kind in kinds for each in app.main.get(kind) if each.label.startswith(label))


def put(app, label, value):
    widget(app, label).set_value(value).run()
    assert not app.exception


def levels(name):
    data = prepared()
    return data.levels[data.number(name)]


def test_the_overview_has_a_row_for_each_column(app):
    table = app.dataframe[0].value
    assert table["Used as"].tolist()[:3] == ["0 to 29", "3 levels", "Left out: an identifier"]
    assert table["Kind"].tolist()[:2] == ["Number", "Category"]
    assert (table["Gaps"][1], list(table["Distribution"][1])) == (10, [1 / 3, 1, 1 / 3])


def test_edits_to_the_overview_become_choices():
    data = prepare(pd.DataFrame({"a": [*"xxy"], "c": [*"xyy"]}), columns={"a": Column(rename="b")})
    cells = {("a", "Name"): None, ("c", "Include"): False, ("c", "Name"): " d", ("gone", "Name"): "e"}
    assert edited(data, cells) == Recipe({"c": Column(include=False, rename="d")})


def test_a_second_click_counts_and_an_undone_edit_is_dropped():
    edits, on, off = CellEdits(), pd.DataFrame({"Use": [True]}), pd.DataFrame({"Use": [False]})
    edits.to_send(on)
    assert edits.news({0: {"Use": False}}) == {(0, "Use"): False}
    assert edits.to_send(off).equals(on) and edits.news({0: {"Use": False}}) == {}
    assert edits.news({}) == {(0, "Use"): True}
    edits.news({0: {"Use": False}})
    assert edits.to_send(on).equals(off) and edits.news({}) == {}
    assert edits.to_send(on).equals(on)


def press(app, label):
    widget(app, label).click().run()
    assert not app.exception


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("q1", ["Q1_a", "Q1_b"]),
        ("q1, q2", ["Q1_a", "Q1_b", "Q2"]),
        ("age", ["Age", "Usage (2019)"]),
        ("age, q10", ["Q10", "Age"]),
        ("(20", ["Usage (2019)"]),
        ("q3", []),
    ],
)
def test_a_search_finds_the_columns_that_were_meant(search, found):
    names = ["Q1_a", "Q1_b", "Q2", "Q10", "Q21", "Age", "Usage (2019)"]
    assert matching(pd.DataFrame({"Column": names, "Name": names}), search)["Name"].tolist() == found


def test_the_prepared_table_does_not_round_its_numbers(app):
    assert json.loads(app.dataframe[-1].proto.columns)["Age"]["type_config"]["format"] == "plain"


def test_notes_that_may_be_out_of_sight_are_counted(app):
    assert f"Scroll for all {len(prepared().notes)} notes" in text(app)


def test_many_columns_are_chosen_at_once(app):
    put(app, "Search", "PET, nothing")
    assert app.dataframe[0].value["Name"].tolist() == ["Pet", "Nothing"]
    press(app, "Only these")
    assert prepared().names == ("Pet",)
    press(app, "None")
    assert prepared().names == ("Pet",) and "Tick the columns to keep" in text(app)
    put(app, "Search", "ag")
    press(app, "All")
    assert prepared().names == ("Age",)
    put(app, "Search", "")
    press(app, "All")
    assert session.tab().study.inputs.table.recipe == Recipe()


def test_a_column_changes_its_kind(app):
    for kind, count in ("category", 3), ("ordered", 3), ("number", 3):
        put(app, "Kind", kind)
        assert (prepared().kinds[0], len(levels("Age"))) == (kind, count)
    put(app, "Use the numbers as", OWN)
    put(app, "Cut points", "2,000; 5,000")
    assert prepared().kinds[0] == "category"
    put(app, "Edit one column", "Pet")
    put(app, "Kind", "number")
    assert "Put its levels in order first" in app.error[0].value


def test_an_offer_is_taken_and_taken_back_also_in_a_project(monkeypatch):
    saved = uploaded(PETS)
    learn(saved.study.inputs.data, refine=True)  # compiles, which `learned` may not outwait
    tab = with_file("saved.mmhc", project_bytes(learned(saved).project()))
    app = open_data(monkeypatch, tab)
    press(app, r"Keep \-99 as data")
    set_column(tab, "Pet", rename="Animal")
    assert prepared().values[0].min() == -99
    press(app.run(), "Take back")
    assert tab.study.inputs.table.recipe == Recipe({"Pet": Column(rename="Animal")})
    assert "You chose" not in text(app)


def test_an_offer_of_the_reading_and_the_control_for_several_answers(monkeypatch):
    frame = pd.DataFrame({"Way": ["bus;tram", "tram", "bus", "car;bus"] * 9, "Sex": [*"fmm"] * 12})
    app = open_data(monkeypatch, uploaded(frame))
    press(app, "Keep Way as one column")
    assert prepared().names == ("Way", "Sex")
    press(app, "Take back")
    assert "Way: bus" in prepared().names
    put(app, "Columns with several", [])
    assert prepared().names == ("Way", "Sex")


COUNTED = pd.DataFrame({"A": [*"xxyy"], "B": [*"uvuv"], "Freq": [40, 5, 6, 30]})


def workbook(**sheets):
    with pd.ExcelWriter(buffer := io.BytesIO()) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return buffer.getvalue()


def test_counts_and_a_merge_do_not_block_another_sheet(monkeypatch):
    tab = with_file("book.xlsx", workbook(One=COUNTED, Two=pd.DataFrame({"A": [*"pqp"], "B": [*"uuv"]})))
    app = open_data(monkeypatch, tab)
    press(app, "Use Freq as the count")
    set_column(tab, "A", merge={"x": "z"})
    put(app.run(), "Sheet", "Two")
    assert levels("A") == ("p", "q") and "Your choices for A and Freq do not fit" in text(app)
    put(app, "Sheet", "One")
    assert (levels("A"), prepared().rows) == (("z", "y"), 81)
    put(app, "Each row stands", None)
    assert prepared().rows == 4


@pytest.mark.parametrize(
    ("name", "content", "control", "value"),
    [
        ("t.txt", COUNTED.to_csv(sep=":", index=False).encode(), "Use “", True),
        (
            "t.xlsx",
            workbook(Big=pd.DataFrame({"C": ["c"] * 50, "D": "d"}), Small=COUNTED),
            "Try another",
            "Small",
        ),
    ],
    ids=["separator", "sheet"],
)
def test_a_refused_file_can_be_read_another_way(app, name, content, control, value):
    before = prepared()
    app.file_uploader[0].set_value((name, content, "text/plain")).run()
    assert prepared() is before and f"{name} was not opened, and table.csv stays" in text(app)
    put(app, control, value)
    assert prepared().names == ("A", "B", "Freq") and not app.error


def test_an_edit_prepares_one_column_and_gives_what_prepare_does():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)).round(2), columns=[*"abc"])
    frame.loc[3, "a"] = -999
    tab = uploaded(frame)
    first = tab.study.inputs.table
    set_column(tab, "b", rename="z")
    renamed = tab.study.inputs.table
    assert renamed.cells == first.cells and np.shares_memory(renamed.data.values[0], first.data.values[0])
    set_recipe(tab, markers="keep")
    table, afresh = tab.study.inputs.table, prepare(frame, columns={"b": Column(rename="z")}, markers="keep")
    assert table.cells != first.cells and table.data.frame.equals(afresh.frame)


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
    put(app, "Numbers", "bins")
    put(app, "Bins for numbers", 5)
    put(app, "Missing cells", "drop")
    assert (len(levels("Age")), prepared().rows) == (5, 50) and prepared().categorical


@pytest.mark.parametrize("name", ["*Id*", "Day", "Nothing"])
def test_a_column_that_is_left_out_says_why(app, name):
    put(app, "Edit one column", name)
    assert app.info[0].value.startswith(name.replace("*", r"\*") + " is left out")


def test_reading_shows_what_was_detected_and_takes_overrides(monkeypatch):
    tab = with_file("table", b"Title;\na;b\n" + b"1,5;x\n2,5;y\n2,5;x\n3,5;y\n")
    app = open_data(monkeypatch, tab)
    assert widget(app.run(), "Separator").options[0] == "Detected: semicolon"
    put(app, "The first row", False)
    put(app, "Rows to skip above", 2)
    assert tab.study.inputs.source.options == ReadOptions(header=False, skip_rows=2)
    put(app, "The first row", "detect")
    assert tab.study.inputs.source.options == ReadOptions(skip_rows=2)

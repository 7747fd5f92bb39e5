import json

import numpy as np
import pandas as pd
import pytest

from mmhc_core import Column, InputError, prepare
from mmhc_core.data.bins import default_bins
from mmhc_core.data.prepare import as_dataset, prepare_split
from mmhc_core.data.recipe import Recipe

ROWS = 120
RNG = np.random.default_rng(0)
SURVEY = pd.DataFrame(
    {
        "Id": RNG.permutation(ROWS),
        "Age": RNG.normal(45, 12, ROWS).round(),
        "Smoker": RNG.choice(["yes", "Yes", " YES", "no"], ROWS),
        "Pain": RNG.choice(["Severe", "None", "Mild", "?"], ROWS),
    }
)


def beside_a_coin(values):
    return pd.DataFrame({"x": values, "coin": np.arange(len(values)) % 2})


def one(values, **choices):
    """The levels of a column, and its cells, where numbers are binned."""
    data = prepare(beside_a_coin(values), columns={"x": Column(**choices)}, numbers="bins")
    return data.levels[data.number("x")], [None if pd.isna(cell) else cell for cell in data.frame["x"]]


def said(data):
    return " ".join(data.notes)


def test_spellings_become_the_commonest():
    assert one(["Yes", " yes", "Yes", "no ", "?", ""]) == (
        ("no", "Yes"),
        ["Yes", "Yes", "Yes", "no", None, None],
    )
    assert one(["AA", "Aa", "aa"], keep_case=True)[0] == ("AA", "Aa", "aa")


def test_na_is_a_category_among_words_and_a_gap_among_numbers():
    assert one(["NA", "None", "EU"])[1] == ["NA", "None", "EU"]
    assert one(["10", "NA", "2.0", "2"]) == (("2", "10"), ["10", None, "2", "2"])


@pytest.mark.parametrize(
    "levels",
    [
        ("-1", "2", "10+"),
        ("Under 18", "18-64", "Over 64"),
        ("low", "medium", "high"),
        ("Q2", "Q10"),
        ("Mon", "Fri"),
    ],
)
def test_levels_keep_their_natural_order(levels):
    assert one(levels[::-1])[0] == levels


def test_categoricals_keep_their_levels():
    levels = ("z", "?", "a", "A", "unused")
    assert one(pd.Categorical(["a", "A", "?", None], levels)) == (levels, ["a", "A", "?", None])
    assert len(one(pd.Categorical(np.arange(400) % 40))[0]) == 40


@pytest.mark.parametrize(
    ("values", "cells"),
    [
        (pd.array([True, False, None], "boolean"), ["True", "False", None]),
        (pd.array([2, 1, None], "Int8"), ["2", "1", None]),
        (np.array([0.1, 0.2, np.nan], "float32"), ["0.1", "0.2", None]),
        (np.array([2**60, 2**60 + 1]), [str(2**60), str(2**60 + 1)]),
        (pd.Series([1, "1", 1.0, "a", None], dtype=object), ["1", "1", "1", "a", None]),
        (pd.to_timedelta([60, 1, None], "s"), ["60", "1", None]),
        ([[1], [2], None], ["[1]", "[2]", None]),
        ([1.0, np.inf, -np.inf], ["1", "inf", "-inf"]),
    ],
)
def test_any_dtype(values, cells):
    assert one(values)[1] == cells


LEFT_OUT = {
    "an identifier": [np.arange(ROWS) + 1000, [f"P{n}" for n in range(ROWS)], np.arange(ROWS) // 2],
    "free text": [[f"it was fine on day {n}" for n in range(ROWS)]],
    "dates or times": [
        pd.date_range("2026-01-01", periods=ROWS, tz="Europe/Paris"),
        [f"2026-03-{n % 28 + 1:02}" for n in range(ROWS)],
        [f"{n % 28 + 1}/3/2026 10:15" for n in range(ROWS)],
    ],
    "constant": [["a", " A"] * 60, [1.5, 1.5, np.nan] * 40, pd.Categorical(["a"] * ROWS, ["a", "b"])],
    "mostly empty": [["a", "b", *[None] * 8] * 12],
}


@pytest.mark.parametrize(
    ("reason", "values"), [(why, each) for why, some in LEFT_OUT.items() for each in some]
)
def test_columns_are_left_out_with_a_reason_and_can_be_put_back(reason, values):
    data = prepare(beside_a_coin(values))
    assert (data.names, data.notes[0]) == (("coin",), f"Left out x: {reason}.")
    assert prepare(data, columns={"x": Column(include=True)}).names == ("x", "coin")


@pytest.mark.parametrize(
    "values", [RNG.integers(18, 90, ROWS), RNG.integers(2e4, 9e4, ROWS), RNG.poisson(9, ROWS)]
)
def test_whole_measurements_are_not_identifiers(values):
    assert len(one(values)[0]) == 3


def test_bins():
    numbers = np.arange(100) / 2
    assert one(numbers, bins=2)[0] == ("< 25", "≥ 25")
    assert one([0, 1, 2, 30], bins=3, method="width")[0] == ("< 10", "10 to < 20", "≥ 20")
    assert one([17, 18, 70], cuts=[18, 65], labels=["child", "adult", "old"])[1] == ["child", "adult", "old"]
    assert len(one(numbers, categories=True)[0]) == 100
    assert [default_bins(rows) for rows in (100, 1000, 10_000, 100_000)] == [3, 3, 6, 11]


def test_tied_quantiles_give_no_empty_bin():
    cells = one([0.0] * 70 + list(np.arange(30) + 0.5), bins=4)[1]
    assert pd.Series(cells).value_counts().tolist() == [70, 10, 10, 10]


def test_text_among_numbers_is_kept_as_a_level_until_it_is_set_as_missing():
    values = [*map(str, np.arange(30) / 2), "refused", "-99"]
    assert one(values)[1][-2] == "refused"
    assert one(values, missing=["Refused", -99])[1][-2:] == [None, None]


def test_merging_pooling_and_renaming():
    assert one(list("abcc"), merge={"a": "ab", "b": "ab"}) == (("ab", "c"), ["ab", "ab", "c", "c"])
    assert one(list("abcc"), pool=2) == (("c", "Other"), ["Other", "Other", "c", "c"])
    assert prepare(SURVEY, columns={"Age": Column(rename="Id")}).names == ("Id", "Smoker", "Pain")


def test_gaps():
    gaps = int((SURVEY["Pain"] == "?").sum())
    filled, level, dropped = (prepare(SURVEY, gaps=choice) for choice in ("fill", "level", "drop"))
    assert filled.gaps == gaps
    assert f"{gaps} missing cells" in said(filled) and "missing at random" in said(filled)
    assert (level.gaps, level.levels[-1]) == (0, ("None", "Mild", "Severe", "(missing)"))
    assert (dropped.gaps, dropped.rows) == (0, ROWS - gaps)
    assert prepare(SURVEY, columns={"Pain": Column(gaps_as_level=True)}, gaps="drop").rows == ROWS


def test_copies_are_kept_and_pointed_out():
    data = prepare(pd.DataFrame({"a": list("xxyzx"), "b": [3, 3, 1, 2, 3], "c": [3, 3, 1, 2, 1]}))
    assert len(data.names) == 3
    assert "a and b are one-to-one copies" in said(data)


def test_too_few_rows():
    assert "Too few rows" in said(prepare(SURVEY, bins=10))
    assert "Too few rows" not in said(prepare(pd.concat([SURVEY] * 3).drop(columns="Id")))


def test_the_order_of_rows_and_columns_does_not_matter():
    tied = SURVEY.assign(Tied=["up", "Up", "down"] * 40)
    shuffled = prepare(tied.iloc[::-1, ::-1]).frame.iloc[::-1, ::-1].reset_index(drop=True)
    pd.testing.assert_frame_equal(shuffled, prepare(tied).frame)


def test_later_changes_to_the_frame_do_not_reach_the_dataset():
    frame = pd.DataFrame({"a": pd.Categorical(["x", "y"]), "b": [1, 2]})
    data = prepare(frame)
    frame.iloc[0] = ["y", 2]
    assert data.origin.table.iloc[0].tolist() == ["x", 1]
    assert data.codes.tolist() == [[0, 1], [0, 1]]
    assert prepare(data) is data


def test_a_split_fits_its_cut_points_on_the_training_rows():
    origin = prepare(beside_a_coin(np.arange(100) / 2), bins=2).origin
    train, test = prepare_split(origin, origin.recipe, np.arange(40), np.arange(40, 100))
    assert train.levels == test.levels == (("< 10", "≥ 10"), ("0", "1"))
    assert (train.rows, test.codes[0].tolist()) == (40, [1] * 60)


def test_as_dataset_changes_nothing():
    data = as_dataset(SURVEY.assign(Same=1), ["Same", "Smoker", "Id"])
    assert dict(zip(data.names, map(len, data.levels), strict=True)) == {"Id": ROWS, "Smoker": 4, "Same": 1}
    assert as_dataset(data) is data


def test_a_recipe_survives_json_and_repr():
    column = Column(
        rename="Years", missing=np.array([-99]), cuts=np.array([1.5, 3]), merge={1: "one"}, pool=np.int64(3)
    )
    recipe = Recipe({"Age": column}, bins=np.int64(4), gaps="level")
    assert Recipe.from_json(json.loads(json.dumps(recipe.to_json()))) == recipe
    assert eval(repr(column)) == column


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: prepare("survey.csv"), "read_table"),
        (lambda: prepare(SURVEY[:0]), "no rows"),
        (lambda: prepare(SURVEY[["Id"]]), "No column can be used. Left out Id"),
        (lambda: prepare(SURVEY[["Age", "Age"]]), "2 columns are named 'Age'"),
        (lambda: prepare(SURVEY, columns={"Age": Column(rename="Pain")}), "2 columns are named 'Pain'"),
        (lambda: prepare(SURVEY, columns={"age": Column()}), "Did you mean 'Age'"),
        (lambda: prepare(SURVEY, bins=1), "from 2 to 255"),
        (lambda: prepare(SURVEY, gaps="guess"), "'fill', 'level', 'drop'"),
        (
            lambda: prepare(pd.DataFrame({"a": [1, 2, None, None], "b": [None, None, 1, 2]}), gaps="drop"),
            "Every row",
        ),
        (lambda: one(["a", "b"], bins=2), "cannot be binned"),
        (lambda: one(["yes", "no"], merge={"yess": "y"}), "Did you mean 'yes'"),
        (lambda: one([1, 2], cuts=[2], labels=["a"]), "2 bins but 1 label"),
        (lambda: one(np.arange(256), categories=True, include=True), "limit of 255 levels"),
        (lambda: Column(cuts=[3, 2]), "rising order"),
        (lambda: Recipe.from_json({"columns": {"a": {"colour": 1}}}), "damaged"),
        (lambda: as_dataset(beside_a_coin([1, None])), "1 missing cell"),
        (lambda: as_dataset(beside_a_coin(range(256))), "limit of 255 levels"),
        (lambda: as_dataset(SURVEY, ["Ages"]), "Did you mean 'Age'"),
    ],
)
def test_errors_name_their_cause(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()

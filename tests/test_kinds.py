"""Categories, ordered answers and numbers."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mmhc_core import Column, InputError, Project, learn, open_project, prepare
from mmhc_core.analysis.aliases import Aliases
from mmhc_core.analysis.folds import Folds
from mmhc_core.data.dataset import GAP
from mmhc_core.data.prepare import apply_recipe, as_dataset, prepare_split
from mmhc_core.files.project import project_bytes
from mmhc_core.structure.knowledge import Knowledge

RNG = np.random.default_rng(1)
HEIGHTS = RNG.normal(170, 9, 200)
ANSWERS = ["Strongly disagree", "Disagree", "Agree", "Strongly agree", "Don't know"]
MIXED = pd.DataFrame(
    {
        "height": np.where(np.arange(200) % 20, HEIGHTS, np.nan),
        "weight": RNG.integers(50, 110, 200),
        "text": [*map(str, HEIGHTS[:0:-1].round(1)), "refused"],
        "view": RNG.choice(ANSWERS, 200),
        "town": RNG.choice(list("abcde"), 200),
    }
)


def alone(values, gaps="fill", **choices):
    frame = pd.DataFrame({"x": values, "coin": np.arange(len(values)) % 2})
    return prepare(frame, columns={"x": Column(**choices)}, gaps=gaps)


@pytest.mark.parametrize(
    ("values", "kind", "points"),
    [
        (HEIGHTS, "number", 0),
        ([1.2, 3.4, 2.2, 0.7], "number", 0),
        ([1, 2, 3] * 9, "category", 0),
        ([1, 2, 3, 5] * 9, "ordered", 4),
        ([0.5, 1, 2, 4] * 9, "ordered", 4),
        (ANSWERS * 9, "ordered", 4),
        (ANSWERS[1:] * 9, "category", 0),
        (["<5", "5-9", "10-19", "20+"] * 9, "ordered", 4),
        (["Mon", "Tue", "Wed", "Thu"] * 9, "category", 0),
        (["1. Single", "2. Married", "3. Divorced", "4. Widowed"] * 9, "category", 0),
        (pd.Categorical(ANSWERS * 9), "category", 0),
        (pd.Categorical(list("cab") * 9, list("cab"), ordered=True), "ordered", 3),
    ],
)
def test_the_kind_follows_the_values(values, kind, points):
    data = alone(values)
    assert (data.kinds, data.points) == ((kind, "category"), (points, 0))
    assert (data.values[0] is not None) == (kind == "number")


@pytest.mark.parametrize(
    "values", [HEIGHTS, np.maximum(HEIGHTS - 175, 0), np.exp(HEIGHTS / 3), HEIGHTS - 166]
)
def test_ranges_have_round_ends_that_are_the_cut_points(values):
    data = alone(values)
    cuts = data.cuts[0]
    assert data.values[0].tolist() == values.tolist() == data.frame["x"].tolist()
    assert [float(level.split()[-1]) for level in data.levels[0][:-1]] == list(cuts)
    assert [float(f"{cut:.3g}") for cut in cuts] == list(cuts)
    assert data.codes[0].tolist() == np.searchsorted(cuts, values, "right").tolist()
    assert np.bincount(data.codes[0]).min() > 15


@pytest.mark.parametrize("choice", [{"numbers": "bins"}, {"bins": 3}])
def test_bins_make_every_variable_a_category(choice):
    data = prepare(MIXED, **choice)
    assert data.categorical and data.levels[2][-1] == "refused"
    assert prepare(data, numbers="keep").kinds == ("number", "number", "number", "ordered", "category")


def test_the_user_chooses_the_kind():
    assert alone(HEIGHTS, cuts=[170]).kinds[0] == "category"
    assert alone(HEIGHTS, kind="number", cuts=[170]).cuts[0] == (170,)
    assert alone(HEIGHTS, kind="ordered", bins=5).points[0] == 5
    assert alone([1, 2, 3, 4] * 9, kind="category").kinds[0] == "category"
    assert alone([1, 2, 3] * 9, kind="number").values[0][:3].tolist() == [1, 2, 3]
    np.testing.assert_equal(alone(ANSWERS * 9, kind="number").values[0][:5], [1, 2, 3, 4, np.nan])
    dragged = alone(list("abcd") * 9, order=["c", "a", "d"])
    assert (dragged.levels[0], dragged.points[0]) == (("c", "a", "d", "b"), 3)
    assert dragged.frame["x"].tolist() == list("abcd") * 9
    for wrong, message in (({"kind": "number"}, "no numbers"), ({"order": ["z"]}, "no level named 'z'")):
        with pytest.raises(InputError, match=message):
            alone(list("abcd") * 9, **wrong)


def test_what_is_no_finite_number_is_settled_and_said():
    data = alone([*map(str, np.arange(40) / 2), "oops", "<0.2", "inf", "Refused"])
    np.testing.assert_equal(data.values[0][-4:], [np.nan, 0.2, 19.5, np.nan])
    assert all(word in " ".join(data.notes) for word in ("oops", "<0.2", "infinity"))
    telling = alone([*map(str, np.arange(40) / 2), *["never smoked"] * 20])
    assert (telling.kinds[0], telling.points[0], telling.levels[0][3:]) == ("ordered", 3, ("never smoked",))
    level = alone(MIXED["height"], gaps="level")
    assert (level.gaps, level.points[0], level.levels[0][3:]) == (0, 3, ("(missing)",))


def test_copies_of_a_number_go_by_its_values():
    data = prepare(pd.DataFrame({"cm": HEIGHTS, "in": HEIGHTS / 2.54, "whole": HEIGHTS.round()}))
    assert [note[:24] for note in data.notes] == ["cm and in are one-to-one"]


def test_parts_aliases_and_projects_keep_the_kinds():
    data, rows = prepare(MIXED), np.arange(200)
    train, test = prepare_split(data.origin, data.origin.recipe, rows[:50], rows[50:])
    assert (train.kinds, train.cuts) == (data.kinds, test.cuts)
    np.testing.assert_equal(test.values[0], data.values[0][50:])
    aliases = Aliases(data, Knowledge())
    hidden = aliases.hide(data)
    for place, number in enumerate(data.numbers(aliases.names)):
        assert (hidden.kinds[place], hidden.points[place]) == (data.kinds[number], data.points[number])
        np.testing.assert_equal(hidden.values[place], data.values[number])
    assert hidden.codes[aliases.names.index("view")].tolist() == data.codes[3].tolist()
    run = learn(data)
    opened = open_project(project_bytes(Project(run))).run
    for saved, again in ((run.data, opened.data), (run.filled, opened.filled)):
        pd.testing.assert_frame_equal(saved.frame, again.frame)
        assert (saved.cuts, saved.points) == (again.cuts, again.points)
    assert prepare(data.frame).points == data.points


def test_filling_a_number_sets_its_range():
    data = prepare(MIXED[["height", "town"]])
    filled = data.filled(data.codes, {0: np.nan_to_num(data.values[0], nan=999)})
    assert (data.codes[0, 0], filled.codes[0, 0], filled.gaps) == (GAP, 2, 0)


def test_exact_columns_hold_numbers_only_on_request():
    frame = pd.DataFrame({"x": HEIGHTS, "n": MIXED["weight"]})
    assert as_dataset(frame).categorical
    assert as_dataset(frame, numbers=True).kinds == ("number", "category")


def test_a_version_1_project_keeps_its_bins_when_its_recipe_is_edited():
    data = open_project(Path(__file__).parent / "fixtures" / "version-1.mmhc").run.data
    binned = next(report for report in data.origin.columns if report.binned)
    recipe = data.origin.recipe.changed(binned.source, bins=None, cuts=(), labels=(), method="quantile")
    assert apply_recipe(data.origin.table, recipe).categorical
    assert apply_recipe(data.origin.table, data.origin.recipe).levels == data.levels


def test_a_column_with_over_half_of_its_cells_blank_is_used():
    frame = pd.DataFrame({"A": [*"xy"] * 25, "B": ["u", "v", None, None, None] * 10})
    assert prepare(frame).names == ("A", "B")


def test_folds_are_cut_from_the_rows_that_counts_stand_for():
    frame = pd.DataFrame({"Dose": np.arange(20) / 2, "Ill": ["no"] * 10 + ["yes"] * 10, "n": [3, 9] * 10})
    counted = Folds(learn(prepare(frame, counts="n", bins=3)))
    listed = Folds(learn(prepare(frame.loc[frame.index.repeat(frame.n), ["Dose", "Ill"]], bins=3)))
    assert counted.current == listed.current
    for part, same in zip(counted.split(4, 0), listed.split(4, 0), strict=True):
        assert part.frame.equals(same.frame)

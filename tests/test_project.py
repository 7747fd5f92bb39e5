import datetime as dt
import io
import json
import zipfile
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import mmhc_core as mmhc
from mmhc_core.analysis.bootstrap import bootstrap
from mmhc_core.data.prepare import apply_recipe
from mmhc_core.examples import EXAMPLES
from mmhc_core.files.networks import Reference
from mmhc_core.files.project import Project, open_project, project_bytes
from mmhc_core.files.project import archive as project_archive
from mmhc_core.structure.climb.stage import Climb
from mmhc_core.structure.mmpc.stage import Mmpc
from mmhc_core.structure.refine.stage import Refinement

VERSION_1 = Path(__file__).parent / "fixtures" / "version-1.mmhc"


def study():
    generator = np.random.default_rng(0)
    age = generator.integers(18, 80, 200)
    smoker = generator.random(200) < 0.4
    ill = ((age > 55) | smoker) ^ (generator.random(200) < 0.05)
    frame = pd.DataFrame({"Id": range(200), "Age": age, "Smoker": np.where(smoker, "yes", "no"), "Ill": ill})
    frame = frame.assign(
        Cough=ill ^ (generator.random(200) < 0.1), Smoker=frame["Smoker"].mask(age % 17 == 0)
    )
    data = mmhc.prepare(frame, columns={"Age": mmhc.Column(cuts=[56], labels=["young", "old"], rename="Âge")})
    run = mmhc.learn(data, ess=3, refine=True, tiers=[["Âge"], ["Ill"]], require=[("Ill", "Cough")])
    reference = Reference(("Cough", "Ill", "Smoker"), (("Smoker", "Ill"),), (("Cough", "Ill"),))
    return Project(run, {"Ill": (0.1, -2)}, bootstrap(run, 10, 7, method="subsample"), reference)


@pytest.fixture(scope="module")
def project():
    return study()


def reopened(run):
    return open_project(project_bytes(Project(run))).run


def edited(content, change):
    """The file after `change(document, members)`."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(members.pop("project.json"))
    change(document, members)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, member in {"project.json": json.dumps(document), **members}.items():
            archive.writestr(name, member)
    return buffer.getvalue()


def with_log(run, kind, **changes):
    """The run with one stage's log edited, and unrefined unless that is the stage."""
    stages = [replace(s, log=replace(s.log, **changes)) if isinstance(s, kind) else s for s in run.stages]
    refine = kind is Refinement
    return replace(run, stages=tuple(stages[: 2 + refine]), settings=run.settings.changed(refine=refine))


def test_everything_reopens_exactly(project, tmp_path):
    (path := tmp_path / "study.mmhc").write_bytes(project_bytes(project))
    back = open_project(path)
    for name in ("arcs", "skeleton", "score", "settings", "knowledge", "seconds"):
        assert getattr(back.run, name) == getattr(project.run, name)
    assert list(back.run.steps) == list(project.run.steps)
    assert back.run.data.frame.equals(project.run.data.frame) and back.run.data.gaps
    assert back.run.filled.frame.equals(project.run.filled.frame)
    old, new = project.run.data.origin, back.run.data.origin
    assert new.table.equals(old.table) and (new.recipe, new.columns) == (old.recipe, old.columns)
    assert (back.layout, back.reference) == (project.layout, project.reference)
    assert back.stability.edges.equals(project.stability.edges)
    assert back.stability.consensus() == project.stability.consensus()
    assert np.array_equal(*(run.stage(Climb).search_after(1).survey() for run in (back.run, project.run)))
    assert project_bytes(back) == path.read_bytes()


@pytest.mark.parametrize(
    "options",
    [{"mmpc": False}, {"symmetry": "or"}, {"symmetry": "none"}, {"preset": "2006 paper"}, {"max_parents": 0},
     {"max_conditioning": 0}, {"refine": True, "max_parents": 2}],
)  # fmt: skip
def test_every_kind_of_run_reopens(options):
    run = mmhc.learn(mmhc.prepare(EXAMPLES["alarm"].table(rows=500)).take(np.arange(400)), **options)
    back = reopened(run)
    assert (back.arcs, back.score, back.data.origin) == (run.arcs, run.score, None)


def test_any_table_reopens():
    days = pd.date_range("2020-03-27", periods=4)
    mixed = [1, 1.0, True, "1", None, np.nan, pd.NA, Decimal("1.10"), dt.date(2020, 1, 1), b"\xff",
             (1, "a"), np.float32(0.1), dt.time(1, 2), 10**30, "\ud800", dt.timedelta(1), days[0],
             dt.datetime(2020, 1, 1), np.inf, np.int8(3)]  # fmt: skip
    short = {
        0: [0.5, np.nan, np.inf, 0.5],
        ("a", 1): pd.array([1, None, 2**62, 1], "Int64"),
        2.5: pd.array([True, None, False, True], "boolean"),
        None: np.float32([0.1, 0.2, 0.1, 0.2]),
        days[0]: days,
        "zoned": days.tz_localize("Europe/Paris"),
        "spans": days - days[0],
        "periods": days.to_period("D"),
        "ranges": pd.cut([1, 2, 3, np.nan], 2),
        "intervals": pd.interval_range(0, 4),
        "ordered": pd.Categorical(["b", "a", None, "b"], ["b", "a", "unused"], ordered=True),
        "text": ["None", "é", None, ""],
        "string": pd.array(["a", None, "b", "a"], "string"),
        "arrow": pd.array([1, None, 2, 1], pd.ArrowDtype(pa.int16())),
        "lists": [[1], [2], [1], []],
        "complex": [1j, 2j, 1j, 2j],
    }
    frame = pd.concat([pd.DataFrame(short)] * 10).assign(mixed=np.array(mixed * 2, object))
    frame.index = pd.MultiIndex.from_product([["a", "b"], range(20)], names=["site", None])
    frame.attrs["notes"] = ("Read with care.",)
    run = mmhc.learn(frame)
    origin = reopened(run).data.origin
    pd.testing.assert_frame_equal(origin.table, frame, check_exact=True)
    assert list(map(repr, origin.table["mixed"])) == list(map(repr, frame["mixed"]))
    again = apply_recipe(origin.table, origin.recipe)
    assert again.frame.equals(run.data.frame) and again.notes == run.data.notes


def test_unknown_types_prepare_the_same():
    frame = pd.DataFrame({"A": [Fraction(1, 3), Fraction(1, 2)] * 9, "B": [{"k": 1}, {"k": 2}] * 9})
    frame["C"] = pd.array(["a", "b"] * 9, pd.ArrowDtype(pa.dictionary(pa.int8(), pa.string())))
    run = mmhc.learn(frame)
    assert mmhc.prepare(reopened(run).data.origin.table).frame.equals(run.data.frame)


def test_the_stored_result_stands(project):
    run = with_log(project.run, Climb, best_at=0)
    assert reopened(run).arcs == (("Ill", "Cough"),) != project.run.arcs


def test_version_1_still_opens():
    project = open_project(VERSION_1)
    run = project.run
    assert run.arcs == (("Ill", "Cough"), ("Smoker", "Ill"), ("Âge", "Ill"))
    assert (run.score, len(run.steps), run.data.gaps) == (-377.7326548558002, 28, 7)
    assert (run.settings.ess, run.knowledge.tiers) == (3, (("Âge",), ("Ill",)))
    assert (run.data.levels[0], run.data.notes[0]) == (("young", "old"), "Left out Id: an identifier.")
    assert (run.data.origin.table.shape, run.data.origin.recipe.column("Age").cuts) == ((200, 5), (56,))
    assert (project.layout, project.reference.undirected) == ({"Ill": (0.1, -2)}, (("Cough", "Ill"),))
    assert (project.stability.resamples, project.stability.of("Ill", "Cough")) == (10, (1, 1))


def test_version_1_with_the_bdmix_score_opens_whole():
    opened = open_project(VERSION_1.with_name("version-1-bdmix.mmhc"))
    for project in (opened, open_project(project_bytes(opened))):
        run, stability = project.run, project.stability
        climbed = ("Age", "Ill"), ("Ill", "Mood"), ("Sleep", "Exercise"), ("Smoker", "Ill")
        assert run.stage(Climb).after.arcs == climbed and set(run.arcs) == {*climbed, ("Smoker", "Exercise")}
        assert (run.score, len(run.steps), run.data.gaps, run.filled.gaps) == (-1209.156746886414, 39, 15, 0)
        assert (run.settings.score, run.settings.refine, run.settings.ess) == ("bdmix", True, 2)
        assert run.knowledge.forbid == (("Ill", "Age"),)
        assert run.data.levels[0] == ("< 38", "38 to < 59", "≥ 59")
        origin = run.data.origin
        assert (origin.table.shape, origin.recipe.column("Sport").rename) == ((300, 7), "Exercise")
        assert [offer.columns for offer in origin.offers] == [{"Mood": {"missing": (-99,)}}]
        assert project.layout == {"Ill": (3, 4.5), "Exercise": (-1, 0)}
        assert project.reference.arcs == (("Age", "Ill"), ("Smoker", "Ill"))
        assert (stability.resamples, stability.seed, stability.method) == (8, 5, "subsample")
        assert (len(stability.edges), stability.of("Age", "Ill")) == (6, (1, 1))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda saved, _: saved.update(version=99), "newer MMHC Explorer"),
        (lambda saved, _: saved.update(format="other"), "not a saved project"),
        (lambda saved, _: saved.pop("search"), "'search' is missing"),
        (lambda _, members: members.pop("arrays/0"), "arrays/0 is missing"),
        (lambda saved, _: saved["data"]["codes"].update(dtype="|O"), "wrong type"),
        (lambda saved, _: saved["data"]["codes"].update(shape=[4, 201]), "wrong size"),
        (lambda saved, _: saved["data"]["codes"].update(shape=[4, 10**9]), "over the limit"),
        (lambda saved, _: saved["data"]["levels"][0].pop(), "a cell with no level"),
        (lambda _, members: members.update({"arrays/1": b"\xff" * 800}), "filled cells"),
        (lambda saved, _: saved["search"].update(best_at=999), "out of range"),
        (lambda saved, _: saved["settings"].update(tabu=-1), "tabu"),
        (lambda saved, _: saved["knowledge"].update(forbid=[["Ill", "Nobody"]]), "Nobody"),
        (lambda saved, _: saved["knowledge"].update(max_parents=1), "not legal"),
        (lambda saved, _: saved["stability"]["edges"].append(["Ill", "Âge", 2, 1]), "stability"),
        (lambda saved, _: saved.update(layout={"Ill": [0, float("nan")]}), "layout"),
    ],
)
def test_edited_files_are_refused(change, message):
    with pytest.raises(mmhc.InputError, match=message):
        open_project(edited(VERSION_1.read_bytes(), change))


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ([(0, 0, 4)], "out of range"),
        ([(3, 0, 2)], "out of range"),
        ([(0, 0, 1)], "did not allow"),
        ([(1, 0, 2)], "not legal"),
        ([(0, 0, 2), (0, 0, 2)], "not legal"),
        ([(0, 1, 2), (0, 2, 1)], "not legal"),
        ([(0, 2, 0)], "not legal"),
        ([(2, 2, 3)], "not legal"),
    ],
)
def test_illegal_moves_are_refused(moves, message):
    run = open_project(VERSION_1).run
    log = {"moves": np.array([(*move, 0) for move in moves]), "gains": np.ones(len(moves)), "best_at": 0}
    with pytest.raises(mmhc.InputError, match=message):
        reopened(with_log(run, Climb, **log))


@pytest.mark.parametrize(
    "change",
    [
        lambda saved, _: saved["settings"].update(score="bdnew"),
        lambda saved, _: saved["settings"].update(restarts=3),
        lambda saved, _: saved["stages"].append({"stage": "polish"}),
    ],
)
def test_what_a_later_release_adds_is_not_called_damage(project, change):
    with pytest.raises(mmhc.InputError, match=r"^The project was saved by a newer MMHC Explorer"):
        open_project(edited(project_bytes(project), change))


def test_illegal_decisions_and_refinements_are_refused(project):
    run = project.run
    with pytest.raises(mmhc.InputError, match="refinement's log has a move"):
        reopened(with_log(run, Refinement, toggles=np.array([[0, 3, 1]]), gains=np.ones(1)))
    for column, value in [(0, 3), (1, 0), (1, 4), (2, 3), (3, 1), (4, 0), (4, -2)]:
        decisions = run.stage(Mmpc).log.decisions.copy()
        decisions[0, column] = value
        with pytest.raises(mmhc.InputError, match="MMPC's log"):
            reopened(with_log(run, Mmpc, decisions=decisions))


def test_a_changed_byte_is_noticed_or_harmless():
    content, generator = VERSION_1.read_bytes(), np.random.default_rng(0)
    whole = project_bytes(open_project(content))
    for place in generator.integers(len(content), size=150):
        broken = bytearray(content)
        broken[place] ^= 1 << generator.integers(8)
        try:
            assert project_bytes(open_project(broken)) == whole
        except mmhc.InputError as error:
            assert "project" in str(error)


def test_other_files_are_refused(tmp_path):
    cases = {
        b"": "not a saved",
        VERSION_1.read_bytes()[:-99]: "damaged",
        tmp_path / "none": "cannot be opened",
    }
    for source, message in cases.items():
        with pytest.raises(mmhc.InputError, match=message):
            open_project(source)


def test_size_is_checked_before_unpacking_and_when_saving(project, monkeypatch):
    monkeypatch.setattr(project_archive, "MAX_UNPACKED", 1000)
    monkeypatch.setattr(zipfile.ZipFile, "open", None)
    with pytest.raises(mmhc.InputError, match=r"^The project is too large"):
        open_project(VERSION_1)
    with pytest.raises(mmhc.InputError, match="too large"):
        project_bytes(project)

from pathlib import Path

import pytest

import mmhc_core as mmhc
from mmhc_core.data.read import ReadOptions
from mmhc_core.examples import EXAMPLES
from mmhc_core.files.bif import write_bif
from mmhc_core.files.export import FORMATS
from mmhc_core.files.project import project_bytes
from mmhc_core.model import joint
from mmhc_core.structure.settings import Settings
from pages.common.sources import Source
from pages.common.study import Study
from tests.awkward import awkward_run, awkward_table
from tests.studies import open_page


@pytest.fixture
def opened(monkeypatch):
    def open_export(study):
        app = open_page(monkeypatch, study, "export")
        assert not app.error
        return app

    return open_export


def buttons(app):
    return {button.proto.label: button.proto for button in app.get("download_button")}


def example(key):
    return Study(Source.of_example(EXAMPLES[key]), Settings(ess=5))


def uploaded(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return Source.of_file(name, text.encode())


def table_study():
    source = uploaded("my table.csv", awkward_table().to_csv(sep=";", index=False))
    study = Study(source.reread(ReadOptions(separator=";")), Settings())
    study.change_recipe(study.recipe.changed("=1+1", include=False))
    return study


def network_study():
    return Study(uploaded("known.bif", write_bif(EXAMPLES["collider"].network)), Settings())


def project_study():
    Path("saved.mmhc").write_bytes(project_bytes(mmhc.Project(awkward_run())))
    return Study.of_project("saved.mmhc", mmhc.open_project("saved.mmhc"))


def test_saving_comes_first_and_every_format_is_offered(opened):
    labels = list(buttons(opened(example("asia"))))
    assert labels == [each.label for each in FORMATS.values()] and labels[0] == "Save project"


@pytest.mark.parametrize(
    "make", [lambda: example("asia"), lambda: example("anes96"), table_study, network_study, project_study]
)
def test_the_python_lines_reproduce_the_run(opened, monkeypatch, tmp_path, make):
    monkeypatch.chdir(tmp_path)
    exec(opened(study := make()).code[0].value, found := {})
    assert (found["run"].arcs, found["run"].score) == (study.run.arcs, study.run.score)


def test_the_outcome_is_shared_and_changed_names_are_given(opened):
    study = example("penguins")
    study.view["outcome"] = "Species"
    app = opened(study)
    assert app.selectbox("view-outcome").value == "Species"
    app.selectbox("view-outcome").select("Sex").run()
    assert study.view["outcome"] == "Sex"
    assert "Name mapping" in buttons(app) and "Body_mass_g" in set(app.dataframe[0].value["written as"])


def test_tables_too_large_are_explained(opened, monkeypatch):
    study = Study.of_project("a.mmhc", mmhc.Project(awkward_run()))
    monkeypatch.setattr(joint, "MAX_TABLE_CELLS", 20)
    app = opened(study)
    assert [label for label, button in buttons(app).items() if button.disabled] == ["BIF", "XDSL"]
    assert "too large" in app.warning[0].value

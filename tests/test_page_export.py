from pathlib import Path

import pytest

import mmhc_core as mmhc
from mmhc_core.data.read import ReadOptions
from mmhc_core.examples import EXAMPLES
from mmhc_core.files.bif import write_bif
from mmhc_core.files.export import FORMATS
from mmhc_core.files.project import project_bytes
from mmhc_core.model import joint
from tests.awkward import awkward_run, awkward_table
from tests.studies import example, open_page, set_column, with_file


@pytest.fixture
def opened(monkeypatch):
    def open_export(tab):
        app = open_page(monkeypatch, tab, "export")
        assert not app.error
        return app

    return open_export


def buttons(app):
    return {button.proto.label: button.proto for button in app.get("download_button")}


def uploaded(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return with_file(name, text.encode())


def table_study():
    tab = uploaded("my table.csv", awkward_table().to_csv(sep=";", index=False))
    tab.study.change(
        "", lambda now: now.with_source(lambda source: source.reread(ReadOptions(separator=";")))
    )
    set_column(tab, "=1+1", include=False)
    return tab


def network_study():
    return uploaded("known.bif", write_bif(EXAMPLES["collider"].network))


def project_study():
    Path("saved.mmhc").write_bytes(content := project_bytes(mmhc.Project(awkward_run())))
    return with_file("saved.mmhc", content)


def test_saving_comes_first_and_every_format_is_offered(opened):
    labels = list(buttons(opened(example("asia"))))
    assert labels == [each.label for each in FORMATS.values()] and labels[0] == "Save project"


@pytest.mark.parametrize(
    "make",
    [lambda: example("asia", ess=5), lambda: example("anes96"), table_study, network_study, project_study],
)
def test_the_python_lines_reproduce_the_run(opened, monkeypatch, tmp_path, make):
    monkeypatch.chdir(tmp_path)
    exec(opened(tab := make()).code[0].value, found := {})
    assert (found["run"].arcs, found["run"].score) == (tab.view().run.arcs, tab.view().run.score)


def test_the_outcome_is_shared_and_changed_names_are_given(opened):
    tab = example("penguins")
    tab.chosen.outcome = "Species"
    app = opened(tab)
    assert app.selectbox("view-outcome").value == "Species"
    app.selectbox("view-outcome").select("Sex").run()
    assert tab.chosen.outcome == "Sex"
    assert "Name mapping" in buttons(app) and "Body_mass_g" in set(app.dataframe[0].value["written as"])


def test_tables_too_large_are_explained(opened, monkeypatch):
    tab = with_file("a.mmhc", project_bytes(mmhc.Project(awkward_run())))
    monkeypatch.setattr(joint, "MAX_TABLE_CELLS", 20)
    app = opened(tab)
    assert [label for label, button in buttons(app).items() if button.disabled] == ["BIF", "XDSL"]
    assert "too large" in app.warning[0].value

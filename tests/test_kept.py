"""Effects in the app, the command, the report and projects."""

import html
import re

import pandas as pd
import pytest

import mmhc_core as mmhc
from mmhc_core.cli import main
from mmhc_core.files.methods import methods
from mmhc_core.files.project import project_bytes
from mmhc_core.files.report import report_html
from mmhc_core.files.script import Loader
from mmhc_core.model.statement import statement
from pages.state.selections import OBSERVE, Condition
from tests.studies import (
    button,
    go_to,
    learned,
    open_page,
    set_column,
    set_knowledge,
    settled,
    text,
    uploaded,
    with_file,
)
from tests.test_effect import TIERS, study, triangle


def reported(tab):
    return html.unescape(report_html(learned(tab).project()))


def effect_page(monkeypatch, tab):
    tab.chosen.question = "Effect of one variable"
    app = open_page(monkeypatch, tab, "query")
    app.selectbox("effect-outcome").select("y").run()
    return app.selectbox("effect-exposure").select("x").run()


def test_a_report_holds_the_kept_answers_and_its_lines_repeat_them(tmp_path):
    name = "<b>'z'\n"
    study(400).rename(columns={"z": name}).to_csv(path := tmp_path / "t.csv", index=False)
    run = mmhc.learn(mmhc.read_table(path), tiers=[["w"], ["x"], ["m"], ["y"], ["c"]])
    kept = [
        mmhc.effect(run, "x", "y", adjust=[run.data.names[0]]),
        mmhc.effect(run, "m", "y", levels=(0, 1)),
        statement(run, "y", {"x": "yes", "w": (0.5, None)}),
    ]
    project = mmhc.open_project(project_bytes(mmhc.Project(run, kept=kept)))
    assert project.kept == mmhc.Project(run, kept=kept).kept
    report = report_html(project, loader=Loader.of_file(str(path)))
    exec(html.unescape(re.search("<code>(.*?)</code>", report, re.DOTALL)[1]), found := {})
    said = [str(kept[0]), str(kept[1]), kept[2].sentence]
    assert [str(found["kept_1"]), str(found["kept_2"]), found["kept_3"].sentence] == said
    assert "<b>" not in report and all(each in html.unescape(report) for each in said)
    assert "Does the network fit?" in report and "Robins, J. M. (1986)" in report and "median" in report


def test_the_methods_give_every_choice():
    frame = study(300).assign(n=2, rating=["low", "mid", "high"] * 100, age=[-99, *range(20, 49)] * 10)
    columns = {
        "w": mmhc.Column(cuts=[-0.25, 1.5]),
        "rating": mmhc.Column(kind="ordered", order=["low", "mid", "high"]),
        "age": mmhc.Column(missing=[20]),
    }
    data = mmhc.prepare(frame, columns=columns, counts="n")
    run = mmhc.learn(data, tiers=TIERS, require=[("x", "y")], forbid=[("w", "c")])
    paragraph = methods(mmhc.Project(run, kept=[mmhc.effect(run, "x", "y")])).paragraph
    for said in (
        "5 numbers",
        "w at -0.25 and 1.5",
        "rating (low < mid < high)",
        "(1) z and w; (2) x;",
        "required x → y",
        "forbade w → c",
        "Read -99 as missing in age",
        "20 in age",
        "its column n",
        "Bonferroni",
        "Rubin's rules",
    ):
        assert said in paragraph


def test_the_command_prints_the_answer_and_saves_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    triangle().to_csv("t.csv", index=False)
    assert main(["effect", "t.csv", "x", "y"]) == 0
    assert "If z did, add --forbid x z" in capsys.readouterr().out
    for out in ("e.csv", "e.mmhc"):
        assert main(["effect", "t.csv", "x", "y", "--levels", "0", "2", "--adjust", "z", "--out", out]) == 0
    expected = mmhc.effect(mmhc.learn(triangle()), "x", "y", (0, 2), ["z"])
    assert list(pd.read_csv("e.csv")["estimate"]) == pytest.approx(
        [expected.estimate, expected.crude.estimate]
    )
    assert [item.levels for item in mmhc.open_project("e.mmhc").kept] == [(0, 2)]
    assert main(["effect", "t.csv", "x", "q"]) == main(["effect", "t.csv", "x", "y", "--out", "e.bif"]) == 2


def test_answering_which_came_first_is_knowledge_that_undo_takes_back(monkeypatch):
    app = effect_page(monkeypatch, tab := uploaded(triangle()))
    assert "depends on what came first" in text(app)
    button(app, "z").click().run()
    assert learned(tab).run.knowledge.forbid == (("x", "z"),)
    assert "depends on" not in text(settled(app, tab)) and app.multiselect("effect-adjust").value == ["z"]
    tab.study.undo()
    assert "depends on what came first" in text(settled(app, tab))


def test_a_kept_effect_follows_the_study(monkeypatch):
    set_knowledge(tab := uploaded(study(600)), tiers=TIERS)
    app = effect_page(monkeypatch, tab)
    assert "m is a mediator" in text(app.multiselect("effect-adjust").select("m").run())
    button(app, "Use the suggested set").click().run()
    button(app, "Keep for the report").click().run()
    set_column(tab, "x", rename="treated")
    set_column(tab, "z", include=False)
    sentence = str(mmhc.effect(learned(tab).run, "treated", "y"))
    assert sentence in reported(tab) and sentence in text(settled(app, tab))
    assert button(app, "Kept for the report")
    assert sentence in reported(with_file("a.mmhc", project_bytes(learned(tab).project())))
    set_column(tab, "y", include=False)
    assert "cannot be answered now" in reported(tab)
    shown = text(settled(go_to(app, "export"), tab))
    assert "Cannot be answered now" in shown and "use the ranges of w, m and c" in shown
    button(app, "Remove").click().run()
    assert tab.study.inputs.kept == ()


def test_a_query_can_be_kept(monkeypatch):
    app = open_page(monkeypatch, tab := uploaded(triangle()), "query")
    tab.chosen.query_outcome = "y"
    tab.chosen.fix("x", Condition(OBSERVE, "1"))
    button(settled(app, tab), "Keep for the report").click().run()
    assert statement(learned(tab).run, "y", {"x": "1"}).sentence in reported(tab)

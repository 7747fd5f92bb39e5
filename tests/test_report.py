import html
import re

import pytest

import mmhc_core as mmhc
from mmhc_core.data.read import ReadOptions
from mmhc_core.examples import EXAMPLES
from mmhc_core.files.methods import methods
from mmhc_core.files.report import report_html
from mmhc_core.files.script import Loader, python_lines
from tests.awkward import NAMES, awkward_run, awkward_table


def ran(lines):
    exec(lines, found := {})
    return found


def test_the_lines_in_a_report_reproduce_every_choice(tmp_path):
    frame = awkward_table().assign(age=[-99, *range(18, 67)] * 40, same=1)
    path = tmp_path / "it's.csv"
    path.write_text("skip|this\n" + frame.to_csv(sep="|", index=False), encoding="cp1252", errors="replace")
    reading = {"separator": "|", "encoding": "cp1252", "skip_rows": 1}
    columns = {
        "age": mmhc.Column(missing=[-99], cuts=[30, 50.5], labels=["<30", "mid", "old"], rename="Age\n'x'"),
        "\\N": mmhc.Column(merge={"yes": "</code>"}),
        NAMES[0]: mmhc.Column(include=False),
    }
    run = mmhc.learn(
        mmhc.prepare(mmhc.read_table(path, **reading), columns=columns, bins=4, gaps="drop"),
        preset="2006 paper", refine=True, seed=3, max_parents=2,
        require=[("Age\n'x'", "=1+1")], forbid=[(NAMES[2], NAMES[3])], tiers=[[NAMES[1]], ["\\N"]],
    )  # fmt: skip
    project = mmhc.Project(run, stability=mmhc.bootstrap(run, 3, 5, method="subsample"))
    report = report_html(project, loader=Loader.of_file(str(path), ReadOptions(**reading)))
    found = ran(html.unescape(re.search("<code>(.*?)</code>", report, re.DOTALL)[1]))
    again = found["run"]
    assert (again.arcs, again.settings, again.knowledge) == (run.arcs, run.settings, run.knowledge)
    assert again.data.frame.equals(run.data.frame)
    assert found["stability"].edges.equals(project.stability.edges)
    assert "excludes 40 rows" in report and "cut at 30 and 50.5" in report and "Required arcs" in report


def test_the_lines_can_start_from_a_saved_project(tmp_path):
    run = mmhc.learn(EXAMPLES["penguins"].table(), seed=2)
    mmhc.export(run, path := tmp_path / "a.mmhc")
    assert ran(python_lines(mmhc.Project(run), Loader.of_project(str(path))))["run"].score == run.score


def test_a_report_escapes_names_and_has_its_sections():
    run = awkward_run()
    report = report_html(mmhc.Project(run, stability=mmhc.bootstrap(run, 3)), NAMES[1], Loader(NAMES[2], ""))
    assert not re.search("<img src=x|</?script|<b>|<!--", report)
    assert all(name in html.unescape(report) for name in NAMES)
    assert "Outcome: &lt;img" in report and "Direction confidence" in report
    assert "not resampled" in report_html(mmhc.Project(run))


@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        ({"ess": 5}, "equivalent sample size of 5", "refined"),
        ({"score": "qnml"}, "Silander", "equivalent sample size"),
        ({"preset": "accurate"}, "averaged over several priors", "equivalent sample size"),
        ({"mmpc": False}, "by hill climbing", "Tsamardinos"),
        ({"patience": 0}, "greedy", "tabu"),
        ({"max_conditioning": None, "refine": True}, "any size", "knowledge"),
        ({"max_parents": 0}, "at most 0 parents", "Missing"),
    ],
)
def test_the_methods_say_what_was_done_and_list_what_they_cite(settings, said, unsaid):
    told = methods(mmhc.Project(mmhc.learn(awkward_table(), **settings)))
    assert said in told.paragraph and unsaid not in told.paragraph
    assert len(re.findall(r", (?:19|20)\d\d[);]", told.paragraph)) == len(told.references)

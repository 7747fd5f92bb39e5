"""The manual's links lead somewhere, and what it tells readers to expect is what they get."""

import re
from pathlib import Path

import pytest

import mmhc_core as mmhc
from mmhc_core.examples import EXAMPLES
from mmhc_core.structure.settings import RULES
from mmhc_core.views.mmpc_story import TargetStory
from mmhc_core.views.search_story import SearchStory

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda path: path.name
)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http)([\w./-]+\.\w+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", ["reference.md", "debugging.md"])
def test_the_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / name).read_text(encoding="utf-8"), re.S)
    names = {}
    exec(code, names)
    assert names["run"].arcs


def test_the_reference_gives_every_default():
    text = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    listed = dict(re.findall(r"^\| `(\w+)` \| `?(.*?)`? \|", text.partition("## Settings")[2], re.M))
    assert {name: eval(value) for name, value in listed.items()} == {n: r.default for n, r in RULES.items()}


@pytest.mark.parametrize(
    ("example", "target", "step", "says"),
    [
        ("chain", "Fire", 4, "p = 0.663"),
        ("asia", "either", 4, "smoke and bronc"),
        ("asia", "either", 10, "7 of the 28"),
        ("symmetry", "Sprinkler", 7, "the link is cut"),
        ("tabu", None, 6, "2 reversals gain nothing"),
        ("tabu", None, 7, "rises by 103"),
    ],
)
def test_the_lesson_matches_the_player(example, target, step, says):
    run = mmhc.learn(EXAMPLES[example].table())
    assert says in (TargetStory(run, target) if target else SearchStory(run)).scene().frames[step - 1].caption

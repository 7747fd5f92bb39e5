"""The manual's links lead somewhere, and what it tells readers to expect is what they get."""

import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

import mmhc_core as mmhc
from mmhc_core import words
from mmhc_core.analysis.compare import compare
from mmhc_core.structure.settings import RULES
from mmhc_core.views.mmpc_story import TargetStory
from mmhc_core.views.search_story import SearchStory
from pages.state.address import address_of, inputs_at

ROOT = Path(__file__).parents[1]
LESSON, DEBUGGING = (
    " ".join((ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8").split())
    for name in ("lesson", "debugging")
)


def opened(link):
    """The run that the app shows at this query string, and its comparison with the true network."""
    inputs = inputs_at(dict(parse_qsl(f"dataset={link}")))
    run, truth = mmhc.learn(inputs.data, **inputs.settings.departures()), inputs.source.network
    return run, compare(run, truth.names, truth.arcs)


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
        ("tabu", None, 22, "15 moves brought no new best"),
        ("bakery", "Takings", 4, "With Loaves sold held fixed"),
        ("bakery&bins=3", "Takings", 5, "Customers joins"),
    ],
)
def test_the_lesson_matches_the_player(example, target, step, says):
    run, _ = opened(example)
    assert says in (TargetStory(run, target) if target else SearchStory(run)).scene().frames[step - 1].caption


def test_the_lessons_links_keep_their_address():
    for link in re.findall(r"8501/[\w-]+\?([^)]+)", LESSON):
        query = {name: value for name, value in parse_qsl(link) if name not in ("target", "step")}
        assert address_of(inputs_at(query)) == query


def test_the_lesson_on_more_rows():
    errors = [opened(f"asia&rows={rows}")[1].shd for rows in (200, 1000, 5000, 50_000)]
    assert f"(SHD) are {words.listing(errors)}." in LESSON
    assert opened("tabu&patience=0")[1].shd > opened("tabu")[1].shd == 0


def test_the_lesson_on_bins():
    runs = {bins: opened("bakery" + f"&bins={bins}" * bool(bins)) for bins in (0, 2, 3, 4, 12)}
    errors = [found.shd for _, found in runs.values()]
    assert errors[0] == 0 and f"(SHD) are {words.listing(errors[1:])}." in LESSON
    past_loaves = "Customers", "Takings", ["Loaves sold"]
    for bins, test in [(0, past_loaves), (3, past_loaves), (2, ("Temperature", "Energy bill"))]:
        assert f"(p = {runs[bins][0].problem.association(*test).p_value:.3g})" in LESSON
    assert {"Customers", "Takings"} in map(set, runs[3][0].arcs)
    assert len(runs[12][1].links.missing) == 2 and len(runs[12][0].arcs) == 5


def test_the_debugging_guides_verdict():
    _, found = opened("sachs&rows=2000")
    higher = re.search(r"scores (\d+) higher", found.verdict)[0]
    assert higher in DEBUGGING and f"{found.shd} errors (SHD)" in DEBUGGING and len(found.links.missing) == 1

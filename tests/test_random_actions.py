"""Two tabs on one upload do things at random. What either shows as current must be what the library gives."""

import random
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import mmhc_core as mmhc
from app import PAGES
from mmhc_core.analysis.check import fit_of
from mmhc_core.analysis.compare import compare
from mmhc_core.analysis.sweep import sweep
from mmhc_core.data.prepare import apply_recipe
from mmhc_core.files.networks import Reference
from mmhc_core.files.project import project_bytes
from mmhc_core.files.project.findings import Resampling
from pages.state import session, tasks
from pages.state.address import address_of
from tests.studies import cards, go_to, learned, scene, second_tab, set_column, set_knowledge, text, uploaded

COLUMNS = ("age", "smoke", "cough", "tired", "pet")
REFERENCES = [
    Reference(("AGE", "SMOKE", "COUGH"), (("AGE", "SMOKE"), ("SMOKE", "COUGH"))),
    Reference(COLUMNS, (("age", "tired"), ("cough", "tired")), (("smoke", "cough"),)),
]
PLACES = [
    *((page, {}) for page in PAGES),
    *(("network", {"tool": tool}) for tool in ("Summary", "Why?", "Compare", "Knowledge")),
    *[("stability", {"analysis": "Resampling"}), ("stability", {"analysis": "Sweeps"})] * 2,
]
LEFT_ALONE = {"dataset", "score", "preset", "weaker-links"}  # these need other tables, or other kernels


def leads_away(widget):
    """To another page, where AppTest cannot follow."""
    return widget.label.startswith("Watch") or (widget.key or "").startswith(("to-effect", "example-"))


def survey(seed):
    generator = np.random.default_rng(seed)
    age = generator.integers(18, 80, 200)
    smoke = generator.random(200) < age / 100
    cough = smoke ^ (generator.random(200) < 0.15)
    tired = (cough | (age > 60)) ^ (generator.random(200) < 0.1)
    answers = [np.where(each, "yes", "no") for each in (smoke, cough, tired)]
    return pd.DataFrame(
        dict(zip(COLUMNS, [age, *answers, generator.choice(["cat", "dog"], 200)], strict=True))
    )


class Visit:
    def __init__(self, monkeypatch, seed):
        self.random = random.Random(seed)
        self.tab = uploaded(survey(seed))
        self.tab.study.change("", lambda now: replace(now, resampling=Resampling(5)))
        self.other = second_tab(self.tab), None, "data"
        self.app, self.page, self.reloads = None, "network", 0
        monkeypatch.setattr(session, "tab", lambda: self.tab)

    def draw(self):
        """Until the page is drawn with no job running."""
        self.app = self.app or go_to(AppTest.from_string("import app; app.main()").run(timeout=60), self.page)
        while True:
            assert not self.app.run(timeout=60).exception
            jobs = list(self.tab.study.now()[1].results.jobs.values())
            assert all(job.wait(60) and "failed" not in job.error for job in jobs)
            if not self.app.get("progress"):
                return

    def act(self):
        actions = [self.use_page, self.use_page, self.use_sidebar, self.edit_column, self.add_rule] * 2
        actions += [self.change_tab, self.give_reference, self.catch_up, self.step_back]
        actions += [self.random.choice([self.reload, self.upload, self.reopen])]
        with suppress(mmhc.InputError):  # from the actions that no widget stands between
            self.random.choice(actions)()

    def turn_page(self, page, selections):
        self.page = page
        for name, value in selections.items():
            setattr(self.tab.chosen, name, value)
        go_to(self.app, page)

    def catch_up(self):
        for task in (tasks.STABILITY, tasks.SWEEP["ess"]):
            learned(self.tab).start(task)

    def step_back(self):
        usable = [each for each in map(self.app.button, ["undo", "undo", "redo"]) if not each.disabled]
        if usable:
            self.random.choice(usable).click()

    def add_rule(self):
        arc = tuple(self.random.sample(self.tab.study.inputs.data.names, 2))
        set_knowledge(self.tab, **{self.random.choice(["require", "forbid"]): [arc]})

    def change_tab(self):
        """The other tab still shows what it drew last, and its next action starts from that."""
        (self.tab, self.app, self.page), self.other = self.other, (self.tab, self.app, self.page)
        if self.app:
            self.use_page()

    def reload(self):
        self.reloads += 1
        connected = [name for name, tab in self.tab.browser._tabs.items() if tab is not self.tab]
        self.tab = self.tab.browser.tab(f"{self.reloads}", address_of(self.tab.study.inputs), connected)
        self.app = None

    def upload(self):
        self.tab.open_file("other.csv", survey(self.random.randrange(99)).to_csv(index=False).encode())
        self.page = "network"

    def reopen(self):
        self.tab.open_file("saved.mmhc", project_bytes(learned(self.tab).project()))
        self.page = "network"

    def edit_column(self):
        name = self.random.choice([None, "X", "Y", *COLUMNS])
        choices = self.random.choice([{"rename": name}] * 2 + [{"include": False}, {"include": True}])
        if choices != {"include": False} or len(self.tab.study.inputs.data.names) > 3:
            set_column(self.tab, self.random.choice(COLUMNS), **choices)

    def give_reference(self):
        graph = self.random.choice(REFERENCES)
        self.tab.study.change("", lambda now: now.with_reference("known.csv", graph))
        self.tab.chosen.against = "An uploaded network"

    def use_page(self):
        self.use(self.app.main)

    def use_sidebar(self):
        self.use(self.app.sidebar, *list(self.app.sidebar.select_slider) * 5)

    def use(self, block, *more):
        kinds = ("button", "button_group", "selectbox", "multiselect", "select_slider", "slider", "toggle")
        widgets = [each for kind in (*kinds, "checkbox", "number_input") for each in block.get(kind)]
        usable = [each for each in [*widgets, *more] if not each.disabled and each.key not in LEFT_ALONE]
        if usable := [each for each in usable if not leads_away(each)]:
            self.operate(self.random.choice(usable))

    def operate(self, widget):
        pick = self.random.choice
        if widget.type == "button":
            widget.click()
        elif widget.type in ("toggle", "checkbox"):
            widget.set_value(not widget.value)
        elif widget.type == "number_input":
            widget.set_value(max(widget.min or 0, pick([0, 1, 2, 3, 6])))
        elif widget.type == "slider":
            widget.set_value(pick([0.1, 0.5, 0.9]))
        elif widget.type == "select_slider":
            widget.set_value(pick([float(each) for each in widget.options if each[0].isdigit()]))
        elif widget.key.startswith("conditions"):
            widget.set_value([tuple(pick(widget.options).split(" is "))])
        elif widget.type == "multiselect":
            widget.set_value(self.random.sample(widget.options, min(pick([0, 1, 2]), len(widget.options))))
        elif widget.type == "selectbox":
            values = {"view-sweep": ["ess", "significance"], "table-gaps": ["fill", "level", "drop"]}
            if not widget.key.startswith("reading"):
                widget.set_value(pick(values.get(widget.key, widget.options)))
        else:
            widget.set_value(pick(widget.options))

    def check(self):
        inputs, app = self.tab.study.inputs, self.app
        if self.page == "data" or "from before the change" in text(app):
            return
        data = apply_recipe(inputs.data.origin.table, inputs.table.recipe)
        run = mmhc.learn(data, **asdict(inputs.settings), **asdict(inputs.knowledge), threads=1)
        shown = self.tab.view().run
        assert (shown.arcs, shown.score, shown.data.names) == (run.arcs, run.score, run.data.names)
        graph = inputs.reference and inputs.reference.named_for(inputs.table)
        getattr(self, f"check_{self.page}", lambda *_: None)(run, graph)

    def check_overview(self, run, _):
        names = [node["title"] for node in scene(self.app)["nodes"]]
        frames = scene(self.app)["chapters"][0]["frames"]
        roles = {edge: role for frame in frames for edge, role in frame.get("edges", {}).items()}
        edges = [edge.split(">") for edge, role in roles.items() if role]
        assert {(names[int(a)], names[int(b)]) for a, b in edges} == set(run.arcs)

    def resampled(self, run):
        return mmhc.bootstrap(run, **asdict(self.tab.study.inputs.resampling), threads=1)

    def check_network(self, run, graph):
        arcs = self.app.dataframe[-1].value
        assert list(zip(arcs["From"], arcs["To"], strict=True)) == list(run.arcs)
        if "Strength" in arcs:
            found = self.resampled(run)
            assert list(arcs["Strength"]) == [
                "set by you" if arc in run.knowledge.require else f"{found.of(*arc)[0]:.0%}"
                for arc in run.arcs
            ]
        if "Does it fit?" in text(self.app):
            assert str(fit_of(run.problem, run.arcs)) in text(self.app)
        if self.app.metric and "Compared with" in text(self.app):
            assert self.app.metric[0].value == str(compare(run, *asdict(graph).values()).shd)

    def check_stability(self, run, graph):
        if "Out of date" in text(self.app) or not self.app.dataframe:
            return
        shown = self.app.dataframe[0].value
        if "Strength" in shown:
            found = self.resampled(run)
            strengths = [found.of(a, b)[0] for a, b in zip(shown["From"], shown["To"], strict=True)]
            assert list(shown["Strength"]) == pytest.approx(strengths, abs=1e-3)
            assert len(shown) == len(found.edges)
        elif (what := self.app.selectbox(key="view-sweep").value) in ("ess", "significance"):
            values = [float(value) for value in shown.iloc[:, 0]]
            fresh = sweep(run, what, values, threads=1).points["log_likelihood"]
            assert list(shown["Log-likelihood per held-out row"]) == pytest.approx(list(fresh))
            for value, errors in zip(values, shown.get("SHD", ()), strict=False):
                options = asdict(run.settings) | asdict(run.knowledge) | {what: value}
                assert errors == compare(mmhc.learn(run.data, **options), *asdict(graph).values()).shd

    def check_query(self, run, _):
        observed, forced = (
            self.app.multiselect(key=f"conditions-{how}").value for how in ("Observe", "Intervene")
        )
        network = mmhc.fit(run.data, run.arcs, run.settings.ess)
        for name, bars in {} if self.app.error else cards(self.app).items():
            level = next(iter(bars))
            before, now, _ = bars[level]
            seen = network.query(name, dict(observed))[level]
            assert (before if forced else now) == pytest.approx(seen)

    def check_export(self, run, _):
        if found := self.tab.view().project().stability:
            assert list(found.edges["strength"]) == list(self.resampled(run).edges["strength"])


def wander(monkeypatch, seed, rounds):
    visit = Visit(monkeypatch, seed)
    visit.draw()
    places = PLACES * rounds
    visit.random.shuffle(places)
    for place in places:
        for step in (visit.act, partial(visit.turn_page, *place)):
            step()
            visit.draw()
            visit.check()


@pytest.mark.parametrize("seed", range(2))
def test_what_is_shown_as_current_is_current(monkeypatch, seed):
    wander(monkeypatch, seed, rounds=2)

"""A browser's studies, and which of them each of its tabs is looking at.

The uploads are one study, which the tabs share. Each tab has a study of its own for the examples. A reload
looks like a new tab, so a new tab carries on from the latest one that had its address.
"""

import threading
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import PurePath

from mmhc_core.data.read import DETECT, ReadOptions
from mmhc_core.errors import InputError
from mmhc_core.examples import EXAMPLES
from mmhc_core.files.project import open_project
from mmhc_core.structure.settings import DEFAULTS
from pages.state import reach
from pages.state.address import address_of, inputs_at
from pages.state.inputs import Inputs
from pages.state.selections import Selections
from pages.state.sources import Source
from pages.state.study import Findings, Study
from pages.state.table import Table
from pages.state.view import Memo, View

CLOSED_TABS = 3  # that are kept, in case one is opened again


@dataclass(eq=False)
class Tab:
    browser: "Browser"
    examples: Study | None = None
    on_uploads: bool = False
    notice: str = ""  # shown once
    has_new_file: bool = False  # until the tab has gone to its result
    seen: float = 0.0
    selections: dict[str, Selections] = field(default_factory=dict)  # by the id of the source
    memo: Memo = field(default_factory=Memo)

    @property
    def study(self) -> Study:
        study = self.browser.uploads if self.on_uploads else self.examples
        assert study
        return study

    @property
    def chosen(self) -> Selections:
        return self.selections.setdefault(self.study.inputs.source.id, Selections())

    def view(self) -> View:
        studies = filter(None, [self.examples, self.browser.uploads])
        reachable = {key for study in studies for key in study.history.source_ids}
        self.selections = {key: chosen for key, chosen in self.selections.items() if key in reachable}
        return View(self.study, self.chosen, self.memo)

    def open_example(self, key: str) -> None:
        """Coming back from the uploads finds the example, and the examples' settings, as they were left."""
        left = self.examples and self.examples.inputs.source.example
        if not (left and left.key == key):
            settings = reach.stricter(self.examples.inputs).settings if self.examples else DEFAULTS
            inputs = Inputs(Table.of(Source.of_example(EXAMPLES[key])), settings)
            self.examples = _opened(self.examples, inputs)
        self.on_uploads = False

    def open_file(self, name: str, content: bytes, options: ReadOptions = DETECT) -> None:
        """Nothing changes unless the file can be used. A table is refined; a project keeps its settings."""
        findings = None
        if PurePath(name).suffix.lower() == ".mmhc":
            project = open_project(content)
            inputs = Inputs.of_project(name, project)
            findings = Findings.of_project(inputs, project)
        else:
            settings = reach.stricter(self.study.inputs).settings.changed(refine=True)
            inputs = Inputs(Table.of(Source.of_file(name, content, options)), settings)
        self.browser.uploads, self.on_uploads = _opened(self.browser.uploads, inputs, findings), True
        self.has_new_file = True


def _opened(study: Study | None, inputs: Inputs, findings: Findings | None = None) -> Study:
    if study is None:
        return Study(inputs, findings)
    study.open(inputs, findings)
    return study


class Browser:
    def __init__(self) -> None:
        self.uploads: Study | None = None
        self._tabs: dict[str, Tab] = {}
        self._closed: list[str] = []
        self._lock = threading.RLock()

    def tab(self, name: str, query: Mapping[str, str], connected: Collection[str]) -> Tab:
        """The tab of this name. `query` and the tabs that are `connected` matter only if it is new."""
        with self._lock:
            if name not in self._tabs:
                self._tabs[name] = tab = self._carried_on(query, connected) or self._new(query)
                tab.chosen.target = query.get("target", tab.chosen.target)
                if query.get("step", "").isdecimal():
                    tab.chosen.playing.linked_step = int(query["step"][:9]) - 1
            self._tabs[name].seen = time.monotonic()
            return self._tabs[name]

    def _carried_on(self, query: Mapping[str, str], connected: Collection[str]) -> Tab | None:
        """It takes over from a tab that has gone, with any running jobs, and copies one that is open."""
        address = {key: value for key, value in query.items() if key not in ("target", "step")}
        alike = [name for name, tab in self._tabs.items() if address_of(tab.study.inputs) == address]
        if not alike:
            return None
        name = max(alike, key=lambda name: (name not in connected, self._tabs[name].seen))
        old = self._tabs[name] if name in connected else self._tabs.pop(name)
        examples = old.examples.copy() if old.examples and name in connected else old.examples
        selections = {key: each.copy() for key, each in old.selections.items()}
        return Tab(self, examples, old.on_uploads, selections=selections)

    def _new(self, query: Mapping[str, str]) -> Tab:
        if self.uploads and "dataset" not in query:
            return Tab(self, on_uploads=True)
        try:
            return Tab(self, Study(inputs_at(query)))
        except InputError as error:
            notice = f"This link cannot be followed, so the first example is shown. {error}"
            return Tab(self, Study(inputs_at({})), notice=notice)

    def close_tab(self, name: str) -> None:
        with self._lock:
            if tab := self._tabs.get(name):
                tab.memo = Memo()
                if tab.examples:
                    tab.examples.close()
                self._closed.append(name)
            while len(self._closed) > CLOSED_TABS:
                self._tabs.pop(self._closed.pop(0), None)

    def close(self) -> None:
        with self._lock:
            for study in filter(None, [self.uploads, *(tab.examples for tab in self._tabs.values())]):
                study.close()
            self.uploads, self._tabs = None, {}

"""Open a page on a tab of the test's own making, without a browser."""

import json
import re
from dataclasses import replace

from streamlit.testing.v1 import AppTest

from mmhc_core.home import APP_HOME
from mmhc_core.structure.knowledge import Knowledge
from pages.state import session
from pages.state.tabs import Browser


def example(key, **settings):
    return Browser().tab("first", {"dataset": key} | {name: str(v) for name, v in settings.items()}, ())


def with_file(name, content):
    tab = example("chain")
    tab.open_file(name, content)
    tab.has_new_file = False  # the test chooses the page
    return tab


def uploaded(frame):
    return with_file("table.csv", frame.to_csv(index=False).encode())


def second_tab(tab):
    return tab.browser.tab("second", {}, ["first"])


def set_column(tab, source, **choices):
    tab.study.change(
        "a column", lambda now: now.with_recipe(lambda recipe: recipe.changed(source, **choices))
    )


def set_recipe(tab, **choices):
    tab.study.change("the table", lambda now: now.with_recipe(lambda recipe: replace(recipe, **choices)))


def set_settings(tab, **settings):
    tab.study.change("a setting", lambda now: now.with_settings(**settings))


def set_knowledge(tab, **parts):
    tab.study.change("knowledge", lambda now: now.with_knowledge(lambda _: Knowledge(**parts)))


def learned(tab):
    """The tab's view, once its run is there."""
    tab.study.catch_up(120)
    return tab.view()


def open_page(monkeypatch, tab, page):
    learned(tab)
    monkeypatch.setattr(session, "tab", lambda: tab)
    app = AppTest.from_string("import app; app.main()", default_timeout=60).run()
    return settled(go_to(app, page), tab)


def go_to(app, page):
    return app.switch_page(str(APP_HOME / "pages" / f"{page}.py"))


def settled(app, tab):
    """Run the page, and again once its jobs have ended."""
    app.run()
    assert all(job.wait(60) for job in list(tab.study.now()[1].results.jobs.values()))
    assert not app.exception and not app.run().exception
    return app


def button(app, label):
    return next(each for each in app.button if each.label == label)


def text(app):
    kinds = ("markdown", "caption", "info", "warning", "success", "error")
    shown = " ".join(each.value for kind in kinds for each in getattr(app.main, kind))
    return re.sub(r"\\(.)", r"\1", shown).replace("\u2060", "")


def scene(app):
    [graph] = [each.proto for each in app.get("bidi_component") if each.proto.component_name == "mmhc_graph"]
    return json.loads(json.loads(graph.json)["scene"])


def cards(app):
    return {node["title"]: {level: rest for level, *rest in node["bars"]} for node in scene(app)["nodes"]}

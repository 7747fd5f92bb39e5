"""What a visitor's choices come to when the data change under them."""

import io
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mmhc_core as mmhc
from mmhc_core.examples import EXAMPLES
from mmhc_core.files.networks import Reference
from mmhc_core.files.project import project_bytes
from mmhc_core.views.pictures import ARROWS_MEAN
from pages.panels.network import knowledge
from pages.panels.network.knowledge import edited_rules
from pages.state import history, study, tasks
from pages.state.address import address_of
from pages.state.selections import OBSERVE, Condition
from tests.studies import (
    button,
    example,
    learned,
    open_page,
    scene,
    second_tab,
    set_column,
    set_knowledge,
    set_settings,
    settled,
    text,
    uploaded,
    with_file,
)

CHAIN = EXAMPLES["chain"].table()


def give_reference(tab, name, *arcs):
    graph = Reference(tuple({name for arc in arcs for name in arc}), arcs)
    tab.study.change(name, lambda now: now.with_reference(name, graph))


def test_loading_the_engine_does_not_make_the_next_change_wait(monkeypatch):
    tab = example("chain")
    mmhc.learn(tab.study.inputs.data)
    monkeypatch.setattr(study, "QUICK_SECONDS", 0.5)
    monkeypatch.setattr(tasks, "_load_kernels", lambda *_: time.sleep(0.6))
    learned(tab)
    set_settings(tab, ess=5)
    assert learned(tab).is_current


def test_after_a_slow_run_a_change_waits_but_renaming_and_undo_do_not(monkeypatch):
    mmhc.learn(CHAIN)
    monkeypatch.setattr(study, "QUICK_SECONDS", 0)
    app = open_page(monkeypatch, tab := example("chain"), "network")
    set_column(tab, "Fire", rename="Blaze")
    assert "Blaze" in learned(tab).run.data.names
    set_settings(tab, ess=5)
    assert "from before the change" in text(settled(app, tab))
    assert "from before the change" not in text(button(app, "Undo").click().run())
    button(app, "Redo").click().run()
    button(app, "Learn").click()
    settled(app, tab)
    assert tab.view().run.settings.ess == 5


def test_a_renamed_variable_keeps_its_place_its_knowledge_and_stays_selected():
    tab = example("chain")
    set_knowledge(tab, require=[("Fire", "Smoke")])
    before, chosen = learned(tab), tab.chosen
    before.drag({"Fire": (500.0, 0.0)})
    chosen.a, chosen.b, chosen.conditions = "Fire", "Alarm", {"Fire": Condition(OBSERVE, "yes")}
    set_column(tab, "Fire", rename="Blaze")
    set_column(tab, "Alarm", rename="Fire")
    after = learned(tab)
    assert after.dragged == {"Blaze": (500.0, 0.0)} and after.layout["Blaze"] == before.layout["Fire"]
    assert (chosen.a, chosen.b, list(chosen.conditions)) == ("Blaze", "Fire", ["Blaze"])
    assert after.run.knowledge.require == (("Blaze", "Smoke"),)


def test_renaming_changes_no_comparison(monkeypatch):
    tab = uploaded(CHAIN)
    give_reference(tab, "known.csv", ("FIRE", "SMOKE"), ("SMOKE", "ALARM"))
    tab.chosen.tool, tab.chosen.against = "Compare", "A pinned run"
    app = open_page(monkeypatch, tab, "network")
    button(app, "Pin this run").click().run()
    set_column(tab, "Smoke", rename="Haze")
    assert "0 added, 0 removed, 0 turned" in text(settled(app, tab))
    app.selectbox(key="view-against").set_value("An uploaded network").run()
    assert app.metric[0].value == "0" and "known.csv" in text(app) and not app.warning
    assert not button(app, "Clear").click().run().metric


def test_renaming_relearns_where_names_settle_a_tie():
    tab = uploaded(CHAIN.assign(Twin=CHAIN["Smoke"]))
    learned(tab)
    set_column(tab, "Twin", rename="A twin")
    assert learned(tab).run.arcs == mmhc.learn(tab.study.inputs.data).arcs


def test_numbers_count_beyond_their_ranges():
    table = uploaded(CHAIN.assign(Heat=np.arange(len(CHAIN)) * 7 % 101)).study.inputs.table
    nudged = replace(table.data, values=(None, None, None, table.data.values[3] + 1e-6))
    assert replace(table).cells == table.cells != replace(table, data=nudged).cells


def test_a_column_that_is_left_out_takes_nothing_with_it():
    tab = example("asia")
    set_knowledge(tab, require=[("asia", "tub")], tiers=[["asia"], ["tub"]])
    before = learned(tab)
    before.drag({"smoke": (9.0, 9.0), "asia": (1.0, 1.0)})
    layout = before.layout
    set_column(tab, "asia", include=False)
    without = learned(tab)
    assert without.dragged == {"smoke": (9.0, 9.0)} and without.layout.items() < layout.items()
    assert not without.run.knowledge.require
    set_column(tab, "asia", include=True)
    after = learned(tab)
    assert (after.layout, len(after.dragged), after.run.knowledge) == (layout, 2, before.run.knowledge)


def test_a_project_keeps_what_is_known_about_a_column_that_is_left_out():
    tab = example("chain")
    set_column(tab, "Fire", rename="Blaze")
    set_knowledge(tab, require=[("Blaze", "Smoke")], forbid=[("Alarm", "Smoke")])
    known = tab.study.inputs.knowledge
    set_column(tab, "Fire", include=False)
    reopened = with_file("saved.mmhc", project_bytes(learned(tab).project()))
    assert reopened.view().is_current and not reopened.view().run.knowledge.require
    set_column(reopened, "Fire", include=True)
    assert learned(reopened).run.knowledge == known


def test_choices_come_back_with_their_sheet(monkeypatch):
    with pd.ExcelWriter(content := io.BytesIO()) as book:
        CHAIN[:99].assign(Age=np.arange(99) * 7 % 50).to_excel(book, sheet_name="One", index=False)
        pd.DataFrame({"Age": ["old", "young"] * 9, "B": list("xyz") * 6}).to_excel(book, sheet_name="Two")
    tab = with_file("book.xlsx", content.getvalue())
    set_column(tab, "Age", cuts=[18])
    set_column(tab, "Fire", rename="Blaze")
    app, recipe = open_page(monkeypatch, tab, "data"), tab.study.inputs.table.recipe
    app.selectbox(key="reading-header").set_value(True).run()
    assert "choices for Age and Fire do not fit" in text(
        app.selectbox(key="reading-sheet").set_value("Two").run()
    )
    app.selectbox(key="reading-sheet").set_value("One").run()
    assert tab.study.inputs.table.recipe == recipe and tab.study.inputs.source.options.header


def test_undo_and_redo_go_through_columns_knowledge_settings_and_uploads():
    tab = uploaded(CHAIN)
    states = [tab.study.inputs]
    for act in (
        lambda: set_column(tab, "Fire", rename="Blaze"),
        lambda: set_knowledge(tab, forbid=[("Blaze", "Smoke")]),
        lambda: set_settings(tab, ess=7),
        lambda: (
            learned(tab).drag({"Smoke": (1.0, 2.0)}) or tab.open_file("b.csv", b"a,b\n" + b"x,y\ny,x\n" * 9)
        ),
    ):
        act()
        states.append(tab.study.inputs)
    for state in states[-2::-1]:
        tab.study.undo()
        assert tab.study.inputs is state and learned(tab).dragged == {"Smoke": (1.0, 2.0)}
    for state in states[1:]:
        tab.study.redo()
        assert tab.study.inputs is state


def test_a_full_history_keeps_the_way_back_to_the_earlier_upload(monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 0)
    tab = uploaded(CHAIN)
    tab.open_file("b.csv", b"a,b\n" + b"x,y\ny,x\n" * 9)
    for seed in range(1, 6):
        set_settings(tab, seed=seed)
    assert [step.inputs.source.title for step in tab.study.history.past] == ["table.csv", "b.csv"]


def test_an_edit_in_a_tab_that_is_behind_keeps_the_other_tabs_edits(monkeypatch):
    first = uploaded(CHAIN)
    app, second = open_page(monkeypatch, first, "data"), second_tab(first)
    set_column(second, "Smoke", rename="Haze")
    app.number_input(key="column-pool-Fire").set_value(3).run()
    assert first.study.inputs.table.recipe.columns.keys() == {"Fire", "Smoke"}
    second.open_file("other.csv", CHAIN.to_csv(index=False).encode())
    app.number_input(key="column-pool-Fire").set_value(4).run()
    assert "another tab has opened other.csv" in text(app) and not first.study.inputs.table.recipe.columns


def test_a_reload_keeps_an_example_as_it_was_and_a_second_tab_goes_its_own_way():
    tab = example("asia", ess=5)
    set_knowledge(tab, require=[("asia", "tub")])
    tab.chosen.fix("xray", Condition(OBSERVE, "yes"))
    address = address_of(tab.study.inputs)
    reloaded = tab.browser.tab("reloaded", address, [])
    beside = tab.browser.tab("beside", address, ["reloaded"])
    for each in (reloaded, beside):
        assert each.study.inputs.knowledge.require and list(each.chosen.conditions) == ["xray"]
    set_settings(beside, ess=9)
    beside.chosen.free("xray")
    assert reloaded.study.inputs.settings.ess == 5 and reloaded.chosen.conditions
    assert not tab.browser.tab("linked", {"dataset": "asia"}, []).study.inputs.knowledge


def test_the_graph_stays_when_the_reference_no_longer_fits(monkeypatch):
    tab = example("asia")
    give_reference(tab, "two.csv", ("asia", "tub"))
    set_column(tab, "asia", include=False)
    tab.chosen.tool, tab.chosen.against = "Compare", "An uploaded network"
    app = open_page(monkeypatch, tab, "network")
    assert "must share two" in text(app)
    assert len(scene(app)["nodes"]) == 7 and button(app, "Tidy")


def test_dashes_are_explained_only_where_they_mean_an_open_direction(monkeypatch):
    app = open_page(monkeypatch, tab := example("asia"), "network")
    assert ARROWS_MEAN in text(app)
    tab.chosen.tool = "Compare"
    assert ARROWS_MEAN not in text(settled(app, tab))


def test_one_button_puts_the_rest_after_the_first_tier(monkeypatch):
    tab = example("chain")
    tab.chosen.tool = "Knowledge"
    app = open_page(monkeypatch, tab, "network")
    settled(app.multiselect(key="tier-0").set_value(["Smoke"]).run(), tab)
    settled(button(app, "Put the other 2 variables in tier 2").click().run(), tab)
    assert tab.view().run.arcs == (("Smoke", "Alarm"), ("Smoke", "Fire"))
    assert "in no tier" not in text(app)


def test_a_refusal_stands_by_its_control_with_what_was_typed_until_the_next_action(monkeypatch):
    tab = example("chain")
    tab.chosen.tool = "Knowledge"
    set_knowledge(tab, require=[("Fire", "Smoke")])
    app = open_page(monkeypatch, tab, "network")
    app.number_input(key="max-parents").set_value(0).run().run()
    kinds = [each.key if each.type == "number_input" else each.type for each in app.main]
    assert kinds[kinds.index("max-parents") - 1] == "error" and app.number_input(key="max-parents").value == 0
    app.multiselect(key="tier-0").set_value(["Fire"]).run()
    assert not app.error and app.number_input(key="max-parents").value is None


def test_edits_to_the_table_of_rules():
    rules = [("require", "A", "B"), ("forbid", "B", "C")]
    added = [{"Rule": "forbid", "From": "C", "To": "A"}, {}]
    edits = {"edited_rows": {1: {"To": "D"}}, "deleted_rows": [0], "added_rows": added}
    assert edited_rules(rules, edits) == [("forbid", "B", "D"), ("forbid", "C", "A")]


@pytest.mark.parametrize(("last", "message"), [({"To": "Fire"}, "form a cycle"), ({}, "Row 2 has an empty")])
def test_a_refused_table_of_rules_keeps_its_rows(monkeypatch, last, message):
    def submit(**edits):
        edits = {"edited_rows": {}, "deleted_rows": [], "added_rows": []} | edits
        monkeypatch.setattr(knowledge, "edited_rules", lambda rows, _: edited_rules(rows, edits))
        button(app, "Apply the table").click().run()

    tab = example("chain")
    tab.chosen.tool = "Knowledge"
    app = open_page(monkeypatch, tab, "network")
    rows = [{"Rule": "require", "From": "Fire", "To": "Smoke"}, {"Rule": "require", "From": "Smoke"} | last]
    submit(added_rows=rows)
    assert message in text(app) and not tab.study.inputs.knowledge
    for tool in ("Why?", "Knowledge"):
        app.segmented_control(key="view-tool").set_value(tool).run()
    assert "Not applied yet" in text(app)
    submit(edited_rows={1: {"To": "Alarm"}})
    assert tab.study.inputs.knowledge.require == (("Fire", "Smoke"), ("Smoke", "Alarm"))
    assert "Not applied yet" not in text(app)


def test_missing_codes_are_pointed_out_and_set_with_one_button_in_a_reopened_project(monkeypatch):
    first = with_file("old.mmhc", (Path(__file__).parent / "fixtures" / "version-1-bdmix.mmhc").read_bytes())
    tab = with_file("saved.mmhc", project_bytes(first.view().project()))
    app, data = open_page(monkeypatch, tab, "data"), tab.study.inputs.data
    assert "Kept -99 as data in Mood." in text(app)
    settled(button(app, r"Set \-99 as missing").click().run(), tab)
    assert "Read -99 as missing in Mood." in text(app) and "Kept" not in text(app)
    assert tab.study.inputs.data.gaps == data.gaps + (data.origin.table["Mood"] == -99).sum()


def test_a_small_graph_leaves_room_for_its_arrows():
    places = learned(example("tabu")).layout
    lengths = [abs(complex(*places[a]) - complex(*places[b])) for a, b in EXAMPLES["tabu"].network.arcs]
    assert min(lengths) > 90


def test_undo_comes_back_to_the_run_that_a_project_saved():
    tab = with_file("old.mmhc", (Path(__file__).parent / "fixtures" / "version-1.mmhc").read_bytes())
    saved = learned(tab).run
    for patience in range(1, 7):
        set_settings(tab, patience=patience)
        learned(tab)
    for _ in range(6):
        tab.study.undo()
    assert learned(tab).run.stages[0].log is saved.stages[0].log

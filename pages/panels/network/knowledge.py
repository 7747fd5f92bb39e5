"""Saying what is known: required and forbidden arcs, tiers, and a limit on parents."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from mmhc_core import words
from mmhc_core.errors import InputError
from mmhc_core.graph.dag import Arc
from mmhc_core.structure.knowledge import MAX_PARENTS, Knowledge
from pages.panels import refusals
from pages.panels.controls import acting, bound, changed_list, ruled
from pages.panels.network.canvas import Canvas, choose_pair
from pages.panels.text import md
from pages.state.names import renamed_knowledge
from pages.state.selections import RuleDraft
from pages.state.view import View

KINDS = ("require", "forbid")
COLUMNS = ("Rule", "From", "To")
ArcRule = tuple[str, ...]  # one of KINDS, a parent and a child


def tool(view: View, canvas: Canvas) -> None:
    inputs = view.wanted
    whole = inputs.all_knowledge
    st.markdown("**What came first?** No arrow will point back in time.")
    _tiers(view, whole.tiers)
    st.markdown("**Is a link certain, or impossible?**")
    if pair := choose_pair(view, canvas):
        rule_buttons(view, *pair)

    def limit(most: int | None) -> None:
        _change(view, f"the change to {MAX_PARENTS.label}", lambda now: replace(now, max_parents=most))

    ruled("max-parents", MAX_PARENTS, whole.max_parents, limit)
    with canvas.below:
        st.subheader("Required and forbidden arrows", anchor=False)
        _rules_table(view)
    if absent := sorted(whole.names - set(inputs.data.names)):
        st.caption(md(f"What is known about {words.listing(absent)} applies again once it is in the data."))
        st.button(
            "Forget it", **acting("forget", _change, view, "forgetting knowledge", partial(_without, absent))
        )


def _change(view: View, what: str, edit: Callable[[Knowledge], Knowledge]) -> None:
    view.change(what, lambda now: now.with_knowledge(edit, view.wanted.names))


def _without(names: Collection[str], knowledge: Knowledge) -> Knowledge:
    return renamed_knowledge(knowledge, str, knowledge.names.difference(names))


def _rules(knowledge: Knowledge) -> list[ArcRule]:
    return [(kind, *arc) for kind in KINDS for arc in getattr(knowledge, kind)]


def _change_rules(view: View, what: str, before: Sequence[ArcRule], after: Sequence[ArcRule]) -> None:
    def edit(now: Knowledge) -> Knowledge:
        rules = changed_list(_rules(now), before, after)
        arcs: dict[str, Any] = {kind: [rule[1:] for rule in rules if rule[0] == kind] for kind in KINDS}
        return replace(now, **arcs)

    _change(view, what, edit)


def require(view: View, arc: Arc) -> None:
    """Add an arc of the run's to what is known, and learn again however long that takes."""
    ends = list(map(view.inputs.names.into(view.wanted.names), arc))
    _change_rules(view, f"adding {words.arrows(ends)}", [], [("require", *ends)])
    view.study.learn()


def rule_buttons(view: View, a: str, b: str) -> None:
    a, b = map(view.inputs.names.into(view.wanted.names), (a, b))
    both, known = ((a, b), (b, a)), set(_rules(view.wanted.knowledge))
    choices = [(kind, words.arrows(arc), (arc,)) for kind in KINDS for arc in both]
    refusals.show(*(f"rule-{number}" for number in range(len(choices) + 1)))
    with st.container(horizontal=True, gap="xsmall"):
        for number, (kind, what, arcs) in enumerate([*choices, ("forbid", "the link", both)]):
            rules = [(kind, *arc) for arc in arcs]
            held = known.issuperset(rules)
            verb = f"Stop {'requiring' if kind == 'require' else 'forbidding'}" if held else kind.title()
            before, after = (rules, []) if held else ([], rules)
            st.button(
                f"{verb} {md(what)}",
                type="primary" if held else "secondary",
                size="small",
                **acting(f"rule-{number}", _change_rules, view, f"“{verb} {what}”", before, after),
            )


def _change_tier(view: View, number: int, before: list[str], after: list[str]) -> None:
    def edit(now: Knowledge) -> Knowledge:
        tiers, at = [*now.tiers, ()], min(number, len(now.tiers))
        tiers[at] = tuple(changed_list(tiers[at], before, after))
        return replace(now, tiers=tuple(filter(None, tiers)))

    _change(view, f"the change to tier {number + 1}", edit)


def _tiers(view: View, tiers: tuple[tuple[str, ...], ...]) -> None:
    names, placed = view.wanted.data.names, {name for tier in tiers for name in tier}
    free = [name for name in names if name not in placed]
    for number, tier in enumerate([*tiers, ()] if free else tiers):
        members = list(filter(set(names).__contains__, tier))
        st.multiselect(
            f"Tier {number + 1}{', the earliest' * (number == 0)}",
            [name for name in names if name in tier or name not in placed],
            help="Tiers are in time order: no arc may point from a later tier to an earlier one.",
            **bound(f"tier-{number}", list(members), partial(_change_tier, view, number, members)),
        )
    if tiers and free:
        refusals.show("last-tier")
        st.button(
            f"Put the other {words.count(len(free), 'variable')} in tier {len(tiers) + 1}",
            **acting("last-tier", _change_tier, view, len(tiers), [], free),
        )
        st.caption("Until then they are in no tier, and an arc may lead from them into any tier.")


def edited_rules(rules: Sequence[ArcRule], edits: Mapping[str, Any]) -> list[ArcRule]:
    """The rows of the table of rules, after what Streamlit reports as done to it."""
    rows = [dict(zip(COLUMNS, rule, strict=True)) for rule in rules]
    for number, cells in edits["edited_rows"].items():
        rows[int(number)] |= cells
    rows = [row for number, row in enumerate(rows) if number not in edits["deleted_rows"]] + edits[
        "added_rows"
    ]
    cells = (tuple(row.get(column) or "" for column in COLUMNS) for row in rows)
    return list(filter(any, cells))


def _rules_table(view: View) -> None:
    chosen, rules, names = view.chosen, tuple(_rules(view.wanted.knowledge)), view.wanted.data.names
    draft = chosen.rule_draft if chosen.rule_draft and chosen.rule_draft.basis == (rules, names) else None
    shown = draft.rows if draft else rules
    key = f"rules-{hash((shown, names))}"

    def apply() -> None:
        rows = edited_rules(shown, st.session_state[key])
        chosen.rule_draft = RuleDraft((rules, names), tuple(rows))
        for number, row in enumerate(rows, 1):
            if not all(row):
                raise InputError(f"Row {number} has an empty cell. Fill it, or delete the row.")
        _change_rules(view, "the table of rules", rules, rows)
        chosen.rule_draft = None

    config = {
        name: st.column_config.SelectboxColumn(options=list(options))
        for name, options in zip(COLUMNS, (KINDS, names, names), strict=True)
    }
    with st.form("rules", border=False):
        frame = pd.DataFrame(list(shown), columns=list(COLUMNS), dtype=object)
        st.data_editor(
            frame, key=key, num_rows="dynamic", column_config=config, hide_index=True, placeholder=""
        )
        refusals.show("apply-rules")
        with st.container(horizontal=True, vertical_alignment="center"):
            st.form_submit_button("Apply the table", **acting("apply-rules", apply))
            if draft:
                st.form_submit_button(
                    "Discard", **acting("discard-rules", setattr, chosen, "rule_draft", None)
                )
                st.caption("Not applied yet.", width="content")

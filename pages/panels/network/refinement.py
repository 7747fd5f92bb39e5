"""Looking further than MMHC does: refinement, and weaker links."""

import streamlit as st

from mmhc_core import words
from mmhc_core.graph.dag import link
from mmhc_core.stats.registry import SCORES
from mmhc_core.structure.settings import RULES
from pages.panels.controls import acting
from pages.state import reach
from pages.state.inputs import Edit
from pages.state.tasks import REFINED, RUN
from pages.state.view import View

TRY_UP_TO = 2_000_000  # cells; on smaller tables refinement is tried unasked, to see if it is worth offering


def _refine(view: View) -> None:
    if tried := view.status(REFINED).current:
        view.file(RUN, view.inputs.with_settings(refine=True), tried)
    _relearn(view, "refining", lambda now: reach.refined(now, True))


def _relearn(view: View, what: str, edit: Edit) -> None:
    view.change(what, edit)
    view.study.learn()


def weaker_button(view: View) -> None:
    tables = not view.run.problem.numeric.any()
    further = reach.weaker(view.wanted, tables).settings
    how = (
        "the BDmix score, which makes fewer errors on most known networks"
        if further.score != view.wanted.settings.score
        else "half the cost for each link (edge penalty), which lets in more links that are mere chance too"
    )
    spent = further == view.wanted.settings
    st.button(
        "Look for weaker links",
        help="Links cost nothing already (edge penalty 0)."
        if spent
        else f"Learn and refine again with {how}.",
        disabled=spent,
        **acting(
            "weaker-links", _relearn, view, "looking for weaker links", lambda now: reach.weaker(now, tables)
        ),
    )


def weaker_notice(view: View) -> None:
    """While weaker links are let in: by what means, and the way back."""
    if not (before := view.is_current and view.inputs.stricter):
        return
    now, size = view.run.settings, len(view.run.data.names)
    means = [f"the {SCORES[now.score].label} score"] * (now.score != before.score)
    if now.penalty(size) != before.penalty(size):
        means.append(f"a link costs {now.penalty(size):.3g}, not {before.penalty(size):.3g}")
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.caption(f"Weaker links are let in ({'; '.join(means)}).", width="stretch")
        back = acting("stronger-links", _relearn, view, "leaving out weaker links", reach.stricter)
        st.button("Leave them out", size="small", **back)


def invite(view: View) -> None:
    """Say what refinement changed, or offer it if a better graph is known to exist."""
    run = view.run
    if run.settings.refine:
        now, before = ({link(*arc) for arc in arcs} for arcs in (run.arcs, run.stages[-1].before.arcs))
        turned = len(set(run.arcs) - set(run.stages[-1].before.arcs)) - len(now - before)
        changes = f"links: {len(now - before):,} added, {len(before - now):,} removed, {turned:,} turned"
        better = f"a network that fits better than MMHC's ({changes})"
        st.caption(f"Refinement found {better if turned or now != before else 'nothing better than MMHC'}.")
    elif run.data.codes.size <= TRY_UP_TO and view.is_current:
        view.ensure(REFINED)
        status = view.status(REFINED, 0.2)
        if job := status.running:
            st.fragment(lambda: job.wait() and st.rerun(), run_every=1)()
        elif status.current and status.current.arcs != run.arcs:
            gain = words.number(status.current.score - run.score)
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(
                    f"A network that fits better exists (its score is {gain} higher).", width="stretch"
                )
                wiring = acting("refine-button", _refine, view)
                st.button("Refine", type="primary", help=RULES["refine"].help, **wiring)

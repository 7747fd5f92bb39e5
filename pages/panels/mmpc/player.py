"""One target's story, with its chart and its tests."""

from functools import partial

import pandas as pd
import streamlit as st

from mmhc_core import words
from mmhc_core.structure.facts import Finding
from mmhc_core.structure.mmpc.replay import MAX_LISTED, Replay
from mmhc_core.structure.mmpc.stage import Mmpc
from mmhc_core.structure.run import Run
from mmhc_core.views.mmpc_story import Beat
from mmhc_core.views.player_charts import BARS, association_chart
from pages.panels import graph
from pages.panels.controls import bound, chart, remembered, table
from pages.panels.counts import show_test
from pages.panels.links import target_story
from pages.panels.text import md
from pages.state import session
from pages.state.view import View


def first_target(run: Run) -> str:
    """The variable with the most decisions to watch, among those with not too many."""
    return max(run.data.names, key=lambda name: (len(run.stage(Mmpc).steps_of(name)) - 1) % 25)


def shown_bars(replay: Replay, beat: Beat) -> list[Finding]:
    """Those in play in this round, and those that this step is about."""
    about = {name for step in beat.steps for name in step.variables}
    if beat.frame.phase != "Forward":
        removed = [
            Finding(replay.target, s.variables[0], s.given, s.test, "independent")
            for s in beat.steps
            if s.kind == "remove"
        ]
        members = [
            f
            for f in replay.standings(beat.members)
            if f.variable in {*replay.joined} - {r.variable for r in removed}
        ]
        return [*members[: BARS - len(removed)], *removed]
    others = [f for f in replay.standings(beat.members) if f.variable not in replay.joined[: beat.members]]
    strongest = [f for f in others if f.verdict != "independent"][: BARS - min(len(about), 2)]
    gone = sorted((f for f in others if f.verdict == "independent"), key=lambda f: f.variable not in about)
    return [*strongest, *gone][:BARS]


def open_variable(view: View, replay: Replay, beat: Beat, place: tuple[str, int]) -> None:
    run, playing = view.run, view.chosen.playing
    target, step = replay.target, beat.steps[0] if beat.steps else None
    others = [name for name in run.data.names if name != target]
    suggested = (
        step.variables[0]
        if step and step.variables and step.variables[0] != target
        else (replay.joined or others)[0]
    )
    at, opened = playing.opened or (None, None)
    chosen = bound(
        "opened", opened if at == place else suggested, lambda name: setattr(playing, "opened", (place, name))
    )
    left, right = st.columns([38, 62])
    with left:
        variable = st.selectbox(f"Every test of {md(target)} against", others, **chosen)
        findings = replay.findings(variable)
        if not findings:
            st.info("Knowledge settles this pair, so it is not tested.")
            return
        rows = [
            (words.braces(f.given), f.test.statistic, f.test.dof, words.p_value(f.test.log_p), f.verdict)
            if f.test
            else (words.braces(f.given), None, None, None, f.verdict)
            for f in findings
        ]
        frame = pd.DataFrame(rows, columns=["Given", run.problem.test.symbol, "df", "p", "Result"])
        picked = table(
            frame,
            key=f"findings-{id(run)}-{place}-{variable}",
            on_select="rerun",
            selection_mode="single-row",
        ).selection.rows
        cut = f" The first {MAX_LISTED:,} are listed." if len(findings) == MAX_LISTED else ""
        st.caption(f"Tick a test to open it.{cut}")
    deciding = [f for f in findings if step and variable in step.variables and f.given == step.given]
    finding = findings[picked[0]] if picked else (deciding or [max(findings, key=lambda f: f.weakness)])[0]
    with right:
        if finding.test:
            show_test(run, variable, target, finding.given, finding.test)
        else:
            st.info(f"This test was {finding.verdict}. A skipped test separates nothing.")


def candidate_sets(run: Run) -> pd.DataFrame:
    sets = run.candidate_sets
    rows = [
        (name, ", ".join(members), ", ".join(m for m in members if name not in sets[m]))
        for name, members in sets.items()
    ]
    return pd.DataFrame(rows, columns=["Variable", "Candidate set, in order of joining", "Not chosen back"])


@st.fragment
def player(view: View) -> None:
    if view.is_behind:
        st.rerun()
    run, chosen = view.run, view.chosen
    target = chosen.target if chosen.target and chosen.target in run.data.names else first_target(run)
    chosen.target = target
    session.write_url(view.wanted, target=target)
    story, replay = (
        target_story(view, target),
        view.memo(("replay", target), lambda: run.stage(Mmpc).replay(target)),
    )
    truth = view.truth if chosen.truth else ()
    step = graph.step_of(view, "mmpc", target, len(story.beats))
    beat = story.beats[step]
    hidden = chosen.playing.asking and any(b.frame.question for b in story.beats[step + 1 : step + 2])
    joining = [s.variables[0] for s in beat.steps if s.kind == "join"]
    with st.container(key="stage"):
        scene = graph.encoded(view, ("mmpc", target, bool(truth)), lambda: story.scene(truth))
        graph.show(
            view,
            scene,
            "mmpc",
            chapters=run.data.names,
            on_chapter=partial(setattr, chosen, "target"),
        )
        with st.container(key="stage-chart"):
            if hidden and not joining:  # the bars at a join explain it, and say nothing of the next round
                st.info("The chart is hidden until the class has picked. Step forward to ask.")
            elif bars := [each for each in shown_bars(replay, beat) if each.test]:
                figure = association_chart(
                    bars,
                    run.problem.significance,
                    joining if beat.frame.phase == "Forward" else replay.joined,
                )

                def open_bar(point: dict[str, int]) -> None:
                    chosen.playing.opened = (target, step), bars[point["point_index"]].variable

                chart(figure, "bars", 250, open_bar)
            elif any(each.undecided for each in beat.steps):
                st.info("There is no bar to draw: with so few rows for these levels, no test can tell.")
    if view.truth:
        st.toggle("Show the true graph", **remembered(chosen, "truth"))
    if beat.frame.phase == "Skeleton":
        table(view.memo("candidate sets", partial(candidate_sets, run)), rows=12)
    if not hidden:
        open_variable(view, replay, beat, (target, step))

"""The app's player as one HTML file that needs no network and no Python. It holds decisions, never rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mmhc_core import words
from mmhc_core.files.project import Project
from mmhc_core.files.templating import render
from mmhc_core.structure.run import Run
from mmhc_core.views.layout import WHOLE_UP_TO, layered
from mmhc_core.views.mmpc_story import TargetStory
from mmhc_core.views.pictures import ARROWS_MEAN, arc_roles, picture, why_empty
from mmhc_core.views.scene import Scene, asset, encode, script
from mmhc_core.views.search_story import SearchStory
from mmhc_core.views.weights import weights_of

MOST_TARGETS, MOST_SEARCH_FRAMES = 100, 10_000


def replay_html(project: Project, title: str = "") -> str:
    """MMPC for each target, the search, and the network.

    >>> import pandas as pd
    >>> from mmhc_core import learn
    >>> "Hill climbing" in replay_html(Project(learn(pd.DataFrame({"A": [0, 1] * 20, "B": [1, 0] * 20}))))
    True
    """
    run, notes = project.run, []
    names = run.data.names if run.settings.mmpc else ()
    busiest = sorted(names, key=lambda name: -len(run.candidate_sets[name]))[:MOST_TARGETS]
    if len(busiest) < len(names):
        notes.append(
            f"MMPC is shown for the {len(busiest)} of {len(names):,} variables with the most candidates."
        )
    search = SearchStory(run).scene()
    if len(search.frames) > MOST_SEARCH_FRAMES:
        notes.append(
            f"The search is shown for the first {MOST_SEARCH_FRAMES:,} of {len(search.frames):,} steps."
        )
        search = replace(search, frames=search.frames[:MOST_SEARCH_FRAMES])
    targets = [TargetStory(run, name).scene() for name in names if name in busiest]
    search, result = (_apart(scene, names) for scene in (search, _result(run)))
    parts = {"MMPC": busiest, "Hill climbing": [search.title], "Network": [result.title]}
    return _page(
        project,
        [*targets, search, result],
        title=title,
        parts=[(label, titles) for label, titles in parts.items() if titles],
        notes=notes,
    )


def notebook_html(run: Run) -> str:
    """The network in a frame that can reach neither the notebook nor the internet.

    >>> import pandas as pd
    >>> from mmhc_core import learn
    >>> notebook_html(learn(pd.DataFrame({"A": [0, 1] * 20, "B": [1, 0] * 20})))[:31]
    '<iframe sandbox="allow-scripts"'
    """
    page = _page(Project(run), [_result(run)], title="", parts=[], notes=[])
    return render("notebook.html", page=page, summary=repr(run)[1:-1])


def _result(run: Run) -> Scene:
    return picture(run.data.names, arc_roles(run), title="The learned network")


def _apart(scene: Scene, names: Sequence[str]) -> Scene:
    """The player finds a chapter by its title, so that must not also be a variable's name."""
    return _apart(replace(scene, title=f"[{scene.title}]"), names) if scene.title in names else scene


def _page(project: Project, scenes: Sequence[Scene], **values: Any) -> str:
    run, layout, names = project.run, project.layout, project.run.data.names
    if len(names) <= WHOLE_UP_TO and not layout.keys() >= set(names):
        layout = {**layered(names, run.arcs, tiers=run.knowledge.tiers), **layout}
    scene = encode(scenes, layout, weights_of(run, project.stability).without_levels())
    return render(
        "replay.html",
        scene=scene.replace("<", "\\u003c"),  # so that no name can end its script element
        player=script(),
        player_css=asset("player.css"),
        size=f"{words.count(run.data.rows, 'row')}, {words.count(len(names), 'variable')}",
        about_arcs=ARROWS_MEAN if run.arcs else why_empty(run),
        **values,
    )

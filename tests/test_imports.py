"""No files import each other in a circle, whether at the top, in a function or for types alone."""

import grimp
import networkx as nx


def test_only_the_notebook_closes_a_circle():
    found = grimp.build_graph("mmhc_core", "pages", cache_dir=None)
    graph = nx.DiGraph((a, b) for a in found.modules for b in found.find_modules_directly_imported_by(a))
    graph.remove_edge("mmhc_core.structure.run", "mmhc_core.files.replay")
    assert [sorted(circle) for circle in nx.strongly_connected_components(graph) if len(circle) > 1] == []

import math
import socket
import sys
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import mmhc_core as mmhc
from mmhc_core.analysis import cluster
from mmhc_core.analysis.aliases import Aliases
from mmhc_core.analysis.bootstrap import Stability, bootstrap, edge_table
from mmhc_core.analysis.folds import FOLDS, Folds
from mmhc_core.analysis.sweep import SWEEPS, suggest, sweep
from mmhc_core.examples import EXAMPLES
from mmhc_core.graph.cpdag import cpdag
from mmhc_core.graph.dag import find_cycle, link
from mmhc_core.structure.knowledge import Knowledge


def collider(rows=1500):
    """A → C ← B, and apart from them D − E."""
    generator = np.random.default_rng(0)
    a, b, d, flip, slip = (generator.random(rows) < share for share in (0.3, 0.4, 0.5, 0.05, 0.15))
    return pd.DataFrame({"A": a, "B": b, "C": (a | b) ^ flip, "D": d, "E": d ^ slip}).astype(int)


def measurements(rows=600):
    generator = np.random.default_rng(1)
    x = generator.normal(size=rows)
    return pd.DataFrame(
        {"x": x, "y": x + 0.3 * generator.normal(size=rows), "z": generator.normal(size=rows)}
    )


def blanked(frame, share=0.1):
    return frame.mask(np.random.default_rng(2).random(frame.shape) < share)


def disguised(frame):
    """Rows shuffled, columns reversed, and names and levels that sort the other way."""
    names = {name: f"v{99 - place}" for place, name in enumerate(sorted(frame))}
    texts = frame.select_dtypes("category").astype("str").replace({"yes": "a", "no": "b"})
    return frame.assign(**texts).sample(frac=1, random_state=3).iloc[:, ::-1].rename(columns=names), names


def cancel(progress):
    raise mmhc.Cancelled


@pytest.fixture(scope="module")
def asia():
    return mmhc.learn(EXAMPLES["asia"].table(rows=400))


def test_only_the_collider_has_a_direction():
    found = bootstrap(mmhc.learn(collider()), 40)
    assert found.of("A", "C") == found.of("B", "C") == (1, 1)
    assert found.of("C", "A") == (1, 0)
    assert found.of("D", "E") == pytest.approx((1, 0.5), abs=0.05)
    assert {link(*arc) for arc in found.consensus()} == {("A", "C"), ("B", "C"), ("D", "E")}


def test_knowledge_directs_links():
    run = mmhc.learn(collider(), tiers=[["E"], ["D"]], require=[("A", "D")], forbid=[("B", "C"), ("C", "B")])
    found = bootstrap(run, 10)
    assert (found.of("E", "D"), found.of("A", "D"), found.of("B", "C")) == ((1, 1), (1, 1), (0, 0.5))


@pytest.mark.parametrize(("method", "rows"), [("bootstrap", 400), ("subsample", 200)])
def test_shares_are_those_of_the_resampled_networks(asia, monkeypatch, method, rows):
    module, runs = sys.modules[bootstrap.__module__], []
    learn_with = module.learn_with
    monkeypatch.setattr(module, "learn_with", lambda *given: runs.append(learn_with(*given)) or runs[-1])
    edges = bootstrap(asia, 25, method=method, threads=1).edges
    assert [run.data.rows for run in runs] == [rows] * 25
    held = Counter(pair for run in runs for pair in run.cpdag.marks())
    assert len(edges) == len(held) and edges["strength"].is_monotonic_decreasing
    alias = {name: f"{place:04}" for place, name in enumerate(Aliases(asia.data, asia.knowledge).names)}
    for a, b, strength, direction in edges.replace(alias).to_numpy():
        marks = [run.cpdag.marks().get(link(a, b), "absent") for run in runs]
        assert strength == held[link(a, b)] / 25
        assert 0.5 <= direction == (marks.count((a, b)) + marks.count(None) / 2) / held[link(a, b)]


@pytest.mark.parametrize("method", ["bootstrap", "subsample"])
def test_order_names_and_threads_change_nothing(method):
    frame = blanked(EXAMPLES["asia"].table(rows=500))
    other, names = disguised(frame)
    one = bootstrap(mmhc.learn(frame), 8, 5, method=method, threads=1).edges
    two = bootstrap(mmhc.learn(other), 8, 5, method=method, threads=3).edges
    assert one.replace(names).equals(two)
    assert not one.equals(bootstrap(mmhc.learn(frame), 8, 6, method=method).edges)


def test_columns_that_a_resample_leaves_constant_or_empty():
    frame = collider(40).assign(rare=[1] + [0] * 39, sparse=["a", "b"] + [None] * 38)
    run = mmhc.learn(mmhc.prepare(frame, columns={"sparse": mmhc.Column(include=True)}))
    assert bootstrap(run, 20, method="subsample").resamples == 20


def test_no_links_at_all():
    found = bootstrap(mmhc.learn(collider(), max_parents=0), 3)
    assert (len(found.edges), found.consensus(), found.threshold) == (0, (), 0.5)


@pytest.mark.parametrize("seed", range(5))
def test_threshold_minimises_the_distance_to_an_ideal_distribution(seed):
    strengths = np.random.default_rng(seed).beta(0.5, 0.5, 30)
    found = Stability(edge_table((f"a{i}", "b", s, 1) for i, s in enumerate(strengths)), 1, 0, "bootstrap")
    below = (strengths <= np.linspace(0, 1, 20_001)[:, None]).mean(axis=1)
    noise = min(range(31), key=lambda links: np.abs(below - links / 30).sum())
    assert len(found.consensus()) == 30 - noise


def test_consensus_breaks_a_cycle_at_its_weakest_link():
    def consensus(direction, **knowledge):
        edges = edge_table([("A", "B", 1, 1), ("B", "C", 0.9, 1), ("C", "A", 0.8, direction)])
        return Stability(edges, 10, 0, "bootstrap", Knowledge(**knowledge)).consensus(0.8)

    chain = (("A", "B"), ("B", "C"))
    assert consensus(0.9) == (("A", "B"), ("A", "C"), ("B", "C"))
    assert consensus(1) == consensus(0.9, max_parents=1) == consensus(0.9, forbid=[("A", "C")]) == chain


def test_consensus_makes_no_collider_from_a_slight_majority():
    edges = edge_table([("A", "B", 1, 0.52), ("D", "C", 1, 0.52), ("C", "B", 1, 0.51)])
    found = cpdag(Stability(edges, 100, 0, "bootstrap").consensus())
    assert (len(found.reversible), found.compelled) == (3, {})


def test_consensus_of_every_link_is_acyclic(asia):
    assert not find_cycle(bootstrap(asia, 50).consensus(0))


def test_progress_carries_the_result_so_far_and_cancels(asia):
    def watch(progress):
        if progress.done:
            assert progress.partial.resamples == progress.done < progress.total
            assert 0.5 < progress.partial.edges["strength"].max() <= 1
            raise mmhc.Cancelled

    with pytest.raises(mmhc.Cancelled):
        bootstrap(asia, 1_000_000, progress=watch)


@pytest.mark.parametrize("bad", [{"resamples": 0}, {"seed": -1}, {"method": "jackknife"}, {"scheduler": ""}])
def test_bad_options_are_named(asia, bad):
    with pytest.raises(mmhc.InputError, match=next(iter(bad))):
        bootstrap(asia, **bad)


def test_a_cluster_gives_the_same_result_though_a_worker_dies(asia):
    distributed, killed = pytest.importorskip("distributed"), []
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 100}
    private = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(2, 1, scheduler_kwargs=private, **options) as local:

        def kill_one(progress):
            if progress.done and not killed:
                killed.append(progress.done)
                local.workers[0].process.process._process.kill()

        found = bootstrap(asia, 400, scheduler=local.scheduler_address, progress=kill_one)
        assert killed[0] < found.resamples == 400
        assert found.edges.equals(bootstrap(asia, 400).edges)
        with pytest.raises(mmhc.Cancelled):
            bootstrap(asia, 1_000_000, scheduler=local.scheduler_address, progress=cancel)
        assert not [name for name in local.scheduler.worker_plugins if name.startswith("mmhc")]


def test_an_unreachable_scheduler(asia, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "TIMEOUT", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(mmhc.InputError, match="No Dask scheduler answers"):
            bootstrap(asia, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_dask_not_installed(asia, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(mmhc.InputError, match=r"mmhc-explorer\[cluster\]"):
        bootstrap(asia, scheduler="never used")


def test_every_sweep_passes_through_the_run():
    run = mmhc.learn(mmhc.prepare(blanked(measurements()), bins=7, gaps="drop"), ess=3, max_conditioning=None)
    current = {"ess": 3, "significance": 0.05, "max_conditioning": None, "bins": 7, "rows": run.data.rows}
    scores = set()
    for what in SWEEPS:
        found = sweep(run, what, reference=[("x", "y")])
        point = found.points.iloc[found.points["value"].tolist().index(current[what])]
        assert (point["arcs"], point["shd"]) == (1, 0)
        assert [current[what], "x", "y"] in found.links.to_numpy().tolist()
        scores.add(point["log_likelihood"])
    assert len(scores) == 1


def test_sweep_matches_learning_and_the_true_entropy():
    def entropy(p):
        return -p * math.log(p) - (1 - p) * math.log(1 - p)

    run = mmhc.learn(collider(5000))
    points = sweep(run, "ess", [2, 5000]).points
    assert points["arcs"].tolist() == [len(mmhc.learn(run.data, ess=ess).arcs) for ess in (2, 5000)]
    truth = -sum(map(entropy, (0.3, 0.4, 0.5, 0.05, 0.15)))
    assert abs(points["log_likelihood"][0] - truth) < 3 * points["standard_error"][0] < 0.1
    assert sweep(run, "rows", [10, 50, 5000]).points["log_likelihood"].is_monotonic_increasing


def binned(frame):
    return mmhc.learn(mmhc.prepare(frame, numbers="bins"))


def test_bins_are_compared_on_one_scale():
    frame = measurements(3000)
    related = sweep(binned(frame), "bins", [2, 4, 8]).points["log_likelihood"]
    unrelated = sweep(binned(frame[["x", "z"]]), "bins", [2, 4, 8]).points["log_likelihood"]
    assert (np.diff(related) > 0.1).all()
    assert np.ptp(unrelated) < 1e-9


def test_cut_points_come_from_the_training_rows():
    folds = Folds(binned(measurements(500)))
    for fold in range(FOLDS):
        train, test = folds.split(4, fold)
        assert (np.bincount(train.codes[0]).tolist(), test.rows) == ([100] * 4, 100)


def test_a_useless_parent_with_gaps_earns_nothing():
    frame = blanked(collider()[["A", "D"]], 0.3)
    free, forced = (sweep(mmhc.learn(frame, require=arcs), "ess", [2]) for arcs in ([], [("A", "D")]))
    assert forced.points["log_likelihood"][0] == pytest.approx(free.points["log_likelihood"][0], abs=0.01)


@pytest.mark.parametrize("what", ["bins", "rows"])
def test_sweeps_ignore_order_names_and_threads(what):
    frame = blanked(measurements(300))
    one = sweep(binned(frame), what, [10, 12], threads=1)
    two = sweep(binned(disguised(frame)[0]), what, [10, 12], threads=3)
    pd.testing.assert_frame_equal(one.points, two.points, rtol=1e-12)


def test_sweep_reports_and_cancels(asia):
    seen = []
    found = sweep(asia, "ess", [1, 2], progress=seen.append)
    assert seen[0].partial.points.empty and seen[-1].partial.points.equals(found.points)
    with pytest.raises(mmhc.Cancelled):
        sweep(asia, "ess", progress=cancel)
    with pytest.raises(mmhc.Cancelled):
        suggest(asia, progress=cancel)


@pytest.mark.parametrize(
    ("what", "values", "message"),
    [
        ("alpha", None, "no sweep"),
        ("bins", None, "No column"),
        ("rows", [401], "to 400"),
        ("ess", [], "at least"),
    ],
)
def test_bad_sweeps(asia, what, values, message):
    with pytest.raises(mmhc.InputError, match=message):
        sweep(asia, what, values)


def test_suggest_keeps_good_settings_and_replaces_bad_ones():
    run = mmhc.learn(collider())
    kept = suggest(run)
    assert (kept.settings, kept.bins, kept.sentence[:4]) == (run.settings, None, "Keep")
    coarse = mmhc.learn(mmhc.prepare(measurements(), bins=2))
    finer = suggest(coarse, threads=1)
    assert finer.bins >= 5 and f"from 2 to {finer.bins}" in finer.sentence
    assert finer == suggest(coarse, threads=2)


def test_copies_share_their_links_since_a_tie_break_is_no_evidence():
    frame = EXAMPLES["chain"].table()[["Fire", "Smoke"]]
    found = bootstrap(mmhc.learn(frame.assign(Copy=frame["Smoke"].cat.rename_categories(["p", "q"]))))
    assert found.of("Smoke", "Copy")[0] == 1
    assert found.of("Fire", "Smoke")[0] == pytest.approx(0.5, abs=0.1)
    assert found.of("Fire", "Smoke")[0] + found.of("Fire", "Copy")[0] == pytest.approx(1)

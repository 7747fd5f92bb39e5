"""The saved form of what was added to a run afterwards."""

from dataclasses import asdict, dataclass

from mmhc_core.analysis.bootstrap import METHOD, OPTIONS, RESAMPLES, SEED, Stability, edge_table
from mmhc_core.files.formats.edge_lists import Reference
from mmhc_core.files.project.archive import (
    Json,
    expect,
    finite,
    texts,
    typed,
)
from mmhc_core.graph.dag import as_arcs, link
from mmhc_core.structure.knowledge import Knowledge


@dataclass(frozen=True)
class Resampling:
    """The options of `bootstrap`."""

    resamples: int = RESAMPLES.default
    seed: int = SEED.default
    method: str = METHOD.default

    def __post_init__(self) -> None:
        for name, rule in OPTIONS.items():
            object.__setattr__(self, name, rule.check(name, getattr(self, name)))

    @classmethod
    def of(cls, stability: Stability) -> "Resampling":
        return cls(stability.resamples, stability.seed, stability.method)


def findings_from_version_1(saved: Json) -> Json:
    added = dict.fromkeys(("resampling", "threshold", "outdated_stability", "known")) | {"reference_name": ""}
    return {key: saved[key] for key in ("layout", "stability", "reference")} | added | {"kept": []}


def pack_stability(stability: Stability) -> Json:
    options = asdict(Resampling.of(stability))
    return {**options, "knowledge": asdict(stability.knowledge), "edges": stability.edges.to_numpy().tolist()}


def unpack_stability(saved: Json) -> Stability:
    edges = [(typed(a, str), typed(b, str), finite(s), finite(d)) for a, b, s, d in saved["edges"]]
    sound = all(
        a != b and 0 <= strength <= 1 and 0.5 <= direction <= 1 for a, b, strength, direction in edges
    )
    expect(
        sound and len({link(*edge[:2]) for edge in edges}) == len(edges),
        "its stability results are impossible",
    )
    options = {name: rule.check(name, saved[name]) for name, rule in OPTIONS.items()}
    return Stability(edge_table(edges), knowledge=Knowledge(**saved["knowledge"]), **options)


def unpack_reference(saved: Json) -> Reference:
    return Reference(texts(saved["names"]), as_arcs(saved["arcs"]), as_arcs(saved["undirected"]))

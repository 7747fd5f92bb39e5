"""The saved form of a run. Each stage says what its log holds, and checks it."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np

from mmhc_core.errors import expect
from mmhc_core.files.project.archive import Json, Reader, Writer, finite, too_new, typed
from mmhc_core.files.project.dataset import pack_tables, unpack_tables
from mmhc_core.pipeline import STAGES, learner
from mmhc_core.stats.sample import Sample
from mmhc_core.structure.knowledge import Knowledge
from mmhc_core.structure.problem import Problem
from mmhc_core.structure.run import Run
from mmhc_core.structure.settings import RULES, Settings
from mmhc_core.structure.stage import Stage, chain, within
from mmhc_core.structure.standing import Standing


def pack_run(run: Run, writer: Writer) -> Json:
    return {
        **pack_tables(run.data, run.filled, writer),
        "settings": asdict(run.settings),
        "knowledge": asdict(run.knowledge),
        "stages": [{"stage": stage.KEY, **_pack_log(stage.log, writer)} for stage in run.stages],
        "repeats": writer.array(repeats, np.int64) if len(repeats := run.problem.sample.repeats) else None,
        "edition": run.problem.edition,
        "seconds": run.seconds,
    }


def unpack_run(saved: Json, reader: Reader) -> Run:
    _refuse_the_unknown(saved)
    (data, filled), settings = (
        unpack_tables(saved, reader),
        Settings(**{n: saved["settings"][n] for n in RULES}),
    )
    sample = Sample(filled, data)
    if saved["repeats"] is not None:
        sample = replace(sample, repeats=reader.array(saved["repeats"], np.int64, None))
        sound = within(sample.repeats, data.rows) and len(sample.repeats) < data.rows
        expect(sound, "its repeated rows are not among its rows")
    problem = Problem(sample, settings, Knowledge(**saved["knowledge"]), typed(saved["edition"], int))
    data.numbers(problem.knowledge.names)
    listed, kinds = [log["stage"] for log in saved["stages"]], learner(settings)
    expect(listed == [kind.KEY for kind in kinds], "its stages are not those that its settings ask for")
    makers = [
        partial(_unpack_stage, kind, log, reader) for kind, log in zip(kinds, saved["stages"], strict=True)
    ]
    return Run(chain(Standing.at_start(problem), makers), settings, finite(saved["seconds"]))


def run_from_version_1(saved: Json) -> Json:
    """Version 1 had a key for each of three stages, and an empty log for MMPC where that was turned off."""
    ran = {"mmpc": saved["settings"]["mmpc"], "search": True, "refinement": saved["refinement"] is not None}
    stages = [{"stage": key, **saved[key]} for key in ran if ran[key]]
    added = {"stages": stages, "repeats": None, "edition": 1}
    return {key: saved[key] for key in ("settings", "knowledge", "seconds")} | added


def _refuse_the_unknown(saved: Json) -> None:
    """A score, stage or setting that a later release adds is no damage."""
    for name, value in saved["settings"].items():
        if name not in RULES:
            raise too_new(f"it has the setting {name[:40]!r}")
        if RULES[name].choices and typed(value, str) not in RULES[name].choices:
            raise too_new(f"it has {name}={value[:40]!r}")
    for log in saved["stages"]:
        if typed(log["stage"], str) not in {kind.KEY for kind in STAGES}:
            raise too_new(f"it has the stage {log['stage'][:40]!r}")


def _pack_log(log: Any, writer: Writer) -> Json:
    return {
        name: writer.array(getattr(log, name), form[0]) if isinstance(form, tuple) else getattr(log, name)
        for name, form in log.FORM.items()
    }


def _unpack_stage(kind: type[Stage], saved: Json, reader: Reader, before: Standing) -> Stage:
    def value(stored: Any, form: Any) -> Any:
        if isinstance(form, tuple):
            return reader.array(stored, *form)
        return finite(stored) if form is float else typed(stored, form)

    stage = kind(before, kind.LOG(**{name: value(saved[name], form) for name, form in kind.LOG.FORM.items()}))
    stage.check()
    return stage

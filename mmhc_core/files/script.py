"""The Python lines that reproduce a run. Users' text enters them only through `repr`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import PurePath
from typing import Any

from mmhc_core.analysis.bootstrap import OPTIONS
from mmhc_core.analysis.effect.question import Asked
from mmhc_core.analysis.kept import KeptQuery, obstacle
from mmhc_core.data.read import DETECT, ReadOptions
from mmhc_core.data.recipe import Recipe
from mmhc_core.files.project import Project

WIDTH = 72
ALWAYS_STATED = ("ess", "significance", "max_conditioning")
STATEMENT = "from mmhc_core.model.statement import statement"


@dataclass(frozen=True)
class Loader:
    """Where a run's table came from: a title, and the code that gets it again.

    >>> Loader.of_file("survey.xlsx", ReadOptions(sheet="2024")).line
    "frame = mmhc.read_table('survey.xlsx', sheet='2024')"
    """

    title: str
    line: str
    imports: tuple[str, ...] = ()

    @classmethod
    def of_file(cls, path: str, options: ReadOptions = DETECT) -> "Loader":
        given = {name: value for name, value in asdict(options).items() if value is not None}
        return cls(PurePath(path).name, _call("frame = mmhc.read_table", [repr(path), *_keywords(given)]))

    @classmethod
    def of_example(cls, title: str, key: str, **sample: int) -> "Loader":
        line = _call(f"frame = EXAMPLES[{key!r}].table", _keywords(sample))
        return cls(title, line, ("from mmhc_core.examples import EXAMPLES",))

    @classmethod
    def of_network(cls, path: str, **sample: int) -> "Loader":
        opening = _call("network = read_network", [f"Path({path!r}).read_bytes()", repr(path)])
        imports = ("from pathlib import Path", "from mmhc_core.files.networks import read_network")
        return cls(
            PurePath(path).name, f"{opening}\n{_call('frame = network.sample', _keywords(sample))}", imports
        )

    @classmethod
    def of_project(cls, path: str) -> "Loader":
        return cls(PurePath(path).name, f"frame = mmhc.open_project({path!r}).run.data.origin.table")


UNKNOWN = Loader("", "frame = mmhc.read_table('table.csv')  # put your own file or DataFrame here")


def python_lines(project: Project, loader: Loader = UNKNOWN) -> str:
    """A script that leaves the same `run`, and the same `stability` and kept answers if there are any.

    >>> import pandas as pd
    >>> from mmhc_core import learn
    >>> run = learn(pd.DataFrame({"A": [0, 1] * 20, "B": [1, 0] * 20}), tabu=5)
    >>> python_lines(Project(run)).splitlines()[-4:]
    ['    max_conditioning=3,', '    tabu=5,', ')', 'print(run.arcs)']
    """
    run, stability = project.run, project.stability
    settings = {name: getattr(run.settings, name) for name in ALWAYS_STATED} | run.settings.departures()
    knowledge = {name: _lists(name, v) for name, v in asdict(run.knowledge).items() if v not in (None, ())}
    queries = any(isinstance(item, KeptQuery) for item in project.kept)
    lines = ["import mmhc_core as mmhc", *loader.imports, *[STATEMENT] * queries, ""]
    if run.data.origin:
        lines += [loader.line, _call("data = mmhc.prepare", ["frame", *_choices(run.data.origin.recipe)])]
    else:
        lines += ["data = mmhc.open_project('study.mmhc').run.data  # this run, saved as a project"]
    lines += [_call("run = mmhc.learn", ["data", *_keywords(settings | knowledge)])]
    if stability:
        options = _keywords({name: getattr(stability, name) for name in OPTIONS})
        lines += [_call("stability = mmhc.bootstrap", ["run", *options])]
        if project.threshold is not None:
            lines += [f"consensus = stability.consensus({project.threshold!r})"]
    return "\n".join([*lines, "print(run.arcs)", *_kept(project), ""])


def _kept(project: Project) -> Iterator[str]:
    for number, item in enumerate(project.kept, 1):
        if obstacle(project.run, item):
            yield f"# Cannot be answered now: {str(item)!r}"
        elif isinstance(item, Asked):
            chosen = {"levels": item.levels, "adjust": _lists("adjust", item.adjust), "event": item.event}
            options = _keywords({name: value for name, value in chosen.items() if value is not None})
            yield _call(
                f"kept_{number} = mmhc.effect", ["run", repr(item.exposure), repr(item.outcome), *options]
            )
            yield f"print(kept_{number})"
        else:
            fixed = {
                name: dict(pairs)
                for name, pairs in (("evidence", item.observed), ("do", item.forced))
                if pairs
            }
            yield _call(f"kept_{number} = statement", ["run", repr(item.outcome), *_keywords(fixed)])
            yield f"print(kept_{number}.sentence)"


def _lists(name: str, value: Any) -> Any:
    if name == "tiers":
        return list(map(list, value))
    return list(value) if isinstance(value, tuple) else value


def _choices(recipe: Recipe) -> list[str]:
    columns = "".join(f"    {name!r}: mmhc.{column!r},\n" for name, column in recipe.columns.items())
    return [*([f"columns={{\n{columns}}}"] if columns else []), *_keywords(recipe.choices())]


def _keywords(values: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in values.items()]


def _call(start: str, arguments: Iterable[str]) -> str:
    line = f"{start}({', '.join(arguments := list(arguments))})"
    if len(line) <= WIDTH and "\n" not in line:
        return line
    return "\n".join([f"{start}(", *("    " + each.replace("\n", "\n    ") + "," for each in arguments), ")"])
